"""Asks `go mate N` of each short problem in a suite, and then `go mate N-1`, which has no answer.

The status is 1 if a problem was not settled in time, or if an answer contradicts the suite.

example:
  python -m bench.mates mates2000.epd --moves 4 5 --every 4
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import chess

from bench.tablebases import known_mates
from coachwhip import Engine, Limits


def ask(
    engine: Engine, notices: list[str], board: chess.Board, limits: Limits
) -> tuple[int | None, bool, float]:
    """The mate that it shows, whether it denies that there is one, and the CPU seconds."""
    engine.new_game()
    notices.clear()
    started = time.process_time()
    mate = engine.search(board, limits).score.mate
    return mate, any("no mate" in notice for notice in notices), time.process_time() - started


def summary(verb: str, seconds: list[float], asked: int) -> str:
    times = (
        f", median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s" if seconds else ""
    )
    return f"{len(seconds)} of {asked} {verb}{times}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("suite", type=Path, help="lines such as `FEN bm #3;` or `FEN bm #-3;`")
    add("--moves", type=int, nargs="+", default=[1, 2, 3], help="the lengths N (default: 1 2 3)")
    add("--every", type=int, default=1, help="take one problem in so many")
    add("--seconds", type=float, default=60, help="the most for each question (default: 60)")
    options = parser.parse_args()
    problems, failures = list(known_mates(options.suite)), 0
    notices: list[str] = []
    engine = Engine(on_notice=notices.append)
    for length in options.moves:
        chosen = [problem for problem in problems if abs(problem[1]) == length][:: options.every]
        parts = []
        for verb, moves in [("proved", length), ("refuted", length - 1)][: min(length, 2)]:
            times, limits = [], Limits(mate=moves, movetime=options.seconds)
            for board, known in chosen:
                mate, is_denied, seconds = ask(engine, notices, board, limits)
                if (mate == known and not is_denied) if moves == length else is_denied:
                    times.append(seconds)
                else:
                    failures += 1
                    print(f"go mate {moves} gave {mate}, and is not {verb}: {board.fen()}")
            parts.append(summary(verb, times, len(chosen)))
        print(f"Mate in {length}: " + "; with a move fewer, ".join(parts), flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
