"""Reads what the player of `coachwhip play` types or pipes, while their clock runs."""

import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console

from coachwhip.play.time_control import clock_face

MAX_INPUT_LENGTH = 1000
TICK_SECONDS = 0.2
SAVE_CURSOR, RESTORE_CURSOR = "\x1b7", "\x1b8"


class _OutOfTimeError(Exception):
    pass


class Prompt:
    def __init__(self, console: Console) -> None:
        self.is_typed = sys.stdin.isatty()
        self._console = console
        if self.is_typed:
            with suppress(ImportError):
                import readline  # noqa: F401 - With it, `input` has history and line editing.
        elif isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")

    def read(self, prompt: str) -> str | None:
        """None at the end of the input. A pipe is shown no prompt."""
        if not self.is_typed:
            return line.strip() if (line := sys.stdin.readline(MAX_INPUT_LENGTH)) else None
        try:
            return (self._console.input if self._console.stderr else input)(prompt).strip()
        except (EOFError, KeyboardInterrupt) as cause:
            self._console.print()
            if isinstance(cause, EOFError):
                return None
            raise

    def read_in_time(self, prompt: str, seconds_left: Callable[[], float]) -> str | None:
        """With the clock counting down in the prompt. Gives an empty line when it runs out."""
        console, shown = self._console, clock_face(seconds_left())
        width = len(shown)
        can_redraw = self.is_typed and console.is_terminal and not console.is_dumb_terminal

        def tick() -> None:
            nonlocal shown
            seconds = seconds_left()
            if can_redraw and shown != (shown := clock_face(seconds)):
                console.file.write(f"{SAVE_CURSOR}\r[{shown:>{width}}]{RESTORE_CURSOR}")
                console.file.flush()
            if not seconds:
                raise _OutOfTimeError

        try:
            with _ticking(tick):
                return self.read(f"[{shown}] {prompt}")
        except _OutOfTimeError:
            console.print()
            return ""


@contextmanager
def _ticking(tick: Callable[[], None]) -> Iterator[None]:
    """By a signal, as nothing else interrupts `input`. Windows has none, so there are no ticks."""
    if sys.platform == "win32":
        yield
        return

    def on_alarm(*_: object) -> None:
        tick()
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)

    usual = signal.signal(signal.SIGALRM, on_alarm)
    signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)  # A last tick must not set the timer again.
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
