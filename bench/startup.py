"""How quickly an engine starts, and what it uses. Linux only.

example:
  python -m bench.startup --engine dist/coachwhip/coachwhip --games 1000
"""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from collections.abc import Mapping

import chess

from bench.matches.engines import ENGINE_HELP, ROOT, EngineCommand, find_engine, start_engine
from bench.processes.usage import usage_of
from coachwhip.client import Client

IDLE_SECONDS = 2
RANDOM_PLIES, LONGEST_GAME = 6, 200


def time_start(engine: EngineCommand, environment: Mapping[str, str]) -> dict[str, float]:
    with start_engine(engine, environment) as talk:
        greeted = time.perf_counter()
        talk.converse("isready", "readyok")
        ready = time.perf_counter()
        talk.converse("position startpos\ngo depth 1", "bestmove")
        first = time.perf_counter()
        talk.converse("position startpos moves e2e4\ngo depth 1", "bestmove")
        second = time.perf_counter()
    return {
        "uciok_s": greeted - talk.started_at,
        "readyok_s": ready - talk.started_at,
        "first_move_ms": 1000 * (first - ready),
        "second_move_ms": 1000 * (second - first),
    }


def play_itself(talk: Client, chooser: random.Random, depth: int) -> None:
    talk.new_game()
    board, moves = chess.Board(), ""
    while board.ply() < LONGEST_GAME and not board.is_game_over():
        if board.ply() < RANDOM_PLIES:
            move = chooser.choice(list(board.legal_moves)).uci()
        else:
            answer = talk.converse(f"position startpos moves{moves}\ngo depth {depth}", "bestmove")
            move = answer[-1].split()[1]
        board.push_uci(move)
        moves += f" {move}"


def measure_use(
    engine: EngineCommand, environment: Mapping[str, str], games: int
) -> dict[str, float]:
    chooser = random.Random(1)
    with start_engine(engine, environment) as talk:
        process = talk.process.pid
        talk.prefer(Hash=16, OwnBook="false")
        talk.new_game()
        talk.converse("position startpos\ngo movetime 500", "bestmove")
        figures = {"resident_mb_with_hash_16": usage_of(process).resident_mb}
        for game in range(1, games + 1):
            play_itself(talk, chooser, depth=2)
            if game in (games // 10, games):
                figures[f"resident_mb_after_{game}_games"] = usage_of(process).resident_mb
        talk.converse("isready", "readyok")
        before = usage_of(process)
        time.sleep(IDLE_SECONDS)
        after = usage_of(process)
    return figures | {
        "peak_mb": after.peak_mb,
        "idle_cpu_percent": 100 * max(0, after.cpu_seconds - before.cpu_seconds) / IDLE_SECONDS,
        "idle_threads": after.threads,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--engine", default=str(ROOT), help=f"{ENGINE_HELP} (default: this checkout)")
    add("--starts", type=int, default=5, help="warm starts; the median is reported (default: 5)")
    add("--games", type=int, default=1000, help="at depth 2, to show a leak (default: 1000)")
    add("--no-cold", action="store_true", help="skip the start with an empty cache")
    add("--empty-environment", action="store_true", help="start with no variables at all")
    add("--json", action="store_true")
    options = parser.parse_args()
    if options.starts < 1 or options.games < 0:
        parser.error("--starts must be at least 1, and --games at least 0")
    engine = find_engine(options.engine)

    environment = {} if options.empty_environment else dict(os.environ)
    with tempfile.TemporaryDirectory() as empty_cache:
        if not options.no_cold and not options.empty_environment:
            environment["COACHWHIP_CACHE"] = empty_cache
        first = time_start(engine, environment)
        figures = {} if options.no_cold else {f"cold_{name}": first[name] for name in first}
        starts = [time_start(engine, environment) for _ in range(options.starts)]
        for name in first:
            figures[f"warm_{name}"] = statistics.median(start[name] for start in starts)
        figures |= measure_use(engine, environment, options.games)
    if options.json:
        print(json.dumps(figures))
    else:
        print("\n".join(f"{name:<32}{round(value, 3):>10g}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
