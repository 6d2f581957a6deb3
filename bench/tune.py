"""Measures many switches or margins in one match of an engine against itself.

Each side of each pair of games draws its own level of every factor, and a regression gives each
level's Elo against its factor's first. The same command goes on where it stopped, and so does one
with more `--games`. The status is 1 if the engine crashed, stalled, moved illegally or overstepped.

factors:
  TEMPO=20                           the default against 20
  TEMPO=20,40,60                     40 and 60, each against 20
  'RAZORING_*+FUTILITY_MARGIN=x0.8'  a group, each of its defaults scaled and kept in range

example:
  python -m bench.tune 'RAZORING_*=x0.7,x1.4' LATE_MOVE_BASE=2,4 --games 4000 --tc nodes=5000
"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bench.matches.clocks import TIME_CONTROL_HELP, MatchControl
from bench.matches.engines import (
    ENGINE_HELP,
    ROOT,
    EngineCommand,
    find_engine,
    setting,
    settings_for,
    start_engine,
)
from bench.matches.factors import Factor, draw_levels, read_factors, settings_at
from bench.matches.games import Contestant
from bench.matches.openings import Openings, default_openings
from bench.matches.pairs import Pair, play_pairs
from bench.matches.regression import Outcome, effects_in
from bench.matches.results import POINTS_FOR_WHITE
from coachwhip.errors import CoachwhipError
from coachwhip.files.journal import Journal

JOURNAL_VERSION = 1
REPORT_PAIRS = 250
RANDOM_OPENINGS = 2000


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("factors", nargs="+", metavar="OPTIONS=LEVELS")
    add("--engine", default=str(ROOT), help=f"{ENGINE_HELP} (default: this checkout)")
    add("--option", type=setting, action="append", default=[], help="A=B for both sides")
    add("--play-out", action="store_true", help="adjudicate no game")
    return parse_run(parser, tc="nodes=5000", journal="tune.jsonl")


def parse_run(parser: argparse.ArgumentParser, tc: str, journal: str) -> argparse.Namespace:
    """With the arguments that every tuning run takes."""
    add = parser.add_argument
    add("--games", type=int, default=2000, help="in all; 0 only reports (default: 2000)")
    add("--tc", default=tc, help=f"{TIME_CONTROL_HELP} (default: {tc})")
    add("--openings", type=Path, help="an EPD or PGN file (default: see bench/README.md)")
    add("--seed", type=int, default=1, help="for the openings and the levels (default: 1)")
    add("--concurrency", type=int, default=1, help="games at once (default: 1)")
    add("--journal", type=Path, default=ROOT / "matches" / journal, help="holds the results")
    options = parser.parse_args()
    try:
        options.control = MatchControl.parse(options.tc)
    except ValueError as error:
        parser.error(str(error))
    if options.openings and not options.openings.is_file():
        parser.error(f"there is no file {options.openings}")
    if options.games < 0 or options.concurrency < 1:
        parser.error("--games must be at least 0, and --concurrency at least 1")
    options.openings = options.openings or default_openings(RANDOM_OPENINGS, chess960=False)
    options.journal.parent.mkdir(parents=True, exist_ok=True)
    return options


def pairs_to_play(
    engine: EngineCommand, factors: Sequence[Factor], done: set[int], options: argparse.Namespace
) -> Iterator[Pair]:
    openings = Openings(options.openings, options.seed)
    for number in range((options.games + 1) // 2):
        if number not in done:
            first, second = (
                Contestant(engine, options.control, options.common | settings_at(factors, levels))
                for levels in draw_levels(factors, options.seed, number)
            )
            yield Pair(number, openings[number], first, second)


def play(
    engine: EngineCommand, factors: Sequence[Factor], journal: Journal, options: argparse.Namespace
) -> list[dict[str, Any]]:
    """Returns the record of every pair, of this run and of earlier ones."""
    records = list(journal)
    pairs = pairs_to_play(engine, factors, {record["pair"] for record in records}, options)
    played = play_pairs(pairs, options.concurrency, adjudicate=not options.play_out)
    with closing(played), suppress(KeyboardInterrupt):
        for pair, as_white, as_black in played:
            points = POINTS_FOR_WHITE[as_white.result] + 1 - POINTS_FOR_WHITE[as_black.result]
            record = {
                "pair": pair.number,
                "levels": draw_levels(factors, options.seed, pair.number),
                "points": points,
                "faults": [game.reason for game in (as_white, as_black) if game.is_forfeit],
            }
            journal.append(record)
            records.append(record)
            if len(records) % REPORT_PAIRS == 0 and 2 * len(records) < options.games:
                print(report(factors, records), end="\n\n", flush=True)
    return records


def report(factors: Sequence[Factor], records: Sequence[dict[str, Any]]) -> str:
    outcomes = [
        Outcome(each["levels"][0], each["levels"][1], each["points"] / 2) for each in records
    ]
    faults = Counter(reason for record in records for reason in record["faults"])
    lines = [f"{2 * len(records)} games, {faults.total()} faults"]
    lines += [f"{count} of: {reason}" for reason, count in faults.items()]
    for factor, level, elo, margin in effects_in(factors, outcomes):
        change = f"{factor.name}: {factor.labels[level]} against {factor.labels[0]}"
        lines.append(f"{elo:+7.1f} +/- {margin:5.1f} {'*' if abs(elo) > margin else ' '} {change}")
    return "\n".join(lines)


def main() -> int:
    options = parse_arguments()
    os.environ["COACHWHIP_VARIANT"] = "tune"
    engine = find_engine(options.engine)
    options.common = settings_for(engine, dict(options.option))
    with start_engine(engine) as talk:
        factors = read_factors(options.factors, talk.options)
    heading = {
        "version": JOURNAL_VERSION,
        "engine": engine.name,
        "factors": [asdict(factor) for factor in factors],
        "options": options.common,
        "tc": options.tc,
        "openings": options.openings.name,
        "seed": options.seed,
        "play_out": options.play_out,
    }
    with Journal(options.journal, heading) as journal:
        print(f"Journal: {journal.path}", flush=True)
        records = play(engine, factors, journal, options)
    if not records:
        sys.exit("no pair of games has been finished with these settings")
    print(report(factors, records))
    return int(any(record["faults"] for record in records))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CoachwhipError as error:
        sys.exit(str(error))
