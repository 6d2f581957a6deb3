"""`coachwhip play`: a game against the engine in the terminal."""

import argparse
import json
import random
import sys
from pathlib import Path
from typing import Any

import chess

from coachwhip.board.notation import read_position
from coachwhip.cli.arguments import whole_number
from coachwhip.cli.boards import plain_console
from coachwhip.cli.play_dialogue import Dialogue
from coachwhip.cli.progress import warn
from coachwhip.cli.searching import add_search_arguments, limits_from, printable, settings_from
from coachwhip.engine import Engine
from coachwhip.errors import FileError
from coachwhip.play.playing import Sitting
from coachwhip.play.scoresheet import Scoresheet
from coachwhip.settings import RANGES

DEFAULT_SECONDS = 1.0
MAX_NAME_LENGTH = 100
WEAKENED_BOOK_PLIES = 6


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  coachwhip play --colour black --elo 1400 -o my-games.pgn"
    parser.add_argument(
        "--colour",
        "--color",
        type=str.lower,
        choices=["white", "black", "random"],
        help="yours (default: the side to move)",
    )
    strength = parser.add_mutually_exclusive_group()
    for flag, setting, meaning in [("--elo", "elo", "rating"), ("--skill", "skill_level", "level")]:
        least, most = RANGES[setting]
        strength.add_argument(
            flag,
            type=whole_number(least, most),
            metavar="N",
            help=f"the engine's {meaning}, from {least} to {most} (default: full strength)",
        )
    parser.add_argument("--fen", default="startpos", help="default: the start position")
    parser.add_argument(
        "--chess960", action="store_true", default=None, help="from a random start, or the FEN"
    )
    parser.add_argument("--name", default="Player", help="yours, for the PGN")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PGN",
        help="the file to add the game to (default: coachwhip-games.pgn)",
        default=Path("coachwhip-games.pgn"),
    )
    add_search_arguments(parser, f"for each move and hint (default: {DEFAULT_SECONDS:g})")
    parser.add_argument(
        "--json", action="store_true", help="talk on standard error, then print the game as JSON"
    )
    parser.set_defaults(run=play)


def play(options: argparse.Namespace) -> None:
    board = read_position(options.fen, options.chess960)
    if options.chess960 and options.fen == "startpos":
        board.set_chess960_pos(random.randrange(960))
    colours = {"white": chess.WHITE, "black": chess.BLACK, "random": random.choice(chess.COLORS)}
    scoresheet, console = Scoresheet(options.output), plain_console(stderr=options.json)
    with Engine(on_notice=warn, **opponent_settings(options)) as engine:
        name, colour = (
            printable(options.name, MAX_NAME_LENGTH),
            colours.get(options.colour, board.turn),
        )
        sitting = Sitting(engine, limits_from(options, DEFAULT_SECONDS), board, colour, name)
        try:
            Dialogue(sitting, scoresheet, console).run()
        except FileError:
            print(sitting.pgn(), file=sys.stderr)
            raise
        finally:
            if options.json:
                moves = [move.uci() for move in board.move_stack]
                saved = str(scoresheet.path) if scoresheet.is_saved else None
                report = {"result": sitting.result, "moves": moves, "fen": board.fen()}
                print(json.dumps({**report, "output": saved}))


def opponent_settings(options: argparse.Namespace) -> dict[str, Any]:
    """The book gives variety. A weak opponent leaves it early, as a weak player would."""
    settings: dict[str, Any] = {"own_book": True}
    if options.elo is not None:
        settings |= {"limit_strength": True, "elo": options.elo, "book_depth": WEAKENED_BOOK_PLIES}
    if options.skill is not None and options.skill < RANGES["skill_level"][1]:
        settings |= {"skill_level": options.skill, "book_depth": WEAKENED_BOOK_PLIES}
    return settings | settings_from(options)
