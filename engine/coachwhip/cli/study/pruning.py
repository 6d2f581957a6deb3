"""`coachwhip study pruning`."""

import argparse
import json
from contextlib import nullcontext
from typing import Any

import chess

from coachwhip.board.continuation import board_reached
from coachwhip.cli.arguments import add_number, add_subcommand
from coachwhip.cli.boards import draw_board
from coachwhip.cli.progress import progress_bar
from coachwhip.cli.study.output import add_picture, load_kernels, picture_asked
from coachwhip.cli.tables import print_table, table_console
from coachwhip.study.trees.comparison import (
    MAX_DEPTH,
    Comparison,
    Searched,
    expected_nodes,
    plies_to_mate,
)
from coachwhip.study.trees.picture import draw_tree
from coachwhip.study.trees.sketch import sketch_tree

NOTICEABLE = 10**7  # Nodes.
HEADINGS = ["Search", "Value", "Nodes", "Branching", "Line"]


def add_to(topics: Any) -> None:
    summary = "search a position by minimax, then by alpha-beta with one refinement after another"
    example = 'coachwhip study pruning --fen "4k3/8/2p5/3p4/8/8/3Q4/4K3 w" --depth 3 --svg tree.svg'
    parser = add_subcommand(topics, "pruning", summary, example, run)
    parser.add_argument("--fen", default="startpos", help="default: the start position")
    add_number(parser, "--depth", "in plies", (1, MAX_DEPTH), 4)
    add_picture(parser, "draw the top of the tree and its cut-offs")


def run(options: argparse.Namespace) -> None:
    picture = picture_asked(options, "study pruning")
    board = board_reached(options.fen)
    load_kernels()
    total = expected_nodes(board, options.depth)
    waiting = progress_bar("Minimax", total) if total > NOTICEABLE else nullcontext(lambda _: None)
    searches: list[Searched] = []
    quiescence = None
    try:
        with waiting as advance:
            comparison = Comparison(board, options.depth, advance)
            for search in comparison.searches():
                searches.append(search)
            quiescence = comparison.with_quiescence()
    finally:  # After Ctrl-C, too.
        if searches:
            report = print_json if options.json else print_text
            report(board, comparison.mean_moves, searches, quiescence)
    if picture:
        tree = sketch_tree(board, options.depth)
        picture.write(draw_tree(tree, board.turn, options.depth).encode())


def print_json(
    board: chess.Board, b: float, searches: list[Searched], quiescence: Searched | None
) -> None:
    def fields(search: Searched) -> dict[str, Any]:
        return {
            "name": search.name,
            "value": search.value,
            "nodes": search.nodes,
            "line": [move.uci() for move in search.line],
            "branching_factor": search.branching_factor,
        }

    depth = searches[0].depth
    report = {
        "fen": board.fen(),
        "depth": depth,
        "searches": [fields(search) for search in searches],
        "quiescence": fields(quiescence) if quiescence else None,
        "theory": {"b": b, "b^d": b**depth, "b^(d/2)": b ** (depth / 2)},
    }
    print(json.dumps(report))


def print_text(
    board: chess.Board, b: float, searches: list[Searched], quiescence: Searched | None
) -> None:
    def row(search: Searched, name: str) -> list[str]:
        figures = [value_text(search), f"{search.nodes:,}", f"{search.branching_factor:.1f}"]
        return [name, *figures, board.variation_san(search.line)]

    console, depth = table_console(), searches[0].depth
    side = "White" if board.turn else "Black"
    console.print(draw_board(console, board, bottom=board.turn))
    console.print(f"\nDepth d = {depth}, with b = {b:.1f} moves in the average position.")
    console.print(f"Values are for {side}, who is to move: P = 1, N = B = 3, R = 5, Q = 9.\n")
    rows = [
        row(each, ("+ " if index > 1 else "") + each.name) for index, each in enumerate(searches)
    ]
    rows.append(["b^d", "", f"{b**depth:,.0f}", f"{b:.1f}", ""])
    rows.append(["b^(d/2)", "", f"{b ** (depth / 2):,.0f}", f"{b**0.5:.1f}", ""])
    print_table(console, HEADINGS, rows, texts=[0, 4])
    if quiescence is None:
        console.print("\nThe search with quiescence was not finished.")
        return
    before, now = value_text(searches[0]), value_text(quiescence)
    change = f"leaves the value at {now}" if before == now else f"turns {before} into {now}"
    console.print(f"\nQuiescence follows captures past the horizon. Here it {change}.\n")
    print_table(console, HEADINGS, [row(quiescence, "ordering + quiescence")], texts=[0, 4])


def value_text(search: Searched) -> str:
    plies = plies_to_mate(search.value, search.depth)
    if plies is None:
        return f"{search.value:+}" if search.value else "0"
    return f"{'mate' if search.value > 0 else 'mated'} in {(plies + 1) // 2}"
