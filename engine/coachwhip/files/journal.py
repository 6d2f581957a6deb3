"""Finished work, kept on disk so that a run that is stopped or killed can go on.

A journal is JSON, a value to a line: a heading, with the format's version and the run's settings,
and then the records. A line that a kill cut short is passed over.
"""

import glob
import json
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO, Self

from coachwhip.errors import FileError
from coachwhip.files.drafts import replacing
from coachwhip.files.locks import open_locked, remove_locked


class Journal:
    """The journal at `path`, for runs whose heading is `heading`. One run at a time has it.

    If `path` holds work under another heading, that is left for its own command to resume, and
    this run keeps its records beside it. `upgrade` turns an older version's heading into today's.
    """

    def __init__(
        self, path: Path, heading: object, upgrade: Callable[[Any], object] = lambda found: found
    ) -> None:
        wanted = json.dumps(heading, sort_keys=True)
        beside = path.parent.glob(glob.escape(path.name) + "." + "[0-9a-f]" * 8)
        self.path = next(
            (each for each in beside if upgrade(_heading_of(each)) == json.loads(wanted)),
            path.with_name(f"{path.name}.{zlib.crc32(wanted.encode()):08x}"),
        )
        self.other_work: Path | None = None
        """The journal of an unfinished run with another heading, if there is one."""
        self._files = ExitStack()
        with self._files:
            self._file = self._open(path)
            is_new = not path.stat().st_size
            if not is_new and upgrade(self._heading()) != json.loads(wanted):
                self.other_work = path
            elif is_new and self.path.exists():  # The run that had `path` has finished.
                remove_locked(self._file)
            else:
                self.path = path
            if self.path != path:
                self._file = self._open(self.path)
            self._start(heading)
            self._files = self._files.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._files.close()

    def __iter__(self) -> Iterator[Any]:
        """The records, read from the disk one at a time."""
        return (record for _, record in self.entries())

    def entries(self) -> Iterator[tuple[int, Any]]:
        """Each record after its place."""
        values = self._values()
        next(values)
        return values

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
        """Drops the other records, and closes the journal."""
        with replacing(self.path) as stream:
            stream.write(_line_of(self._heading()))
            stream.writelines(_line_of(self.record_at(place)) for place in places)
            if sys.platform == "win32":  # It cannot replace a file that is open.
                self._file.close()
        self._files.close()

    def delete(self) -> None:
        """For when the output is written."""
        remove_locked(self._file)
        self._files.close()

    def _open(self, path: Path) -> BinaryIO:
        try:
            return self._files.enter_context(open_locked(path))
        except BlockingIOError:
            busy = f"another run is writing the same output, and keeps its work in {path}"
            raise FileError(busy) from None
        except OSError as error:
            raise FileError(f"cannot write {path}: {error.strerror or error}") from error

    def _start(self, heading: object) -> None:
        if self._heading() is None:
            self._file.truncate(0)
            self.append(heading)
        self._file.seek(-1, os.SEEK_END)
        if self._file.read(1) != b"\n":
            self._file.write(b"\n")

    def _heading(self) -> Any:
        return next((value for _, value in self._values()), None)

    def _values(self) -> Iterator[tuple[int, Any]]:
        place = self._file.seek(0)
        for line in iter(self._file.readline, b""):
            with suppress(ValueError):
                yield place, json.loads(line)
            place += len(line)


def _heading_of(path: Path) -> Any:
    with suppress(OSError, ValueError), path.open("rb") as stream:
        return json.loads(stream.readline())


def _line_of(value: object) -> bytes:
    return json.dumps(value).encode() + b"\n"


def journal_beside(
    output: Path,
    inputs: list[str],
    heading: Mapping[str, object],
    upgrade: Callable[[Any], object] = lambda found: found,
) -> Journal:
    """For a run that writes `output`. One with other `inputs`, which are names, has its own."""

    def upgraded(found: Any) -> object:
        found = upgrade(found)  # An older heading names no inputs.
        return {"inputs": inputs} | found if isinstance(found, dict) else found

    path = output.with_name(f".{output.name}.progress")
    return Journal(path, {"inputs": inputs, **heading}, upgraded)
