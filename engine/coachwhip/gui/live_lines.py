"""The search of the position that one tab shows, which reports its best lines as they deepen."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

import chess

from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Progress
from coachwhip.gui.engines import EnginePool
from coachwhip.gui.faults import message_for
from coachwhip.review.findings import finding_from
from coachwhip.review.page_records import Record, evaluation, line_texts

LINE_COUNT, SHOWN_PLIES = 3, 12
LIMITS = Limits(movetime=180)
"""So that a board that is left alone does not keep a core busy."""
REPORT_SECONDS = 0.1
"""The least time between two reports. The first ten depths take about as long as drawing one."""


class LiveLines:
    def __init__(self, engines: EnginePool) -> None:
        self._engines = engines
        self._thread = ThreadPoolExecutor(1)
        self._control = Control()

    def start(self, board: chess.Board, report: Callable[[Record], None]) -> None:
        """In place of any earlier search."""
        self.stop()
        self._control = Control()
        self._thread.submit(self._search, board.copy(), self._control, report)

    def stop(self) -> None:
        self._control.stop()

    def close(self) -> None:
        self.stop()
        self._thread.shutdown()

    def _search(
        self, board: chess.Board, control: Control, report: Callable[[Record], None]
    ) -> None:
        unreported: Progress | None = None
        next_report = 0.0

        def flush() -> None:
            nonlocal unreported, next_report
            if unreported and not control.is_stopped:
                report(_record(board, unreported))
                unreported, next_report = None, monotonic() + REPORT_SECONDS

        def on_progress(progress: Progress) -> None:
            nonlocal unreported
            if progress.lines and progress.lines[0].bound == "exact":
                unreported = progress
            if monotonic() >= next_report:
                flush()

        if control.is_stopped:
            return
        try:
            with self._engines.borrowed() as engine:
                engine.search(board, LIMITS, on_progress, control)
            flush()
        except Exception as error:
            report({"error": message_for(error)})


def _record(board: chess.Board, progress: Progress) -> Record:
    findings = (
        finding_from(line, board.turn, progress.tablebase_hits > 0) for line in progress.lines
    )
    lines = [
        evaluation(each, board.turn) | {"moves": line_texts(board, each.line[:SHOWN_PLIES])}
        for each in findings
    ]
    return {"depth": progress.depth, "lines": lines}
