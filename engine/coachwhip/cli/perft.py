"""`coachwhip perft`: the leaves of the move tree, counted for each first move."""

import argparse
import json
import time

from coachwhip.board.continuation import board_reached, play_moves
from coachwhip.cli.arguments import whole_number
from coachwhip.cli.progress import warn
from coachwhip.engine import Engine
from coachwhip.uci.info_lines import perft_lines
from coachwhip.uci.parser import MAX_PERFT_DEPTH


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'example:\n  coachwhip perft 5 --fen "4k3/8/8/8/8/8/8/4K2R w K -" --moves O-O'
    parser.add_argument("depth", type=whole_number(1, MAX_PERFT_DEPTH), help="in plies")
    parser.add_argument("--fen", default="startpos", help="default: the start position")
    parser.add_argument(
        "--moves", nargs="+", default=[], metavar="MOVE", help="to play first, as UCI or SAN"
    )
    parser.add_argument(
        "--chess960", action="store_true", default=None, help="default: as the FEN implies"
    )
    parser.add_argument("--json", action="store_true", help="print the counts as JSON")
    parser.set_defaults(run=perft)


def perft(options: argparse.Namespace) -> None:
    board = play_moves(board_reached(options.fen, options.chess960, warn), *options.moves)
    with Engine(on_notice=warn, hash_mb=1) as engine:
        started_at = time.perf_counter()
        counts = engine.perft(board, options.depth)
        seconds = time.perf_counter() - started_at
    nodes = sum(counts.values())
    speed = int(nodes / max(seconds, 0.001))
    if options.json:
        moves = dict(sorted((move.uci(), count) for move, count in counts.items()))
        report = {"fen": board.fen(), "depth": options.depth, "nodes": nodes, "nps": speed}
        print(json.dumps({**report, "moves": moves}))
    else:
        print(*perft_lines(counts), f"{nodes} nodes {speed} nps", sep="\n")
