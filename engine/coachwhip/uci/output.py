"""The engine's side of the conversation: whole lines, unbuffered, from any thread."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from coachwhip.uci.pipes import STDOUT, write_all
from coachwhip.uci.transcript import HEARD, SAID, Transcript

LAST_LINE_SECONDS = 0.05
MAX_NOTICE_LENGTH = 1000


class Output:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._transcript: Transcript | None = None
        self._held: list[str] | None = []

    def say(self, *lines: str) -> None:
        with self._lock:
            try:
                write_all(STDOUT, "".join(f"{line}\n" for line in lines))
            except OSError:
                self.end_process()
            self._record(SAID, lines)

    def notice(self, text: str) -> None:
        """An `info string`. Whatever the text holds, it stays one line."""
        words = " ".join(text.split())[:MAX_NOTICE_LENGTH]
        legible = "".join(letter if letter.isprintable() else "?" for letter in words)
        line = f"info string {legible}".rstrip()
        with self._lock:
            if self._held is None:
                self.say(line)
            else:
                self._held.append(line)

    def release_notices(self) -> None:
        """Until this is called they are held, since a host expects `id` to come first."""
        if self._held is not None:
            with self._lock:
                held, self._held = self._held, None
                self.say(*held or ())

    def heard(self, line: str) -> None:
        if self._transcript:
            with self._lock:
                self._record(HEARD, [line])

    def keep_transcript(self, name: str) -> None:
        """An empty name ends it. Raises FileError, and then keeps the one it had."""
        with self._lock:
            previous = self._transcript
            if previous and previous.name == name:
                return
            self._transcript = Transcript(name) if name else None
            if previous:
                with suppress(OSError):
                    previous.close()
            if self._transcript:
                self.notice(f"logging to {self._transcript.path}")

    def end_process(self, status: int = 0) -> NoReturn:
        """Python's own exit would wait for searches, and nothing here needs cleaning up."""
        self._lock.acquire(timeout=LAST_LINE_SECONDS)  # Another thread may be in mid-line.
        os._exit(status)

    def _record(self, direction: str, lines: Sequence[str]) -> None:
        if transcript := self._transcript:
            try:
                transcript.record(direction, lines)
            except OSError as error:
                self.keep_transcript("")
                self.notice(f"no longer logging to {transcript.path}: {error.strerror or error}")
