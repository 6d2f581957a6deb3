"""Moves the search's margins to where they win most, and measures switches in the same games.

The engine plays itself on CPU time, inside each process, so the machine need not be quiet. The
same command goes on where it stopped, and so does one with more `--games`.

example:
  python -m bench.spsa 'REDUCTION_*' 'HISTORY_*' --games 20000 --concurrency 2
"""

import argparse
import fnmatch
import multiprocessing
import os
import signal
import sys
from collections import deque
from contextlib import suppress
from multiprocessing.pool import AsyncResult

from bench.matches.openings import Openings
from bench.matches.regression import effects_in
from bench.matches.self_play import spar
from bench.matches.spsa_steps import Spsa, is_switch
from bench.tune import REPORT_PAIRS, parse_run
from coachwhip.errors import CoachwhipError, SettingError
from coachwhip.files.journal import Journal
from coachwhip.native.kernel import Tunable
from coachwhip.search.tunables import TUNABLES

JOURNAL_VERSION = 1


def tunables_named(patterns: list[str]) -> dict[str, Tunable]:
    chosen: dict[str, Tunable] = {}
    for pattern in patterns:
        if not (names := fnmatch.filter(TUNABLES, pattern.upper())):
            raise SettingError(f"the search has no tunable {pattern!r}")
        chosen |= {name: TUNABLES[name] for name in names}
    return chosen


def play(spsa: Spsa, journal: Journal, options: argparse.Namespace) -> None:
    openings, total = Openings(options.openings, options.seed), (options.games + 1) // 2
    under_way: deque[AsyncResult[float]] = deque()
    pool = multiprocessing.Pool(options.concurrency, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with pool, suppress(KeyboardInterrupt):
        for done in range(len(spsa.outcomes), total):
            # Results are taken in order, so a few spare pairs keep every process busy.
            for pair in range(done + len(under_way), min(done + 4 * options.concurrency, total)):
                match = openings[pair], options.control, *spsa.sides(pair)
                under_way.append(pool.apply_async(spar, match))
            journal.append(points := under_way.popleft().get())
            spsa.learn(points)
            if (done + 1) % REPORT_PAIRS == 0 and done + 1 < total:
                print(report(spsa), end="\n\n", flush=True)


def report(spsa: Spsa) -> str:
    lines = [f"{2 * len(spsa.outcomes)} games"]
    for factor, _, elo, margin in effects_in(spsa.factors, spsa.outcomes):
        if is_switch(tunable := spsa.tunables[factor.name]):
            lines.append(f"{factor.name}: {elo:+.1f} +/- {margin:.1f} Elo when on")
        else:
            lines.append(f"{factor.name}: from {tunable:d} to {spsa.centres[factor.name]:.1f}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tunables", nargs="+", help="names or shell patterns")
    options = parse_run(parser, tc="0.25+0.0025", journal="spsa.jsonl")
    os.environ["COACHWHIP_VARIANT"] = "tune"
    spsa = Spsa(tunables_named(options.tunables), options.seed)
    heading = {
        "version": JOURNAL_VERSION,
        "tunables": [
            [name, each, each.minimum, each.maximum, each.step]
            for name, each in spsa.tunables.items()
        ],
        "tc": options.tc,
        "openings": options.openings.name,
        "seed": options.seed,
    }
    with Journal(options.journal, heading) as journal:
        print(f"Journal: {journal.path}", flush=True)
        for points in journal:
            spsa.learn(points)
        play(spsa, journal, options)
    if not spsa.outcomes:
        sys.exit("no pair of games has been finished with these settings")
    print(report(spsa))


if __name__ == "__main__":
    try:
        main()
    except CoachwhipError as error:
        sys.exit(str(error))
