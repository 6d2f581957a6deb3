"""Engines that are lent out, so that no question waits for another's search."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from queue import Empty, LifoQueue
from typing import Any

from coachwhip.engine import Engine


class EnginePool:
    """The last one returned is lent first, since its table knows the position before."""

    def __init__(self, settings: Mapping[str, Any], warn: Callable[[str], None]) -> None:
        self._settings, self._warn = settings, warn
        self._idle: LifoQueue[Engine] = LifoQueue()

    @contextmanager
    def borrowed(self) -> Iterator[Engine]:
        try:
            engine = self._idle.get_nowait()
        except Empty:
            engine = Engine(on_notice=self._warn, **self._settings)
        try:
            yield engine
        finally:
            self._idle.put(engine)
