"""The Python API's bulk calls, from FEN strings, beside python-chess driving another engine.

example:
  python -m bench.api --peer stockfish
"""

import argparse
import csv
import itertools
import json
import os
import random
import signal
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import chess
import chess.engine

from bench.matches.engines import ENGINE_HELP, find_engine
from bench.processes.usage import usage_of
from bench.reference import DATA
from coachwhip import Engine, Limits

# The limit, and how many positions a round gives to us and to the peer.
RACES = {
    "depth 1": (chess.engine.Limit(depth=1), 20_000, 600),
    "10,000 nodes": (chess.engine.Limit(nodes=10_000), 60, 60),
}
NEW_GAMES = 30
MILLION = 1_000_000

Figures = dict[str, float]


def sample_positions() -> list[str]:
    """Puzzles and openings, shuffled so that no position resembles the one before."""
    with (DATA / "tactics" / "lichess-puzzles.csv").open(newline="") as stream:
        fens = [row["FEN"] for row in csv.DictReader(stream)]
    fens += (DATA / "openings" / "balanced_5000.epd").read_text().splitlines()[: len(fens)]
    random.Random(0).shuffle(fens)
    return fens


def first(count: int, fens: list[str]) -> Iterator[str]:
    return itertools.islice(itertools.cycle(fens), count)


@contextmanager
def on_one_core() -> Iterator[None]:
    """For the threads and processes that are started in the block."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


def measure_speed(fens: list[str], options: argparse.Namespace) -> Figures:
    """The ratios are to the peer's quickest way, in which it keeps its table between positions."""
    rounds: dict[str, list[float]] = {}
    command = find_engine(options.peer).command
    with on_one_core(), Engine() as engine, chess.engine.SimpleEngine.popen_uci(command) as peer:

        def clock() -> float:
            if not options.cpu_time:
                return time.perf_counter()
            return time.process_time() + usage_of(peer.transport.get_pid()).cpu_seconds

        @contextmanager
        def timing(name: str, count: int) -> Iterator[Iterator[str]]:
            started = clock()
            yield first(count, fens)
            rounds.setdefault(name, []).append(count / (clock() - started))

        engine.evaluate_many(fens)
        for _ in range(options.rounds):
            with timing("evaluate_many, positions/s", 200_000) as positions:
                engine.evaluate_many(positions)
            for name, (limit, ours, theirs) in RACES.items():
                with timing(f"{name}, positions/s", ours) as positions:
                    deque(engine.search_many(positions, limit), maxlen=0)
                peer.configure({"Clear Hash": None})
                with timing(f"{name}, the peer's positions/s", theirs) as positions:
                    for fen in positions:
                        peer.analyse(chess.Board(fen), limit)
                with timing(f"{name}, the peer's with new games", NEW_GAMES) as positions:
                    for fen in positions:
                        peer.analyse(chess.Board(fen), limit, game=fen)
    figures = {name: statistics.median(speeds) for name, speeds in rounds.items()}
    for name in RACES:
        ratio = figures[f"{name}, positions/s"] / figures[f"{name}, the peer's positions/s"]
        figures[f"{name}, times the peer"] = ratio
    return figures


def measure_threads(fens: list[str], options: argparse.Namespace) -> Figures:
    def seconds(threads: int, limit: chess.engine.Limit, count: int) -> float:
        with Engine(threads=threads) as engine:
            started = time.perf_counter()
            deque(engine.search_many(first(count, fens), limit), maxlen=0)
            return time.perf_counter() - started

    return {
        f"{name}, two threads against one": statistics.median(
            seconds(1, limit, 3 * count) / seconds(2, limit, 3 * count)
            for _ in range(options.rounds)
        )
        for name, (limit, count, _) in RACES.items()
    }


def measure_memory(fens: list[str], _options: argparse.Namespace) -> Figures:
    figures = {}
    with Engine() as engine:
        results = engine.search_many(itertools.cycle(fens), Limits(depth=1))
        for count, _ in zip(range(1, MILLION + 1), results, strict=False):
            if count in (MILLION // 10, MILLION):
                figures[f"MB after {count:,} searches"] = usage_of(os.getpid()).resident_mb
    return figures


def measure_interrupts(fens: list[str], options: argparse.Namespace) -> Figures:
    """Interrupts each kind of call at random moments. A hang would show as this never ending."""
    chooser, slowest, wrong = random.Random(0), 0.0, 0
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    with Engine(threads=2, hash_mb=1) as engine:
        expected = next(engine.search_many(fens[:1], Limits(depth=3))).lines
        calls: list[Callable[[], object]] = [
            lambda: engine.search(chooser.choice(fens), Limits(depth=1)),
            lambda: engine.search(fens[0]),
            engine.new_game,
            lambda: engine.evaluate_many(fens),
            lambda: list(engine.search_many(fens[:9], Limits(depth=2))),
            lambda: list(engine.search_many(fens, Limits(depth=60))),
            lambda: list(engine.search_many(fens, Limits(movetime=0.002))),
        ]
        for call in itertools.islice(itertools.cycle(calls), options.interrupts):
            delay = chooser.uniform(0.0001, 0.015)
            due = time.perf_counter() + delay
            with suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, delay)
                while True:
                    call()
            slowest = max(slowest, time.perf_counter() - due)
            engine.configure(threads=1)
            engine.new_game()
            wrong += engine.search(fens[0], Limits(depth=3)).lines != expected
            engine.configure(threads=2)
    return {
        "interrupts": options.interrupts,
        "ms to return from the slowest": 1000 * slowest,
        "wrong searches after one": wrong,
    }


MEASURES = {
    "speed": measure_speed,
    "threads": measure_threads,
    "memory": measure_memory,
    "interrupts": measure_interrupts,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--peer", default="stockfish", help=f"{ENGINE_HELP} (default: stockfish)")
    add("--only", choices=MEASURES, nargs="+", default=list(MEASURES))
    add("--positions", type=Path, help="a FEN to a line (default: from the reference data)")
    add("--rounds", type=int, default=3, help="the median is reported (default: 3)")
    add("--interrupts", type=int, default=200, help="how many (default: 200)")
    add("--cpu-time", action="store_true", help="count CPU time for speed, on a busy machine")
    add("--json", action="store_true")
    options = parser.parse_args()
    fens = options.positions.read_text().splitlines() if options.positions else sample_positions()
    figures: Figures = {}
    for name in options.only:
        figures |= MEASURES[name](fens, options)
    rows = (f"{name:<44}{figure:>12,.1f}" for name, figure in figures.items())
    print(json.dumps(figures) if options.json else "\n".join(rows))


if __name__ == "__main__":
    main()
