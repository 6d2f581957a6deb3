"""`coachwhip analyse positions.csv`: writes a table back with each position's score and move."""

import argparse
import json
from pathlib import Path

from coachwhip.cli.analyse_progress import TerminalListener
from coachwhip.cli.progress import counted, warn
from coachwhip.cli.search_arguments import files_in_options, limits_from, settings_from
from coachwhip.cores import usable_cores
from coachwhip.driver.limits import Limits
from coachwhip.errors import SettingError
from coachwhip.settings import RANGES
from coachwhip.sheets.row_scores import ScoredRow
from coachwhip.sheets.run import TableRequest, run_table
from coachwhip.sheets.table_reader import holds_positions

DEFAULT_NODES = 100_000
MOST_WARNINGS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "for a table of positions",
        f"CSV, or a FEN to a line. Each gets --nodes {DEFAULT_NODES} by default."
        " The output is NAME.annotated.csv, or -o.",
    )
    group.add_argument("--column", metavar="NAME|N", help="where the FENs are, if in several")


def is_table(options: argparse.Namespace) -> bool:
    sources = [Path(source) for source in options.sources]
    if options.column is None and not (sources and holds_positions(sources[0])):
        return False
    if len(sources) != 1:
        raise SettingError("give one table of positions at a time")
    return True


class RowListener(TerminalListener[ScoredRow]):
    broken = 0

    def finished(self, task: ScoredRow, is_new: bool) -> None:
        self.advance(1)
        if is_new and task.added.error:
            self.broken += 1
            if self.broken <= MOST_WARNINGS:
                warn(f"line {task.row.line}: {task.added.error}")


def score_table(source: Path, options: argparse.Namespace) -> None:
    threads = options.jobs or min(usable_cores(), RANGES["threads"][1])
    request = TableRequest(
        source,
        options.output,
        limits_from(options, Limits(nodes=DEFAULT_NODES)),
        {"threads": threads} | settings_from(options),
        column=options.column,
        encoding=options.encoding,
        force=options.force,
        also_read=files_in_options(options),
    )
    with RowListener() as listener:
        outcome = run_table(request, listener)
    output, scored, broken = str(outcome.output), outcome.scored, outcome.broken
    if outcome.is_written and options.json:
        counts = {"scored": scored, "broken": broken}
        print(json.dumps({"output": output, "complete": outcome.is_complete, **counts}))
    elif outcome.is_written:
        left = f", and {broken} broken with the cause," if broken else ""
        print(f"Wrote {counted(scored, 'scored position')}{left} to {output}")
    if not outcome.is_complete:
        warn("stopped; the same command goes on from the first unfinished row")
        raise KeyboardInterrupt
