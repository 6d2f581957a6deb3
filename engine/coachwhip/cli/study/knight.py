"""`coachwhip study knight`."""

import argparse
import json
from typing import Any

import chess
from rich.table import Table

from coachwhip.cli.arguments import add_subcommand
from coachwhip.cli.boards import draw_board
from coachwhip.cli.progress import counted
from coachwhip.cli.tables import print_table, print_trimmed, table_console
from coachwhip.files.quotations import quoted
from coachwhip.study.knight import least_leaps, route_by_a_star, route_by_breadth_first


def add_to(topics: Any) -> None:
    summary = "find a knight's shortest path by A*, beside breadth-first search"
    parser = add_subcommand(topics, "knight", summary, "coachwhip study knight a1 h8", run)
    parser.add_argument("start", type=square, metavar="FROM", help="a square, such as a1")
    parser.add_argument("goal", type=square, metavar="TO", help="another")


def square(text: str) -> chess.Square:
    if text.strip().lower() not in chess.SQUARE_NAMES:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a square from a1 to h8")
    return chess.parse_square(text.strip().lower())


def names(squares: list[chess.Square]) -> list[str]:
    return [chess.square_name(each) for each in squares]


def run(options: argparse.Namespace) -> None:
    informed = route_by_a_star(options.start, options.goal)
    blind = route_by_breadth_first(options.start, options.goal)
    if options.json:
        expanded = {"a_star": names(informed.expanded), "breadth_first": names(blind.expanded)}
        print(json.dumps({"path": names(informed.path), "expanded": expanded}))
        return

    console = table_console()
    console.print(f"{' '.join(names(informed.path))}: {counted(len(informed.path) - 1, 'move')}\n")
    rows = []
    for g, at in enumerate(informed.path):
        h = least_leaps(at, options.goal)
        rows.append([chess.square_name(at), str(g), f"{h:.2f}", f"{g + h:.2f}"])
    print_table(console, ["Square", "g", "h", "f"], rows, texts=[0])

    boards = Table.grid(padding=(0, 4))
    titles, pictures = [], []
    for name, route in [("A*", informed), ("Breadth-first", blind)]:
        board = chess.BaseBoard(None)
        board.set_piece_map(dict.fromkeys(route.path, chess.Piece(chess.KNIGHT, chess.WHITE)))
        titles.append(f"{name} expanded {counted(len(route.expanded), 'square')}")
        pictures.append(draw_board(console, board, marked=route.expanded))
    boards.add_row(*titles)
    boards.add_row(*pictures)
    console.print()
    print_trimmed(console, boards)
