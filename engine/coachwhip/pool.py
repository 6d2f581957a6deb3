"""Shares work among engines, a thread for each, and gives the results back in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import SimpleQueue
from typing import Protocol, TypeVar

import chess

from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Progress, Result
from coachwhip.engine import Engine

# Tasks taken ahead of the oldest unfinished one: this bounds the memory.
QUEUED_PER_WORKER = 8
WAKE_SECONDS = 0.2  # Windows cannot interrupt an endless wait.


class Stoppable(Protocol):
    def stop(self) -> None: ...


Worker = TypeVar("Worker", bound=Stoppable)
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


class Analyst:
    """An engine whose searches, now and later, can all be cut short from another thread."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._control = Control()
        self._is_stopped = False

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Result:
        self._control = Control()
        if self._is_stopped:
            self._control.stop()
        return self.engine.search(board, limits, on_progress, self._control)

    def stop(self) -> None:
        self._is_stopped = True
        self._control.stop()


def in_order(
    workers: Sequence[Worker], tasks: Iterable[Task], work: Callable[[Worker, Task], Outcome]
) -> Generator[Outcome, None, None]:
    """Close the generator to stop the workers. What they were cut short in is never yielded."""
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(task: Task) -> Outcome:
        worker = idle.get()
        try:
            return work(worker, task)
        finally:
            idle.put(worker)

    pending: deque[Future[Outcome]] = deque()
    pool = ThreadPoolExecutor(len(workers))
    try:
        for task in tasks:
            pending.append(pool.submit(run, task))
            if len(pending) >= QUEUED_PER_WORKER * len(workers):
                yield _oldest(pending)
        while pending:
            yield _oldest(pending)
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()
        raise
    finally:
        pool.shutdown()


def _oldest(pending: deque[Future[Outcome]]) -> Outcome:
    while not pending[0].done():
        wait([pending[0]], WAKE_SECONDS)
    return pending.popleft().result()
