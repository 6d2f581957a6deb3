"""Nodes per second in perft and in search, as a ratio to other engines in the same run.

example:
  python -m bench.speed --peer stockfish --threads 1 2
"""

import argparse
import json
import re
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from itertools import product

from bench.matches.engines import ENGINE_HELP, ROOT, find_engine, start_engine, with_distinct_names
from bench.processes.usage import usage_of
from coachwhip.client import Client

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
KIWIPETE_LEAVES = {3: 97_862, 4: 4_085_603, 5: 193_690_690, 6: 8_031_647_685}
# Two openings, four middlegames and two endings with too many pieces for any built-in table.
POSITIONS = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6",
    KIWIPETE,
    "r1bq1rk1/pppnn1bp/3p4/3Pp1p1/2P1Pp2/2N2P2/PP2BBPP/R2QNRK1 w - - 0 13",
    "2rq1rk1/pb2bppp/1pn1pn2/8/2BP4/P1N2N2/1P2QPPP/R1BR2K1 w - - 1 14",
    "3r2k1/1p2qpp1/p1p1b2p/4P3/2P1Q3/1P1B3P/P4PP1/4R1K1 b - - 2 25",
    "8/1p3pk1/p3r1p1/3R3p/7P/1P3KP1/P4P2/8 w - - 3 36",
    "8/3n1k2/1p2p1p1/p2pP2p/P2P1P1P/1P1BK3/8/8 b - - 4 41",
]

Clock = Callable[[Client], float]


def perft_speed(engine: Client, depth: int, clock: Clock) -> float:
    engine.prefer(Threads=1)
    engine.new_game()
    start = clock(engine)
    answer = engine.converse(f"position fen {KIWIPETE}\ngo perft {depth}", "Nodes searched")[-1]
    seconds = clock(engine) - start
    if int(answer.split()[-1]) != KIWIPETE_LEAVES[depth]:
        sys.exit(f"{engine.name} said {answer!r}, but there are {KIWIPETE_LEAVES[depth]}")
    return KIWIPETE_LEAVES[depth] / seconds


def search_effort(engine: Client, fen: str, milliseconds: int, clock: Clock) -> tuple[int, float]:
    """The nodes and the seconds."""
    engine.new_game()
    start, wall_start = clock(engine), time.perf_counter()
    lines = engine.converse(f"position fen {fen}\ngo movetime {milliseconds}", "bestmove")
    used, wall = clock(engine) - start, time.perf_counter() - wall_start
    reports = [line for line in lines if " nodes " in line and " time " in line]
    if not reports:
        sys.exit(f"{engine.name} reported no nodes and time")
    last = dict(re.findall(r" (nodes|time) (\d+)", reports[-1]))
    # An engine may search on after its last report, so only the time until then counts.
    return int(last["nodes"]), used * min(1, max(int(last["time"]), 1) / 1000 / wall)


def search_speeds(
    engines: list[Client], threads: int, milliseconds: int, clock: Clock
) -> dict[str, float]:
    """They take turns at each position, as a shared machine's speed changes within seconds."""
    nodes: dict[str, int] = defaultdict(int)
    seconds: dict[str, float] = defaultdict(float)
    for fen, engine in product(POSITIONS, engines):
        engine.prefer(Threads=threads)
        searched, used = search_effort(engine, fen, milliseconds, clock)
        nodes[engine.name] += searched
        seconds[engine.name] += used
    return {name: nodes[name] / seconds[name] for name in nodes}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--engine", default=str(ROOT), help=f"{ENGINE_HELP} (default: this checkout)")
    add("--peer", action="append", help="likewise; may be repeated (default: stockfish)")
    add("--only", choices=["perft", "search"], help="perft needs `go perft`, which not all have")
    add("--threads", type=int, nargs="+", default=[1], help="for the search (default: 1)")
    add("--rounds", type=int, default=3, help="the median is reported (default: 3)")
    add("--movetime", type=int, default=1000, help="ms for each position (default: 1000)")
    add("--perft-depth", type=int, choices=KIWIPETE_LEAVES, default=5)
    add("--hash", type=int, default=16, help="in MB (default: 16)")
    add("--cpu-time", action="store_true", help="count CPU time, to steer by on a busy machine")
    add("--json", action="store_true")
    options = parser.parse_args()
    if min(options.rounds, options.movetime, options.hash, *options.threads) < 1:
        parser.error("every number must be at least 1")
    return options


def measure(options: argparse.Namespace) -> dict[str, dict[str, float]]:
    """Nodes per second by test and engine. Engines take turns, so that drift hits all alike."""

    def clock(engine: Client) -> float:
        return usage_of(engine.process.pid).cpu_seconds if options.cpu_time else time.perf_counter()

    found = [find_engine(name) for name in [options.engine, *(options.peer or ["stockfish"])]]
    speeds: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        engines = [stack.enter_context(start_engine(each)) for each in with_distinct_names(found)]
        for engine in engines:
            engine.prefer(Hash=options.hash, OwnBook="false")
            engine.new_game()
        for _ in range(options.rounds):
            for engine in engines if options.only != "search" else []:
                speeds["perft"][engine.name].append(perft_speed(engine, options.perft_depth, clock))
            for threads in options.threads if options.only != "perft" else []:
                for name, speed in search_speeds(engines, threads, options.movetime, clock).items():
                    speeds[f"search, Threads={threads}"][name].append(speed)
    return {
        test: {name: statistics.median(rounds) for name, rounds in by_engine.items()}
        for test, by_engine in speeds.items()
    }


def main() -> None:
    options = parse_arguments()
    speeds = measure(options)
    if options.json:
        print(json.dumps(speeds))
        return
    baseline = speeds.get(f"search, Threads={options.threads[0]}", {})
    for test, by_engine in speeds.items():
        print(test)
        first = next(iter(by_engine))
        for name, speed in by_engine.items():
            line = f"  {name:<24}{speed / 1e6:8.2f} M nodes/s"
            if test != "perft" and by_engine is not baseline:
                line += f"   gain {speed / baseline[name]:.2f}x"
            if name != first:
                line += f"   {first} is {by_engine[first] / speed:.2f}x this"
            print(line)


if __name__ == "__main__":
    main()
