"""The `Debug Log File`: both sides of the conversation, with times."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from coachwhip.errors import FileError
from coachwhip.uci.pipes import write_all

HEARD, SAID = ">>", "<<"


class Transcript:
    """Always a new file, so that engines given one name keep apart: `log.txt`, `log-2.txt` ..."""

    def __init__(self, name: str) -> None:
        from coachwhip.files.drafts import claim_name  # Here, because `uciok` does without it.

        self.name, wanted = name, Path(name)
        try:
            if wanted.exists() and not wanted.is_file():
                raise FileError(f"cannot write {wanted}: it is a folder or a device")
            self.path = claim_name(wanted.parent, wanted.stem, wanted.suffix)
            self._descriptor = os.open(self.path, os.O_WRONLY)
        except OSError as error:
            raise FileError(f"cannot write {name}: {error.strerror or error}") from error

    def record(self, direction: str, lines: Iterable[str]) -> None:
        """Unbuffered, so that the file is whole however the process ends."""
        seconds, milliseconds = divmod(time.time_ns() // 1_000_000, 1000)
        moment = f"{time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(seconds))}.{milliseconds:03}"
        write_all(self._descriptor, "".join(f"{moment} {direction} {line}\n" for line in lines))

    def close(self) -> None:
        os.close(self._descriptor)
