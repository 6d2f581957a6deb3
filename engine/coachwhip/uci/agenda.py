"""The commands that wait their turn, between the thread that listens and the one that works."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from coachwhip.driver.control import Control
from coachwhip.uci.commands import Command, Go, Word, Work

# How long `go mate` goes on looking, once more work is waiting or the input has ended.
MATE_GRACE_SECONDS = 5.0


@dataclass(frozen=True)
class Task:
    command: Command
    control: Control = field(default_factory=Control)
    """Made as the command is read, since that is when the host's clock starts."""
    is_delayed: bool = False
    """Whether it was sent while other work was going on, as scripts do and no clock allows."""

    @property
    def needs_stop(self) -> bool:
        """Whether it would never end by itself."""
        if not isinstance(self.command, Go):
            return False
        limits = self.command.limits
        return limits.is_unbounded or (limits.ponder and self.control.ponderhit_at is None)

    @property
    def needs_mate(self) -> bool:
        """Whether only a mate, which may not exist, would end it."""
        if not isinstance(self.command, Go) or self.command.limits.mate is None:
            return False
        return replace(self.command.limits, mate=None).is_unbounded


class Agenda:
    """Tasks run in the order sent. Only `isready` overtakes, and only work that is going on."""

    def __init__(self, say_ready: Callable[[], None]) -> None:
        self._say_ready = say_ready
        self._changed = threading.Condition()
        self._waiting: deque[Task] = deque()
        self._current: Task | None = None
        self._work: deque[Task] = deque()  # Searches and the like: the current one, then the rest.
        # These spare every step a look through a queue, which may hold thousands.
        self._unstopped: deque[Task] = deque()  # Of the work.
        self._ready_owed = self._ready_said = 0  # Of the `isready` tasks that are waiting.
        self._has_input_ended = False

    def add(self, command: Command) -> None:
        with self._changed:
            if command is not Word.IS_READY or not self._is_working():
                if isinstance(command, Work):
                    self._stop_endless_work()
                task = Task(command, is_delayed=self._has_unstopped_work())
                self._waiting.append(task)
                self._ready_owed += command is Word.IS_READY
                if isinstance(command, Work):
                    self._work.append(task)
                    self._unstopped.append(task)
                self._changed.notify_all()
                return
        self._say_ready()

    def end_input(self) -> None:
        """No `stop` can come now, so nothing may wait for one."""
        with self._changed:
            self._stop_endless_work()
            self._has_input_ended = True
            self._changed.notify_all()

    def stop(self, is_chosen: Callable[[Task], bool] = lambda _task: True) -> None:
        with self._changed:
            for task in filter(is_chosen, self._unstopped):
                task.control.stop()
            self._unstopped = deque(task for task in self._unstopped if not task.control.is_stopped)

    def ponderhit(self) -> None:
        """Only the last search can still be pondering, as a new one stops any that is."""
        with self._changed:
            task = self._work[-1] if self._work else None
            if task and isinstance(task.command, Go) and task.command.limits.ponder:
                task.control.ponderhit()

    def take(self) -> Task:
        """Finishes the current task, and waits for the next."""
        with self._changed:
            task = self._current = self._next_task()
            overtaking = self._ready_owed if self._is_working() else 0
            self._ready_owed -= overtaking
            self._ready_said += overtaking
        for _ in range(overtaking):
            self._say_ready()
        if task.is_delayed:
            task.control.started_at = time.perf_counter()
        if task.needs_mate:
            threading.Thread(target=self._limit_mate_search, args=(task,), daemon=True).start()
        return task

    def end_work(self) -> None:
        """Call before the last line of the answer: a host that has read it takes us to be idle."""
        with self._changed:
            if self._work and self._work[0] is self._current:
                self._work.popleft()
                if self._unstopped and self._unstopped[0] is self._current:
                    self._unstopped.popleft()
                self._changed.notify_all()

    def wait_until_all_work_is_stopped(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._has_unstopped_work())

    def wait_until_empty(self, seconds: float | None = None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._current and not self._waiting, seconds)

    def _limit_mate_search(self, task: Task) -> None:
        """Stopping it at once would rob a script of a mate that takes a moment to find."""

        def is_over() -> bool:
            return self._current is not task

        with self._changed:
            self._changed.wait_for(
                lambda: is_over() or self._has_input_ended or len(self._work) > 1
            )
            self._changed.wait_for(is_over, MATE_GRACE_SECONDS)
        task.control.stop()

    def _is_working(self) -> bool:
        """A stopped search is as good as over, so `stop` then `isready` waits for its move."""
        first = self._work[0] if self._work else None
        return first is not None and first is self._current and not first.control.is_stopped

    def _has_unstopped_work(self) -> bool:
        return any(not task.control.is_stopped for task in self._unstopped)

    def _stop_endless_work(self) -> None:
        """Only the last can be endless, since each was stopped when the next came."""
        if self._unstopped and self._unstopped[-1].needs_stop:
            self._unstopped.pop().control.stop()

    def _next_task(self) -> Task:
        self._current = None
        while True:
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting)
            task = self._waiting.popleft()
            if task.command is Word.IS_READY and self._ready_said:
                self._ready_said -= 1
            else:
                self._ready_owed -= task.command is Word.IS_READY
                return task
