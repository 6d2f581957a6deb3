"""`coachwhip play`: a game against the engine in the terminal."""

import argparse
import datetime
import json
import random
import shlex
import sys
from contextlib import redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path

import chess
from rich.console import Console

from coachwhip.board.continuation import board_reached
from coachwhip.cli.analyse_games import show_review
from coachwhip.cli.arguments import add_number, refuse
from coachwhip.cli.boards import plain_console
from coachwhip.cli.play_dialogue import Dialogue
from coachwhip.cli.progress import warn
from coachwhip.cli.search_arguments import (
    add_search_arguments,
    limits_from,
    printable,
    settings_from,
)
from coachwhip.engine import Engine
from coachwhip.errors import FileError, SettingError
from coachwhip.files.drafts import claim_name
from coachwhip.play.record import Record
from coachwhip.play.scoresheet import DEFAULT_FILE, Scoresheet
from coachwhip.play.sitting import DEFAULT_SECONDS, Sitting
from coachwhip.play.terms import DEFAULT_NAME, MAX_NAME_LENGTH, Terms
from coachwhip.play.time_control import TimeControl
from coachwhip.review.paths import OUTPUT_ENDING
from coachwhip.review.run import ReviewRequest
from coachwhip.settings import RANGES

NEW_GAME_FLAGS = ["colour", "fen", "chess960", "name", "clock"]


def time_control(text: str) -> TimeControl:
    """An argparse type."""
    try:
        return TimeControl.typed(text)
    except SettingError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n  coachwhip play --colour black --elo 1400 --clock 10+5 --tutor\n"
        "  coachwhip play --resume"
    )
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
        text = f"the engine's {meaning}, from {least} to {most} (default: full strength)"
        add_number(strength, flag, text, (least, most))
    parser.add_argument("--fen", help="default: the start position")
    parser.add_argument(
        "--chess960", action="store_true", default=None, help="from a random start, or the FEN"
    )
    parser.add_argument("--name", help="yours, for the PGN")
    parser.add_argument(
        "--clock",
        type=time_control,
        metavar="MIN+SEC",
        help="minutes for each side, and seconds added a move, as in 5+3 (default: no clock)",
    )
    parser.add_argument(
        "--tutor", action="store_true", help="warn of a blunder, and offer to take it back"
    )
    parser.add_argument(
        "--resigns",
        choices=["yes", "no"],
        help="whether the engine gives up a lost game (default: yes, unless the moves are piped)",
    )
    parser.add_argument(
        "--review", action="store_true", help="review the game when it ends, without asking"
    )
    parser.add_argument(
        "--resume",
        nargs="?",
        const="",
        metavar="PGN",
        help="go on with the last unfinished game in this file (default: that of -o)",
    )
    add_number(parser, "--game", "with --resume, the file's Nth game")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PGN",
        help=f"the file to add the game to (default: {DEFAULT_FILE})",
    )
    add_search_arguments(
        parser, f"for each move and hint (default: {DEFAULT_SECONDS:g}, or by --clock)"
    )
    parser.add_argument(
        "--json", action="store_true", help="talk on standard error, then print the game as JSON"
    )
    parser.set_defaults(run=play)


def play(options: argparse.Namespace) -> None:
    if options.resume and options.output and Path(options.resume) != options.output:
        raise SettingError(
            "a game is resumed in its own file: give --resume or -o a name, not both"
        )
    with Scoresheet(Path(options.resume or options.output or DEFAULT_FILE)) as scoresheet:
        play_on(scoresheet, options)


def play_on(scoresheet: Scoresheet, options: argparse.Namespace) -> None:
    console = plain_console(stderr=options.json)
    is_new = options.resume is None
    record, terms = new_game(options) if is_new else resumed_game(options, scoresheet, console)
    terms = as_asked(terms, options)
    may_resign = options.resigns == "yes" if options.resigns else sys.stdin.isatty()
    with Engine(on_notice=warn, **terms.engine_settings(settings_from(options))) as engine:
        sitting = Sitting(engine, record, terms, may_resign)
        scoresheet.check(sitting.pgn())
        dialogue, page = Dialogue(sitting, scoresheet, console, options.review), None
        try:
            converse(dialogue, sitting)
            if sitting.ending() and record.game.plies and dialogue.wants_review:
                with redirect_stdout(console.file):
                    page = review(sitting.pgn(), scoresheet.path)
            elif not sitting.ending() and scoresheet.is_saved:
                path = "" if scoresheet.path == DEFAULT_FILE else shlex.quote(str(scoresheet.path))
                console.print(f"To go on: coachwhip play --resume {path}".strip(), soft_wrap=True)
        finally:
            if options.json:
                print(json.dumps(report_on(sitting, scoresheet, page)))


def new_game(options: argparse.Namespace) -> tuple[Record, Terms]:
    refuse(options, ["game"], "--resume")
    fen = "startpos" if options.fen is None else options.fen
    board = board_reached(fen, options.chess960, warn)
    if options.chess960 and fen == "startpos":
        board.set_chess960_pos(random.randrange(960))
    colours = {"white": chess.WHITE, "black": chess.BLACK, "random": random.choice(chess.COLORS)}
    name = DEFAULT_NAME if options.name is None else printable(options.name, MAX_NAME_LENGTH)
    terms = Terms(colours.get(options.colour, board.turn), name, clock=options.clock)
    return Record.starting_from(board), terms


def resumed_game(
    options: argparse.Namespace, scoresheet: Scoresheet, console: Console
) -> tuple[Record, Terms]:
    refuse(options, NEW_GAME_FLAGS, "a new game")
    adjourned = scoresheet.resume(options.game)
    others = ", ".join(map(str, adjourned.others))
    choice = f" Also unfinished, for --game: {others}." if others else ""
    console.print(f"Resuming game {adjourned.number} of {scoresheet.path}.{choice}", soft_wrap=True)
    return Record(adjourned.game), adjourned.terms


def as_asked(terms: Terms, options: argparse.Namespace) -> Terms:
    """The flags that apply to any game. They outrank what a resumed game had."""
    sets_strength = settings_from(options).keys() & {"elo", "skill_level"}
    if options.elo is not None or options.skill is not None or sets_strength:
        terms = replace(terms, elo=options.elo, skill=options.skill)
    return replace(
        terms,
        limits=limits_from(options, terms.limits),
        has_tutor=terms.has_tutor or options.tutor,
    )


def converse(dialogue: Dialogue, sitting: Sitting) -> None:
    """A game that can no longer be saved is printed, so that it is not lost."""
    try:
        dialogue.run()
    except (FileError, OSError):
        print(sitting.pgn(), file=sys.stderr)
        raise


def review(pgn: str, games: Path) -> Path:
    """Of this game alone. Gives the page, which is put beside the file of games."""
    name = f"{games.stem}-{datetime.datetime.now():%Y%m%d-%H%M%S}"
    output = claim_name(games.parent, name, OUTPUT_ENDING)
    page = output.with_suffix(".html")
    try:
        show_review(ReviewRequest([pgn.encode(errors="replace")], output, page))
    finally:
        if not output.stat().st_size:
            output.unlink()
    return page


def report_on(sitting: Sitting, scoresheet: Scoresheet, page: Path | None) -> dict[str, object]:
    ending, opening = sitting.ending(), sitting.record.opening()
    clocks = {chess.COLOR_NAMES[side]: sitting.seconds_left(side) for side in chess.COLORS}
    return {
        "result": sitting.result,
        "moves": [move.uci() for move in sitting.board.move_stack],
        "fen": sitting.board.fen(),
        "output": str(scoresheet.path) if scoresheet.is_saved else None,
        "reason": ending and ending.reason,
        "opening": opening and asdict(opening),
        "clocks": None if None in clocks.values() else clocks,
        "review": page and str(page),
    }
