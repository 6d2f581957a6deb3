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
        self._listener: Callable[[], None] = lambda: None

    def stop(self) -> None:
        with self._lock:
            self.is_stopped = True
            self._listener()

    def ponderhit(self) -> None:
        with self._lock:
            if self.ponderhit_at is None:
                self.ponderhit_at = time.perf_counter()
            self._listener()

    @contextmanager
    def _telling(self, listener: Callable[[], None]) -> Iterator[None]:
        """For the engine: `listener` is called at once, and on each change during the block."""
        with self._lock:
            self._listener = listener
            listener()
        try:
            yield
        finally:
            with self._lock:
                self._listener = lambda: None
