"""Finished work, kept on disk so that a run that is stopped or killed can go on.

A journal is JSON, a value to a line: a heading, with the format's version and the run's settings,
and then the records. A line that a kill cut short is passed over.
"""

import glob
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from coachwhip.errors import FileError
from coachwhip.files.drafts import replacing
from coachwhip.files.locks import sole_writer_of

Upgrade = Callable[[Any], Any]
"""Turns an older version's heading into today's."""


class Journal:
    """The journal at `path`, for runs whose heading is `heading`. One run at a time has it.

    If `path` holds work under another heading, that is left for its own command to resume, and
    this run keeps its records beside it.
    """

    def __init__(self, path: Path, heading: object, upgrade: Upgrade = lambda found: found) -> None:
        wanted = json.dumps(heading, sort_keys=True)
        with ExitStack() as files:
            try:
                files.enter_context(sole_writer_of(path, wait=False))
            except BlockingIOError:
                busy = f"another run is writing the same output, and keeps its work in {path}"
                raise FileError(busy) from None
            found = [path, *path.parent.glob(f"{glob.escape(path.name)}.{'[0-9a-f]' * 8}")]
            ours = (each for each in found if upgrade(_heading_of(each)) == json.loads(wanted))
            is_taken = path.exists() and path.stat().st_size
            spare = path.with_name(f"{path.name}.{zlib.crc32(wanted.encode()):08x}")
            self.path = next(ours, spare if is_taken else path)
            self.other_work = path if is_taken and self.path != path else None
            """The journal of an unfinished run with another heading, if there is one."""
            if _heading_of(self.path) is None:
                self.path.write_bytes(_line_of(heading))
            self._file = files.enter_context(self.path.open("a+b"))
            self._file.seek(-1, os.SEEK_END)
            if self._file.read(1) != b"\n":
                self._file.write(b"\n")
            self._files = files.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._files.close()

    def __iter__(self) -> Iterator[Any]:
        """The records, read from the disk one at a time."""
        return (record for _, record in self.entries())

    def entries(self) -> Iterator[tuple[int, Any]]:
        """Each record after its place."""
        self._file.seek(0)
        place = len(self._file.readline())
        for line in iter(self._file.readline, b""):
            with suppress(ValueError):
                yield place, json.loads(line)
            place += len(line)

    def record_at(self, place: int) -> Any:
        self._file.seek(place)
        return json.loads(self._file.readline())

    def append(self, record: object) -> int:
        """Gives the record's place."""
        place = self._file.seek(0, os.SEEK_END)
        self._file.write(_line_of(record))
        self._file.flush()
        return place

    def keep_only(self, places: Iterable[int]) -> None:
        """Drops the other records. It is the last thing that a run does with its journal."""
        with replacing(self.path) as stream:
            stream.writelines(_line_of(self.record_at(place)) for place in [0, *places])
            self._file.close()  # Windows can neither replace nor remove a file that is open.

    def delete(self) -> None:
        """For when the output is written."""
        self._file.close()
        self.path.unlink(missing_ok=True)


def _heading_of(path: Path) -> Any:
    with suppress(OSError, ValueError), path.open("rb") as stream:
        return json.loads(stream.readline())


def _line_of(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def journal_beside(
    output: Path, heading: dict[str, Any], upgrade: Upgrade = lambda found: found
) -> Journal:
    """For a run that writes `output`, and that reads the records of every earlier version.

    What an older heading does not say is taken to be as in `heading`.
    """

    def upgraded(found: Any) -> object:
        if isinstance(found, dict) and found.get("version") in range(heading["version"]):
            return heading | upgrade(found) | {"version": heading["version"]}
        return found

    return Journal(output.with_name(f".{output.name}.progress"), heading, upgraded)
