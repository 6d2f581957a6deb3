"""Works through a job's tasks, with a journal, so that a run can be stopped and can go on.

A result is looked up by what it depends on, and not by its place in the input. So an input may be
edited between two runs: only what is new is worked on, and no finished work is erased.
"""

from abc import ABC, abstractmethod
from array import array
from collections import deque
from collections.abc import Generator, Hashable, Iterable, Iterator
from contextlib import closing
from itertools import chain, filterfalse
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

    def finished(self, task: Task, is_new: bool) -> None:
        """For each task, in order. It is new if it was searched."""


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
    def publish(self, finished: Iterable[Task]) -> None:
        """Writes the outputs. Each pass over `finished` reads them from the disk."""


class Run(Generic[Task]):
    def __init__(self, job: Job[Task], journal: Journal, listener: Listener[Task]) -> None:
        self._job, self._journal, self._listener = job, journal, listener
        # A place is where a record starts in the journal.
        self._finished = array("q")
        self._earlier: dict[Hashable, int] = {}
        self._used: set[int] = set()
        self._waiting: deque[int | None] = deque()
        """None for each task under way, and the place of each that is ready but comes later."""
        self._has_new_results = False
        self._partial_outputs: set[str | None] = {None}
        """Their checksums."""
        for place, record in journal.entries():
            match record:
                case {"partial_output": checksum}:
                    self._partial_outputs.add(checksum)
                case {"output_bytes": _}:  # Release 1.0.0 knew a partial output by size and time.
                    pass
                case _ if (key := job.key_of(job.task_of(record))) is not None:
                    self._earlier[key] = place

    def __iter__(self) -> Iterator[Task]:
        return map(self._task_at, self._finished)

    def complete(self, output: Output | None) -> bool:
        """False if it was stopped, by Ctrl-C or by the job. What was finished is then published."""
        job, journal = self._job, self._journal
        if journal.other_work:
            kept = f"its work is kept in {journal.other_work}"
            self._listener.warn(f"an unfinished run had other inputs or settings; {kept}")
        try:
            self._work()
        except (KeyboardInterrupt, StoppedError):
            # Half a run never replaces the output of a whole one.
            may_replace = not output or output.checksum in self._partial_outputs
            if may_replace and (self._has_new_results or self._used):
                job.publish(self)
                journal.append({"partial_output": output and output.checksum})
            return False
        except Exception:
            if not (self._has_new_results or self._earlier):
                journal.delete()
            raise
        job.publish(self)
        if unused := set(self._earlier.values()) - self._used:
            journal.keep_only(sorted(unused))  # The input may yet be put back as it was.
        else:
            journal.delete()
        return True

    def _work(self) -> None:
        with closing(self._job.work(self._new_tasks())) as results:
            for task in results:
                self._waiting.popleft()
                self._has_new_results = True
                self._finish(task, self._journal.append(self._job.record_of(task)), is_new=True)
                while self._waiting and (place := self._waiting[0]) is not None:
                    self._waiting.popleft()
                    self._finish(self._task_at(place), place)

    def _new_tasks(self) -> Iterator[Task]:
        """The others are finished on the way."""
        tasks, last_known = self._job.tasks(), ""
        for count, task in enumerate(tasks, 1):
            if not self._is_ready(task):
                tasks = chain([task], filterfalse(self._is_ready, tasks))
                break
            last_known = self._job.name_of(task, count) or last_known
        if self._used:
            self._listener.warn(f"resuming after {last_known}")
        for task in tasks:
            self._waiting.append(None)
            yield task

    def _is_ready(self, task: Task) -> bool:
        """Finishes it if it needs no work, or if an earlier run did that."""
        job, key, place = self._job, self._job.key_of(task), None
        if key is not None:
            if (place := self._earlier.get(key)) is None:
                return False
            self._used.add(place)
            task = job.with_result_of(task, earlier := self._task_at(place))
        if place is None or job.record_of(task) != job.record_of(earlier):
            place = self._journal.append(job.record_of(task))
        if self._waiting:
            self._waiting.append(place)
        else:
            self._finish(task, place)
        return True

    def _finish(self, task: Task, place: int, is_new: bool = False) -> None:
        self._finished.append(place)
        self._listener.finished(task, is_new)

    def _task_at(self, place: int) -> Task:
        return self._job.task_of(self._journal.record_at(place))
