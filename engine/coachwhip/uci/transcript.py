"""The `Debug Log File`: both sides of the conversation, with times."""

import itertools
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
        self.name = name
        try:
            self.path, self._descriptor = _create(Path(name))
        except OSError as error:
            raise FileError(f"cannot write {name}: {error.strerror or error}") from error

    def record(self, direction: str, lines: Iterable[str]) -> None:
        """Unbuffered, so that the file is whole however the process ends."""
        seconds, milliseconds = divmod(time.time_ns() // 1_000_000, 1000)
        moment = f"{time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(seconds))}.{milliseconds:03}"
        write_all(self._descriptor, "".join(f"{moment} {direction} {line}\n" for line in lines))

    def close(self) -> None:
        os.close(self._descriptor)


def _create(wanted: Path) -> tuple[Path, int]:
    if wanted.exists() and not wanted.is_file():
        raise FileError(f"cannot write {wanted}: it is a folder or a device")
    path, numbers = wanted, itertools.count(2)
    while True:
        try:
            return path, os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
        except FileExistsError:
            path = wanted.with_name(f"{wanted.stem}-{next(numbers)}{wanted.suffix}")
