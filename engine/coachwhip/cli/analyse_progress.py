"""What `analyse` shows while it works through a file."""

from contextlib import ExitStack
from typing import Self

from coachwhip.cli.progress import progress_bar, warn
from coachwhip.files.resumable_run import Listener, Task


class TerminalListener(Listener[Task]):
    """Shows a run's warnings, and a bar from its start until the end of the `with` block."""

    def __init__(self) -> None:
        self._bar = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._bar.close()

    def warn(self, message: str) -> None:
        warn(message)

    def started(self, total: int) -> None:
        self.total = total
        self._advance = self._bar.enter_context(progress_bar("Analysing", 1))

    def finished(self, task: Task, share: float, is_new: bool) -> None:
        self._advance(share)
