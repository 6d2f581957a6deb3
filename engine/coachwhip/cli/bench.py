"""`coachwhip bench`: a node count that identifies the search, and its speed on this machine."""

import argparse
import json
from functools import partial

from coachwhip.benchmark import BENCH_DEPTH, run_benchmark
from coachwhip.cli.arguments import whole_number
from coachwhip.uci.parsing import MAX_BENCH_DEPTH


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  coachwhip bench"
    parser.add_argument(
        "depth",
        nargs="?",
        type=whole_number(1, MAX_BENCH_DEPTH),
        default=BENCH_DEPTH,
        help=f"default: {BENCH_DEPTH}",
    )
    parser.add_argument("--json", action="store_true", help="print only the totals, as JSON")
    parser.set_defaults(run=bench)


def bench(options: argparse.Namespace) -> None:
    if not options.json:
        run_benchmark(options.depth, partial(print, flush=True))
        return
    lines: list[str] = []
    run_benchmark(options.depth, lines.append)
    nodes, _, speed, _ = lines[-1].split()
    print(json.dumps({"depth": options.depth, "nodes": int(nodes), "nps": int(speed)}))
