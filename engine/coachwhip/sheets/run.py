"""Scores a table of positions from start to finish. Nothing here prints.

A record of its journal is a row's cells, the cells that are added to it, and what was searched.
"""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.errors import SettingError
from coachwhip.files.journal import journal_beside
from coachwhip.files.outputs import Output
from coachwhip.files.resumable_run import Job, Listener, Run
from coachwhip.files.sources import source_of, unpacked_name
from coachwhip.sheets.row_scores import Added, ScoredRow, score_rows
from coachwhip.sheets.split_fens import is_placement
from coachwhip.sheets.table_reader import Row, Sheet, open_sheet
from coachwhip.sheets.table_writer import write_sheet

FORMAT_VERSION = 2


@dataclass(frozen=True)
class TableRequest:
    source: Path
    output: Path | None
    """None names it after the source."""
    limits: Limits
    settings: Mapping[str, Any]
    column: str | None = None
    encoding: str | None = None
    force: bool = False
    also_read: Sequence[Path] = ()


@dataclass
class TableOutcome:
    output: Path
    is_complete: bool = False
    is_written: bool = False
    scored: int = 0
    broken: int = 0


def run_table(request: TableRequest, listener: Listener[ScoredRow]) -> TableOutcome:
    """After Ctrl-C the outcome is not complete, and the same request goes on from there."""
    with TemporaryDirectory(prefix="coachwhip-") as scratch:
        source = source_of(request.source, Path(scratch))
        if source.is_copy and not request.output:
            raise SettingError("name the file to write with --output")
        with open_sheet(source.file, request.column, request.encoding) as sheet:
            total = sum(1 for _ in sheet.rows)  # A damaged file shows here, before any search.
        ending = ".annotated.tsv" if sheet.delimiter == "\t" else ".annotated.csv"
        path = request.output or unpacked_name(source.file).with_suffix(ending)
        output = Output(path, "analyse", [source.identity], request.force, request.also_read)
        limits, settings = request.limits, request.settings
        heading = {
            "inputs": [source.name_beside(path)],
            "version": FORMAT_VERSION,
            "column": sheet.column,
            "limits": [limits.depth, limits.nodes, limits.movetime],
            "settings": {name: value for name, value in settings.items() if name != "threads"},
        }
        with (
            open_sheet(source.file, request.column, request.encoding, listener.warn) as sheet,
            Engine(on_notice=listener.warn, **settings) as engine,
            journal_beside(path, heading) as journal,
        ):
            job = _TableJob(sheet, output, engine, limits, listener, outcome := TableOutcome(path))
            listener.started(total)
            outcome.is_complete = Run(job, journal, listener).complete(output)
    return outcome


@dataclass
class _TableJob(Job[ScoredRow]):
    sheet: Sheet
    output: Output
    engine: Engine
    limits: Limits
    listener: Listener[ScoredRow]
    outcome: TableOutcome

    def tasks(self) -> Iterator[ScoredRow]:
        return (ScoredRow(row, self.sheet.position_in(row)) for row in self.sheet.rows)

    def key_of(self, task: ScoredRow) -> str:
        # A row with no position may be a remark or an error, so all of it counts.
        return task.position.strip() or repr(task.row.cells)

    def work(self, tasks: Iterator[ScoredRow]) -> Generator[ScoredRow, None, None]:
        return score_rows(self.sheet, tasks, self.engine, self.limits, cache(self.listener.warn))

    def with_result_of(self, task: ScoredRow, earlier: ScoredRow) -> ScoredRow:
        return task._replace(added=earlier.added)

    def record_of(self, task: ScoredRow) -> object:
        return [task.row.cells, task.added, task.position]

    def task_of(self, record: Any) -> ScoredRow:
        row, added = Row(0, record[0]), Added(*record[1])
        if len(record) > 2:
            return ScoredRow(row, record[2], added)
        # Version 1 does not say what was searched. It took no side to move from another cell.
        cell = "".join(row.cells[self.sheet.column :][:1])
        return ScoredRow(row, cell if is_placement(cell) else self.sheet.position_in(row), added)

    def name_of(self, task: ScoredRow, count: int) -> str:
        return f"row {count}"

    def publish(self, finished: Iterable[ScoredRow]) -> None:
        self.outcome.scored, self.outcome.broken = write_sheet(self.output, self.sheet, finished)
        self.outcome.is_written = True
