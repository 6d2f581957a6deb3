"""What `analyse` shows while it works through a file."""

from contextlib import ExitStack

from coachwhip.cli.progress import progress_bar, warn
from coachwhip.files.resumable_run import Listener, Task


class TerminalListener(Listener[Task], ExitStack):
    """Shows a run's warnings, and a bar from its start until the end of the `with` block."""

    def warn(self, message: str) -> None:
        warn(message)

    def started(self, total: int) -> None:
        self.total = total
        self.advance = self.enter_context(progress_bar("Analysing", total))
