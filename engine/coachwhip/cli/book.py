"""`coachwhip book`: make, merge, grow and explore Polyglot books."""

import argparse
import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import chess

from coachwhip.board.continuation import board_reached, play_moves
from coachwhip.board.notation import move_words
from coachwhip.book.book_file import has_only_moves, map_book
from coachwhip.book.builder import make_book, merge_books
from coachwhip.book.explorer import BookRow, GamesRow, explore_book, explore_games
from coachwhip.book.movetext import MAX_DEPTH
from coachwhip.book.pgn_feed import COLOUR_BITS, GameCounts, PgnFiles, Selection
from coachwhip.book.tags import MAX_RATING
from coachwhip.cli.arguments import add_encoding, add_force, add_number, add_subcommand
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.cli.tables import print_table, table_console
from coachwhip.cores import usable_cores
from coachwhip.errors import FileError, SettingError
from coachwhip.files.outputs import Output, is_same_file
from coachwhip.files.receipts import is_as_written
from coachwhip.files.texts import stored_size

FEN_START = re.compile(r"startpos$|([1-8pnbrqk]+/){7}", re.IGNORECASE)
MOVE_START = re.compile(
    r"([NBRQKP]?[a-h1-8x:-]*[a-h][1-8]=?[NBRQnbrq]?|[Oo0](-[Oo0]){1,2})[+#!?]*( |$)"
)
COLUMNS = {
    "san": ("Move", "{}"),
    "games": ("Games", "{}"),
    "score_percent": ("Score", "{:.1f}%"),
    "average_rating": ("Rating", "{}"),
    "performance_rating": ("Performance", "{}"),
    "weight": ("Weight", "{}"),
    "probability": ("Probability", "{:.1%}"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  coachwhip book show --moves e4 c5"
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    writers = [add_make(actions), add_merge(actions), add_grow(actions)]
    for action in writers:
        action.add_argument(
            "-o", "--output", type=Path, required=True, metavar="BOOK", help="the book to write"
        )
        add_force(action)
    for action in [*writers, add_show(actions)]:
        action.add_argument("--json", action="store_true", help="print the result as JSON")


def add_make(actions: object) -> argparse.ArgumentParser:
    example = "coachwhip book make games.pgn.zst -o book.bin --min-games 3 --min-rating 2400"
    parser = add_subcommand(actions, "make", "make a book from games", example, make)
    parser.add_argument("games", type=Path, nargs="+", help="PGN, plain or compressed")
    add_encoding(parser)
    add_number(parser, "--depth", "the plies to take from each game", (1, MAX_DEPTH), 40)
    add_number(parser, "--min-games", "the games that a move must be played in", (1, 10**9), 1)
    add_number(parser, "--min-rating", "the rating that both players need", (0, MAX_RATING), 0)
    parser.add_argument(
        "--colour", choices=COLOUR_BITS, default="both", help="whose moves to keep (default: both)"
    )
    add_number(parser, "--memory", "MB to count in, before using the disk", (1, 1 << 20), 256)
    return parser


def add_merge(actions: object) -> argparse.ArgumentParser:
    example = "coachwhip book merge mine.bin masters.bin -o book.bin --prefer-first"
    parser = add_subcommand(actions, "merge", "join books, adding their weights", example, merge)
    parser.add_argument("books", type=Path, nargs="+", help="Polyglot books")
    parser.add_argument(
        "--prefer-first",
        action="store_true",
        help="take each position from the first book that has it, and add nothing",
    )
    return parser


def add_grow(actions: object) -> argparse.ArgumentParser:
    summary = "grow a book from the engine's analysis"
    example = "coachwhip book grow -o book.bin --positions 5000"
    parser = add_subcommand(actions, "grow", summary, example, grow)
    parser.add_argument(
        "--games", type=Path, nargs="+", default=[], metavar="PGN", help="openings to answer too"
    )
    add_encoding(parser)
    add_number(parser, "--positions", "stop at this many positions", (1, 10**6), 2000)
    add_number(parser, "--depth", "the plies in the longest line", (1, 100), 24)
    add_number(parser, "--nodes", "the nodes to search in a position", (1, 10**12), 200_000)
    add_number(parser, "--jobs", "the searches to run at once", (1, 256), min(usable_cores(), 256))
    return parser


def add_show(actions: object) -> argparse.ArgumentParser:
    summary = "list the moves of a position, from a book or from games"
    example = "coachwhip book show games.pgn --moves e4 c5 Nf3"
    parser = add_subcommand(actions, "show", summary, example, show)
    parser.add_argument(
        "files",
        nargs="*",
        help="one book, or PGN files (default: the built-in book); a FEN or moves may go here too",
    )
    add_encoding(parser)
    parser.add_argument("--fen", default="startpos", help="the position (default: the start)")
    parser.add_argument(
        "--moves", nargs="*", default=[], metavar="MOVE", help="to play from there, in SAN or UCI"
    )
    add_number(parser, "--min-rating", "the rating that both players need", (0, MAX_RATING), 0)
    return parser


def make(options: argparse.Namespace) -> None:
    output = Output(options.output, "book make", options.games, options.force)
    selection = Selection(
        depth=options.depth, least_rating=options.min_rating, colour=options.colour
    )
    with progress_bar("Reading games", stored_size(options.games)) as advance:
        games = PgnFiles(options.games, selection, warn, advance, options.encoding)
        written = make_book(games, output, options.min_games, options.memory << 20)
    finish_book(options, written.positions, written.moves, games.counts)


def merge(options: argparse.Namespace) -> None:
    for book in options.books:  # Or a bad one would be blamed on the output.
        map_book(book).close()
    output = merged_output(options)
    with progress_bar("Merging", stored_size(options.books)) as advance:
        written = merge_books(options.books, output, options.prefer_first, advance)
    finish_book(options, written.positions, written.moves)


def merged_output(options: argparse.Namespace) -> Output:
    """Adding to a book loses none of its moves, unless an earlier book is preferred to it."""
    path, books = options.output, options.books
    kept_whole = books[:1] if options.prefer_first else books
    if any(is_same_file(path, book) for book in kept_whole) and has_only_moves(path):
        return Output(path, "book merge in place", force=options.force or is_as_written(path))
    return Output(path, "book merge", books, options.force)


def grow(options: argparse.Namespace) -> None:
    from coachwhip.grower.growth import Plan, grow_book, journal_of
    from coachwhip.grower.seeds import seeds_in

    output = Output(options.output, "book grow", options.games, options.force)
    seeds = seeds_in(options.games, options.depth, options.encoding, warn)
    plan = Plan(positions=options.positions, depth=options.depth, nodes=options.nodes, seeds=seeds)
    try:
        with progress_bar("Growing", plan.positions) as advance:
            positions, moves = grow_book(output, plan, options.jobs, advance)
    except KeyboardInterrupt:
        if (journal := journal_of(options.output)).exists():
            warn(f"the analysis so far is in {journal}: run the same command to go on")
        raise
    if positions < plan.positions:
        warn(f"--depth {plan.depth} leaves room for only {positions} of the positions wanted")
    finish_book(options, positions, moves)


def finish_book(
    options: argparse.Namespace, positions: int, moves: int, games: GameCounts | None = None
) -> None:
    if options.json:
        report: dict[str, object] = {"positions": positions, "moves": moves}
        if games:
            report["games"] = asdict(games) | {"below_rating": games.below_rating}
        print(json.dumps(report))
        return
    if games:
        left_out = {
            "broken": games.broken,
            "of other variants": games.other_variants,
            "below the rating": games.below_rating,
        }
        reasons = "".join(f", {count} {reason}" for reason, count in left_out.items() if count)
        print(f"{games.used} of {games.read} games used{reasons}")
        if games.with_variations:
            print(
                f"The variations in {games.with_variations} of them were not used: only main lines"
            )
    print(f"{moves} moves in {positions} positions written to {options.output}")


def show(options: argparse.Namespace) -> None:
    files, fen, moves = sort_arguments(options.files)
    if fen and options.fen != "startpos":
        raise SettingError("the position is given twice")
    board = play_moves(board_reached(fen or options.fen, warn=warn), *moves, *options.moves)
    rows = explore(files, board, options.min_rating, options.encoding)
    if options.json:
        print(json.dumps({"fen": board.fen(), "moves": [asdict(row) for row in rows]}))
    elif rows:
        print(board.fen())
        print_moves(rows)
    else:
        print(board.fen(), "No moves are known here.", sep="\n")


def sort_arguments(arguments: list[str]) -> tuple[list[Path], str | None, list[str]]:
    """The files, the FEN and the moves, for those who leave out --fen and --moves."""
    files, fen, moves = [], None, []
    for argument in arguments:
        unnumbered = " ".join(move_words(argument))
        if os.path.isfile(argument):  # noqa: PTH113 - a long line is too long a name for Path.
            files.append(Path(argument))
        elif FEN_START.match(argument):
            fen = argument
        elif fen and argument in ("w", "b"):
            raise SettingError("put the FEN in quotes")
        elif not unnumbered or MOVE_START.match(unnumbered):
            moves.append(argument)
        else:
            files.append(Path(argument))
    return files, fen, moves


def explore(
    files: list[Path], board: chess.Board, least_rating: int, encoding: str | None
) -> list[BookRow] | list[GamesRow]:
    if files and not any(map(is_book, files)):
        with progress_bar("Reading games", stored_size(files)) as advance:
            games = PgnFiles(files, Selection(least_rating=least_rating), warn, advance, encoding)
            return explore_games(games, board)
    if len(files) > 1:
        raise SettingError("a book is shown alone: join several with `coachwhip book merge`")
    if least_rating:
        raise SettingError("--min-rating needs PGN: a book holds no ratings")
    return explore_book(files[0] if files else None, board)


def is_book(path: Path) -> bool:
    """A damaged .bin counts, so that its error speaks of books."""
    try:
        map_book(path).close()
    except FileError:
        return path.suffix.lower() == ".bin"
    return True


def print_moves(rows: Sequence[BookRow]) -> None:
    columns = {field: column for field, column in COLUMNS.items() if hasattr(rows[0], field)}

    def cells(row: BookRow) -> list[str]:
        values = [(getattr(row, field), form) for field, (_, form) in columns.items()]
        return ["-" if value is None else form.format(value) for value, form in values]

    headings = [heading for heading, _ in columns.values()]
    print_table(table_console(), headings, map(cells, rows), texts=[0])
