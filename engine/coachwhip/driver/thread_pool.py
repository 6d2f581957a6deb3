"""The search threads and their memory. They search one root (Lazy SMP), and outlive a move."""

from functools import partial

from coachwhip.driver.program import ENGINE
from coachwhip.driver.threads import Runner
from coachwhip.errors import SettingError
from coachwhip.evaluation.network import Network
from coachwhip.native.layout import size_of
from coachwhip.native.memory import allocate, available_memory, reserve, span_of
from coachwhip.search.root import reset_worker
from coachwhip.search.state import Corrections, Shared, Worker
from coachwhip.search.transposition_table import Bucket, clear_buckets

MEGABYTE = 1 << 20


class SearchThread(Runner):
    """A thread, with its worker."""

    def __init__(self) -> None:
        self.worker = allocate(Worker)
        super().__init__()


class ThreadPool:
    def __init__(self, network: Network, threads: int, hash_mb: int) -> None:
        self.network = network
        self.shared = allocate(Shared)
        self.shared.network = network
        self.threads: list[SearchThread] = []
        self._table = memoryview(b"")
        self.resize(threads)
        self.resize_table(hash_mb)

    def finish(self) -> None:
        """Wait for every thread, and raise what any of them raised."""
        for error in [thread.finish() for thread in self.threads]:
            if error:
                raise error

    def halt(self) -> None:
        self.shared.stop = 1
        self.finish()

    def use_network(self, network: Network) -> None:
        self.network = self.shared.network = network
        self.forget()

    def resize(self, threads: int) -> None:
        extra = max(threads - len(self.threads), 0)
        check_memory(extra * size_of(Worker), f"{threads} threads")
        try:
            newcomers = [SearchThread() for _ in range(extra)]
        except (OSError, RuntimeError) as error:
            raise SettingError(f"the system refused {threads} threads: {error}") from error
        for thread in newcomers:
            ENGINE[reset_worker](thread.worker)
        self.threads = (self.threads + newcomers)[:threads]

    def resize_table(self, megabytes: int) -> None:
        """The system supplies its pages as they are touched, which `forget` does for all."""
        check_memory(megabytes * MEGABYTE - len(self._table), f"a hash of {megabytes} MB")
        try:
            table = reserve(megabytes * MEGABYTE)
        except (OSError, OverflowError) as error:
            raise SettingError(
                f"there is not enough memory for a hash of {megabytes} MB"
            ) from error
        self.shared.table.buckets, self._table = span_of(table), table

    def forget(self) -> None:
        """Clear the table, the corrections and the histories, each thread doing a share."""
        self.finish()
        bucket_bytes = size_of(Bucket)
        share = -(-len(self._table) // bucket_bytes // len(self.threads)) * bucket_bytes
        for index, thread in enumerate(self.threads):
            buckets = self._table[index * share : (index + 1) * share]
            thread.start(partial(_forget, thread.worker, buckets))
        self.shared.table.age, self.shared.corrections = 0, Corrections()
        self.finish()


def _forget(worker: Worker, buckets: memoryview) -> None:
    ENGINE[clear_buckets](span_of(buckets))
    ENGINE[reset_worker](worker)


def check_memory(extra_bytes: int, purpose: str) -> None:
    """Linux grants more than it has, and kills the process that then touches it."""
    if (available := available_memory()) is not None and extra_bytes > available:
        free = available // MEGABYTE
        raise SettingError(f"there is not enough memory for {purpose}: {free} MB is free")
