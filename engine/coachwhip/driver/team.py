"""The search threads and their memory. They share only the table (Lazy SMP), and outlive a move."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from coachwhip.driver.program import ENGINE
from coachwhip.errors import SettingError
from coachwhip.evaluation.network_file import load_network
from coachwhip.native.layout import size_of
from coachwhip.native.memory import allocate, available_memory, reserve, span_of
from coachwhip.search.root import reset_worker
from coachwhip.search.state import Shared, Worker
from coachwhip.search.table import Bucket, clear_buckets

MEGABYTE = 1 << 20
# The search recurses with a few kB a ply; some systems give a thread only 128 kB.
STACK_BYTES = 16 * MEGABYTE
# `threading.stack_size` is one setting for the whole process.
_starting_thread = threading.Lock()


class Member:
    """A thread, with its worker."""

    def __init__(self) -> None:
        self.worker = allocate(Worker)
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._outcomes: SimpleQueue[BaseException | None] = SimpleQueue()
        self.is_busy = False
        with _starting_thread:
            usual = threading.stack_size(STACK_BYTES)
            try:
                queues = self._jobs, self._outcomes
                threading.Thread(target=self._serve, args=queues, daemon=True).start()
            finally:
                threading.stack_size(usual)

    @staticmethod
    def _serve(
        jobs: SimpleQueue[Callable[[], object] | None], outcomes: SimpleQueue[BaseException | None]
    ) -> None:
        """Holds no reference to the member, so that dropping the member ends the thread."""
        while job := jobs.get():
            try:
                job()
                outcomes.put(None)
            except BaseException as error:
                outcomes.put(error)
            del job

    def __del__(self) -> None:
        if hasattr(self, "_jobs"):
            self._jobs.put(None)

    def start(self, job: Callable[[], object]) -> None:
        self.is_busy = True
        self._jobs.put(job)

    def finish(self) -> BaseException | None:
        if not self.is_busy:
            return None
        outcome = self._outcomes.get()
        self.is_busy = False
        return outcome


class Team:
    def __init__(self) -> None:
        self.shared = Shared()
        self.members: list[Member] = []
        self._table = memoryview(b"")

    def finish(self) -> None:
        """Wait for every thread, and raise what any of them raised."""
        for error in [member.finish() for member in self.members]:
            if error:
                raise error

    def use_network(self, path: Path) -> None:
        self.shared.network = load_network(path)
        self.forget()

    def resize(self, threads: int) -> None:
        extra = max(threads - len(self.members), 0)
        _check_memory(extra * size_of(Worker), f"{threads} threads")
        try:
            newcomers = [Member() for _ in range(extra)]
        except (OSError, RuntimeError) as error:
            raise SettingError(f"the system refused {threads} threads: {error}") from error
        for member in newcomers:
            ENGINE[reset_worker](member.worker, self.shared)
        self.members = (self.members + newcomers)[:threads]

    def resize_table(self, megabytes: int) -> None:
        _check_memory(megabytes * MEGABYTE - len(self._table), f"a hash of {megabytes} MB")
        try:
            self._table = reserve(megabytes * MEGABYTE)
        except (OSError, OverflowError) as error:
            raise SettingError(
                f"there is not enough memory for a hash of {megabytes} MB"
            ) from error
        # The old table goes here, before the new one's pages are touched.
        self.shared.table.buckets = span_of(self._table)
        self.forget()

    def forget(self) -> None:
        """Clear the table and the histories, each thread doing a share."""
        self.finish()
        bucket_bytes = size_of(Bucket)
        share = -(-len(self._table) // bucket_bytes // max(len(self.members), 1)) * bucket_bytes
        for index, member in enumerate(self.members):
            buckets = self._table[index * share : (index + 1) * share]
            member.start(partial(_forget, member.worker, self.shared, buckets))
        self.shared.table.age = 0
        self.finish()


def _forget(worker: Worker, shared: Shared, buckets: memoryview) -> None:
    ENGINE[clear_buckets](span_of(buckets))
    ENGINE[reset_worker](worker, shared)


def _check_memory(extra_bytes: int, purpose: str) -> None:
    """Linux grants more than it has, and kills the process that then touches it."""
    if (available := available_memory()) is not None and extra_bytes > available:
        free = available // MEGABYTE
        raise SettingError(f"there is not enough memory for {purpose}: {free} MB is free")
