"""Times short searches sent in one write against the same searches sent one at a time. Exits with
status 1 if the queue is the slower.

example:
  python -m bench.queueing --searches 10000
"""

import argparse
import sys
import time

from bench.matches.engines import ENGINE_HELP, ROOT, find_engine, start_engine

SEARCH = "position startpos moves e2e4\ngo depth 1"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--engine", default=str(ROOT), help=ENGINE_HELP)
    parser.add_argument("--searches", type=int, default=10_000, help="default: %(default)s")
    options = parser.parse_args()
    with start_engine(find_engine(options.engine)) as engine:
        engine.new_game()
        started = time.perf_counter()
        for _ in range(options.searches):
            engine.converse(SEARCH, "bestmove")
        singly = time.perf_counter() - started

        engine.new_game()
        started = time.perf_counter()
        engine.send(*[SEARCH] * options.searches)
        for _ in range(options.searches):
            engine.read_until("bestmove")
        queued = time.perf_counter() - started
    print(f"one at a time {singly:.2f} s, queued {queued:.2f} s, ratio {queued / singly:.2f}")
    sys.exit(queued > singly)


if __name__ == "__main__":
    main()
