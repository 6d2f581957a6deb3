"""`coachwhip bench`: a node count that identifies the search, and its speed on this machine."""

import argparse
import json
from functools import partial

from coachwhip.benchmark import BENCH_DEPTH, run_benchmark
from coachwhip.uci.parser import parse_bench


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "examples:\n  coachwhip bench\n  coachwhip bench 16 1 13"
    parser.add_argument(
        "numbers",
        nargs="*",
        metavar="N",
        help=f"the depth (default: {BENCH_DEPTH}), or the hash in MB, the threads and the depth",
    )
    parser.add_argument("--json", action="store_true", help="print only the totals, as JSON")
    parser.set_defaults(run=bench)


def bench(options: argparse.Namespace) -> None:
    order, lines = parse_bench(options.numbers), list[str]()
    depth = order.depth or BENCH_DEPTH
    report = lines.append if options.json else partial(print, flush=True)
    run_benchmark(depth, report, hash_mb=order.hash_mb, threads=order.threads)
    if not options.json:
        return
    nodes, _, speed, _ = lines[-1].split()
    print(json.dumps({"depth": depth, "nodes": int(nodes), "nps": int(speed)}))
