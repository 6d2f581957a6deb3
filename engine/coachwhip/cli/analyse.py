"""`coachwhip analyse`: the best lines in a position, or annotations for a file of games."""

import argparse
import os
import re
from pathlib import Path

from coachwhip.cli import analyse_games, analyse_position, analyse_table
from coachwhip.cli.arguments import add_encoding, add_force, add_number, refuse
from coachwhip.cli.search_arguments import MAX_DEPTH_ASKED, MAX_JOBS, add_search_arguments
from coachwhip.errors import SettingError
from coachwhip.review.searches import DEFAULT_LIMITS
from coachwhip.settings import RANGES

# Loose enough that a FEN with a slip in it is reported as one, and not as a missing file.
LIKE_A_FEN = re.compile(r"""["']?(startpos|\w{1,12}(/\w{1,12}){4,}/?)(["'\s].*)?""", re.DOTALL)
POSITION_FLAGS = ["moves", "lines", "infinite", "searchmoves", "mate", "chess960"]
RATINGS = (100, 4000)
GAME_FLAGS = ["html", "player", "puzzles", "repertoire", "variations", "elo"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n  coachwhip analyse games.pgn --html --player Smith --puzzles practice.pgn\n"
        '  coachwhip analyse "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"\n'
        "  coachwhip analyse startpos --moves e4 c5 --depth 20"
    )
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="FEN|PGN",
        help="a position; or PGN files, a folder of them, or - for standard input",
    )
    add_search_arguments(
        parser,
        f"default: {analyse_position.DEFAULT_SECONDS:g} for a position;"
        f" games get --nodes {DEFAULT_LIMITS.nodes} a move, and more where a verdict needs it",
    )
    add_number(parser, "--jobs", "cores (default: 1 for a position, all for a file)", (1, MAX_JOBS))
    add_force(parser)
    add_encoding(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")

    position = parser.add_argument_group("for a position")
    position.add_argument("--fen", help="another way to give it")
    position.add_argument("--moves", nargs="+", metavar="MOVE", help="to play first, as SAN or UCI")
    meaning = f"how many to show (default: {analyse_position.DEFAULT_LINES})"
    add_number(position, "--lines", meaning, RANGES["multipv"])
    position.add_argument("--infinite", action="store_true", help="search until Ctrl-C")
    position.add_argument(
        "--searchmoves", nargs="+", metavar="MOVE", help="consider only these, as SAN or UCI"
    )
    add_number(position, "--mate", "look for a mate in N moves or fewer", (1, MAX_DEPTH_ASKED))
    position.add_argument(
        "--chess960", action="store_true", help="read the castling rights as those of Chess960"
    )
    games = parser.add_argument_group("for games")
    games.add_argument(
        "-o", "--output", type=Path, metavar="PGN", help="default: NAME.annotated.pgn"
    )
    games.add_argument(
        "--html",
        nargs="?",
        const="",
        metavar="PAGE",
        help="also write a web page (default: named after the output)",
    )
    games.add_argument("--player", metavar="NAME", help="report on this player across the games")
    games.add_argument(
        "--puzzles", type=Path, metavar="PGN", help="also write the mistakes with one clear answer"
    )
    games.add_argument("--variations", action="store_true", help="review the variations too")
    games.add_argument(
        "--repertoire", type=Path, metavar="PGN", help="report where the player left these lines"
    )
    meaning = "the rating by which a good move is findable (default: from the games' tags)"
    add_number(games, "--elo", meaning, RATINGS)
    analyse_table.configure(parser)
    parser.set_defaults(run=analyse)


def analyse(options: argparse.Namespace) -> None:
    words = " ".join(options.sources).strip()
    if options.fen is not None and words:
        raise SettingError("give --fen or a source, not both")
    if options.fen is None and not words and not options.moves:
        raise SettingError("give a FEN or a PGN file (see `coachwhip analyse --help`)")
    if analyse_table.is_table(options):
        refuse(options, POSITION_FLAGS, "a position")
        refuse(options, GAME_FLAGS, "games")
        analyse_table.score_table(Path(options.sources[0]), options)
    elif words and (os.path.lexists(options.sources[0]) or not LIKE_A_FEN.fullmatch(words)):
        refuse(options, POSITION_FLAGS, "a position")
        analyse_games.annotate_files([Path(source) for source in options.sources], options)
    else:
        refuse(options, ["output", *GAME_FLAGS], "games")
        fen = words or "startpos" if options.fen is None else options.fen
        analyse_position.show_best_lines(fen, options)
