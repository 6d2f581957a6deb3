"""`coachwhip analyse positions.csv`: writes a table back with each position's score and move."""

import argparse
import json
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coachwhip.cli.analyse_games import as_file, resume
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.cli.search_arguments import files_in_options, settings_from
from coachwhip.cores import usable_cores
from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.errors import SettingError
from coachwhip.files.journal import Journal, input_name
from coachwhip.files.outputs import check_output
from coachwhip.settings import RANGES
from coachwhip.sheets.row_scores import open_journal, score_rows
from coachwhip.sheets.table_reader import Sheet, holds_positions, open_sheet
from coachwhip.sheets.table_writer import is_our_sheet, write_sheet

DEFAULT_NODES = 100_000
MOST_WARNINGS = 10
COMPRESSED_SUFFIXES = {".bz2", ".gz", ".xz", ".zip", ".zst"}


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


def score_table(source: Path, options: argparse.Namespace) -> None:
    with TemporaryDirectory() as scratch:
        file = as_file(source, Path(scratch))
        if file != source and not options.output:
            raise SettingError("name the file to write with --output")
        score_file(file, source, options)


def score_file(source: Path, given: Path, options: argparse.Namespace) -> None:
    """`source` is a copy of what was `given`, if that is a pipe."""
    limits = Limits(movetime=options.movetime, depth=options.depth, nodes=options.nodes)
    limits = Limits(nodes=DEFAULT_NODES) if limits.is_unbounded else limits
    threads = options.jobs or min(usable_cores(), RANGES["threads"][1])
    settings: dict[str, Any] = {"threads": threads} | settings_from(options)
    with open_sheet(source, options.column, options.encoding, warn) as sheet:
        output = options.output or usual_output(source, sheet)
        check_output(output, is_our_sheet, [source, *files_in_options(options)], options.force)
        total = count_rows(source, options.column, options.encoding)
        name = input_name(given, source, output)
        with (
            Engine(on_notice=warn, **settings) as engine,
            open_journal(output, name, sheet.column, limits, settings) as journal,
        ):
            try:
                fill(journal, sheet, total, engine, limits)
            except KeyboardInterrupt:
                warn("stopped; the same command goes on from the first unfinished row")
                if sum(1 for _ in journal) > rows_written(output):
                    publish(output, sheet, journal, options, is_complete=False)
                raise
            publish(output, sheet, journal, options, is_complete=True)
            journal.delete()


def usual_output(source: Path, sheet: Sheet) -> Path:
    plain = source.with_suffix("") if source.suffix.lower() in COMPRESSED_SUFFIXES else source
    return plain.with_suffix(".annotated.tsv" if sheet.delimiter == "\t" else ".annotated.csv")


def count_rows(path: Path, column: str | None, encoding: str | None) -> int:
    """A damaged file shows here, before any work is done."""
    with open_sheet(path, column, encoding) as sheet:
        return sum(1 for _ in sheet.rows)


def rows_written(output: Path) -> int:
    """By an earlier run, whose output a shorter one must not replace."""
    if not (output.exists() and is_our_sheet(output)):
        return 0
    with output.open("rb") as stream:
        return sum(1 for _ in stream) - 1


def fill(journal: Journal, sheet: Sheet, total: int, engine: Engine, limits: Limits) -> None:
    rest = resume(journal, sheet.rows, lambda record, row: record[0] == row.cells)
    if done := sum(1 for _ in journal):
        warn(f"resuming after row {done}")
    broken = 0
    with (
        progress_bar("Analysing", total - done) as advance,
        closing(score_rows(sheet, rest, engine, limits, journal, cache(warn))) as scored,
    ):
        for row, added in scored:
            advance(1)
            if added.error and (broken := broken + 1) <= MOST_WARNINGS:
                warn(f"line {row.line}: {added.error}")


def publish(
    output: Path, sheet: Sheet, journal: Journal, options: argparse.Namespace, is_complete: bool
) -> None:
    tally = write_sheet(output, sheet, journal)
    if options.json:
        counts = {"scored": tally.scored, "broken": tally.broken}
        print(json.dumps({"output": str(output), "complete": is_complete, **counts}))
    else:
        left = f", and {tally.broken} broken with the cause," if tally.broken else ""
        print(f"Wrote {tally.scored} scored position{'s' * (tally.scored != 1)}{left} to {output}")
