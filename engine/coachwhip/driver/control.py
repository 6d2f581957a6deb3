"""Steering one search from another thread."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Control:
    """Stops one search, or ends its pondering. Safe from any thread, even before it starts."""

    def __init__(self) -> None:
        self.started_at = time.perf_counter()
        """Time limits count from here, so make the Control when the clock starts."""
        self.ponderhit_at: float | None = None
        self.is_stopped = False
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], None]] = []

    def stop(self) -> None:
        with self._lock:
            self.is_stopped = True
            self._tell()

    def ponderhit(self) -> None:
        with self._lock:
            if self.ponderhit_at is None:
                self.ponderhit_at = time.perf_counter()
            self._tell()

    def _tell(self) -> None:
        for listener in self._listeners:
            listener()

    @contextmanager
    def _telling(self, listener: Callable[[], None]) -> Iterator[None]:
        """For the engine: `listener` is called at once, and on each change during the block."""
        with self._lock:
            self._listeners.append(listener)
        try:
            with self._lock:
                listener()
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)
