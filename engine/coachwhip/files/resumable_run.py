"""Works through a job's tasks, with a journal, so that a run can be stopped and can go on.

A result is looked up by what it depends on, and not by its place in the input. So an input may be
edited between two runs: only what is new is worked on, and no finished work is erased.
"""

from abc import ABC, abstractmethod
from array import array
from collections import deque
from collections.abc import Generator, Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import Any, Generic, TypeVar

from coachwhip.files.journal import Journal
from coachwhip.files.outputs import Output

Task = TypeVar("Task")


class StoppedError(Exception):
    """A job raises this to end its run early, as Ctrl-C does."""


class Listener(Generic[Task]):
    """Is told how a run goes, in the thread that started it. Override what you need."""

    def warn(self, message: str) -> None:
        """This alone may be called from another thread."""

    def started(self, total: int) -> None:
        """Nothing was refused, and there are that many games or rows."""

    def finished(self, task: Task, share: float, is_new: bool) -> None:
        """For each task, in order, with its share of the whole. It is new if it was searched."""


class Job(ABC, Generic[Task]):
    """A task is a game or a row. Once it is finished, it also holds its result."""

    @abstractmethod
    def tasks(self) -> Iterator[Task]: ...

    @abstractmethod
    def key_of(self, task: Task, /) -> Hashable | None:
        """All that its result depends on, apart from the settings. None if it needs no work."""

    @abstractmethod
    def work(self, tasks: Iterator[Task]) -> Generator[Task, None, None]:
        """Gives each back finished, in order."""

    @abstractmethod
    def with_result_of(self, task: Task, earlier: Task) -> Task: ...

    @abstractmethod
    def record_of(self, task: Task, /) -> object: ...

    @abstractmethod
    def task_of(self, record: Any) -> Task: ...

    @abstractmethod
    def name_of(self, task: Task, count: int) -> str:
        """Such as "game 3", or empty. `count` is its place among the tasks, from 1."""

    @abstractmethod
    def share_of(self, task: Task) -> float: ...

    @abstractmethod
    def publish(self, finished: "Finished[Task]") -> None:
        """Writes the outputs."""


@dataclass(frozen=True)
class Finished(Generic[Task]):
    """Each pass reads them from the journal, so that they are never all in memory."""

    job: Job[Task]
    journal: Journal
    places: "array[int]"

    def __iter__(self) -> Iterator[Task]:
        return (self.job.task_of(self.journal.record_at(place)) for place in self.places)


def run_job(
    job: Job[Task], journal: Journal, output: Output | None, listener: Listener[Task]
) -> bool:
    """False if it was stopped, by Ctrl-C or by the job. What was finished is then published."""
    if journal.other_work:
        kept = f"its work is kept in {journal.other_work}"
        listener.warn(f"an unfinished run had other inputs or settings; {kept}")
    run = _Run(job, journal, listener)
    try:
        run.work()
    except (KeyboardInterrupt, StoppedError):
        # Half a run never replaces the output of a whole one.
        if run.has_results and (not output or output.checksum in run.partial_outputs):
            job.publish(run.finished)
            journal.append({"partial_output": output and output.checksum})
        return False
    except Exception:
        if run.is_journal_empty:
            journal.delete()
        raise
    job.publish(run.finished)
    if unused := run.unused_places():  # The input may yet be put back as it was.
        journal.keep_only(unused)
    else:
        journal.delete()
    return True


class _Run(Generic[Task]):
    def __init__(self, job: Job[Task], journal: Journal, listener: Listener[Task]) -> None:
        self._job, self._journal, self._listener = job, journal, listener
        self.finished = Finished(job, journal, array("q"))
        self.has_results = False
        self.partial_outputs: set[str | None] = {None}
        """Their checksums."""
        self._earlier: dict[Hashable, int] = {}
        """The places in the journal of earlier runs' results, by key."""
        self._used: set[int] = set()
        self._waiting: deque[int | None] = deque()
        """None for each task under way, and the place of each that is ready but comes later."""
        for place, record in journal.entries():
            match record:
                case {"partial_output": checksum}:
                    self.partial_outputs.add(checksum)
                case {"output_bytes": _}:  # Release 1.0.0 knew a partial output by size and time.
                    pass
                case _ if (key := job.key_of(job.task_of(record))) is not None:
                    self._earlier[key] = place

    def work(self) -> None:
        job, journal = self._job, self._journal
        with closing(job.work(self._new_tasks())) as results:
            for task in results:
                self._waiting.popleft()
                self._finish(task, journal.append(job.record_of(task)), is_new=True)
                while self._waiting and (place := self._waiting[0]) is not None:
                    self._waiting.popleft()
                    self._finish(job.task_of(journal.record_at(place)), place, is_new=False)

    @property
    def is_journal_empty(self) -> bool:
        return not (self.has_results or self._earlier)

    def unused_places(self) -> list[int]:
        return sorted(set(self._earlier.values()) - self._used)

    def _new_tasks(self) -> Iterator[Task]:
        """The others are finished on the way."""
        tasks: Iterator[tuple[int, Task]] = enumerate(self._job.tasks(), 1)
        last_known = None
        for count, task in tasks:
            if not self._is_ready(task):
                tasks = chain([(count, task)], tasks)
                break
            if self._used:
                last_known = self._job.name_of(task, count) or last_known
        if last_known:
            self._listener.warn(f"resuming after {last_known}")
        for _, task in tasks:
            if not self._is_ready(task):
                self._waiting.append(None)
                yield task

    def _is_ready(self, task: Task) -> bool:
        """Finishes it if it needs no work, or if an earlier run did that."""
        job, journal, key = self._job, self._journal, self._job.key_of(task)
        if key is None:
            place = journal.append(job.record_of(task))
        elif key in self._earlier:
            self._used.add(place := self._earlier[key])
            earlier = job.task_of(journal.record_at(place))
            task = job.with_result_of(task, earlier)
            if job.record_of(task) != job.record_of(earlier):
                place = journal.append(job.record_of(task))
        else:
            return False
        if self._waiting:
            self._waiting.append(place)
        else:
            self._finish(task, place, is_new=False)
        return True

    def _finish(self, task: Task, place: int, is_new: bool) -> None:
        self.finished.places.append(place)
        self.has_results |= is_new or bool(self._used)
        self._listener.finished(task, self._job.share_of(task), is_new)
