"""Threads for kernels, which their caller may stop waiting for at any moment.

Ctrl-C can strike between any two lines. The standard futures and events hold locks in Python code,
where an interrupt can leave them held, and `Thread.start` waits on such an event. So only bare
threads and `SimpleQueue` are used, and no wait depends on an earlier one having ended.
"""

import _thread
import os
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

# The search recurses with a few kB a ply; some systems give a thread only 128 kB.
STACK_BYTES = 16 << 20
# A signal does not end a wait on Windows, nor anywhere if another thread receives it.
LONGEST_SLEEP = 0.1
# On Windows a wait on a queue times out only as the system's timer ticks, every 15.6 ms.
# `time.sleep` has a finer timer.
TIMER_TICK, NAP = 0.017, 0.001

# `threading.stack_size` is one setting for the whole process.
_starting = threading.Lock()


def _forget_lock() -> None:
    global _starting
    _starting = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_lock)


def next_in(queue: SimpleQueue[T]) -> T:
    while True:
        with suppress(Empty):
            return queue.get(timeout=LONGEST_SLEEP)


def next_within(queue: SimpleQueue[T], seconds: float) -> T | None:
    """None once that time has passed, to within a millisecond on any system."""
    deadline = time.perf_counter() + seconds
    while True:
        left = deadline - time.perf_counter()
        with suppress(Empty):
            return queue.get(block=left > TIMER_TICK, timeout=max(left - TIMER_TICK, 0))
        if (left := deadline - time.perf_counter()) <= 0:
            return None
        time.sleep(min(left, NAP))


@dataclass
class _Ledger:
    started: int = 0
    finished: int = 0
    errors: list[BaseException] = field(default_factory=list)


class Runner:
    """A thread that does jobs in order. It ends when this is dropped, and never delays an exit."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Any] = SimpleQueue()
        self._ledger = _Ledger()
        # Unlike `__del__`, this runs no Python code, in which an interrupt would be lost.
        farewell = weakref.ref(self, self._jobs.put)
        arguments = self._jobs, self._ledger, farewell
        with _starting:
            usual = threading.stack_size(STACK_BYTES)
            try:
                _thread.start_new_thread(_serve, arguments)
            finally:
                threading.stack_size(usual)
        self._catch_up()  # Python 3.11 can crash if it exits while a thread is starting.

    def start(self, job: Callable[[], object]) -> None:
        self._ledger.started += 1
        self._jobs.put((self._ledger.started, job))

    def finish(self) -> BaseException | None:
        """Wait for every job. Returns an error that one of them raised."""
        ledger = self._ledger
        if ledger.finished != ledger.started:
            self._catch_up()
        return ledger.errors.pop() if ledger.errors else None

    def _catch_up(self) -> None:
        done: SimpleQueue[None] = SimpleQueue()
        self.start(lambda: done.put(None))
        next_in(done)


def _serve(jobs: SimpleQueue[Any], ledger: _Ledger, farewell: object) -> None:
    while (entry := jobs.get()) is not farewell:
        try:
            entry[1]()
        except BaseException as error:
            ledger.errors.append(error)
        ledger.finished = entry[0]
        del entry  # It may hold the runner's owner.
