"""Scores a table of positions from start to finish. Nothing here prints."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.errors import SettingError
from coachwhip.files.outputs import Output
from coachwhip.files.resumable_run import Job, Listener, Run
from coachwhip.files.sources import source_of, unpacked_name
from coachwhip.sheets.row_scores import Added, ScoredRow, open_journal, score_rows
from coachwhip.sheets.split_fens import is_placement
from coachwhip.sheets.table_reader import Row, Sheet, open_sheet
from coachwhip.sheets.table_writer import Tally, write_sheet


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


@dataclass(frozen=True)
class TableOutcome:
    output: Path
    is_complete: bool
    tally: Tally | None
    """None if it was stopped and wrote nothing."""


def run_table(request: TableRequest, listener: Listener[ScoredRow]) -> TableOutcome:
    """After Ctrl-C the outcome is not complete, and the same request goes on from there."""
    with TemporaryDirectory(prefix="coachwhip-") as scratch:
        source = source_of(request.source, Path(scratch))
        if source.is_copy and not request.output:
            raise SettingError("name the file to write with --output")
        with open_sheet(source.file, request.column, request.encoding) as sheet:
            total = sum(1 for _ in sheet.rows)  # A damaged file shows here, before any search.
        path = request.output or _usual_output(source.file, sheet)
        output = Output(path, "analyse", [source.identity], request.force, request.also_read)
        name, limits, settings = source.name_beside(path), request.limits, request.settings
        with (
            open_sheet(source.file, request.column, request.encoding, listener.warn) as sheet,
            Engine(on_notice=listener.warn, **settings) as engine,
            open_journal(path, name, sheet.column, limits, settings) as journal,
        ):
            job = _TableJob(sheet, total, output, engine, limits, listener)
            listener.started(total)
            is_complete = Run(job, journal, listener).complete(output)
    return TableOutcome(path, is_complete, job.tally)


def _usual_output(source: Path, sheet: Sheet) -> Path:
    ending = ".annotated.tsv" if sheet.delimiter == "\t" else ".annotated.csv"
    return unpacked_name(source).with_suffix(ending)


@dataclass
class _TableJob(Job[ScoredRow]):
    sheet: Sheet
    total: int
    output: Output
    engine: Engine
    limits: Limits
    listener: Listener[ScoredRow]
    tally: Tally | None = None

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

    def share_of(self, task: ScoredRow) -> float:
        return 1 / self.total

    def publish(self, finished: Iterable[ScoredRow]) -> None:
        self.tally = write_sheet(self.output, self.sheet, finished)
