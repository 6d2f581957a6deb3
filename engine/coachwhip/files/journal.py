"""Finished work, kept on disk so that a run that is stopped or killed can go on.

A journal is JSON, a value to a line: a heading, with the format's version and the run's settings,
and then the records. A line that a kill cut short is passed over.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeVar

from coachwhip.errors import FileError
from coachwhip.files.outputs import head_of, lock

Task = TypeVar("Task")


class Journal:
    """The journal at `path`, for runs whose heading is `heading`. One run at a time has it.

    If `path` holds work under another heading, that is left for its own command to resume, and
    this run keeps its records beside it. `upgrade` turns an older version's heading into today's.
    """

    def __init__(
        self, path: Path, heading: object, upgrade: Callable[[Any], object] = lambda found: found
    ) -> None:
        wanted = json.dumps(heading, sort_keys=True)
        self.path = path.with_name(f"{path.name}.{zlib.crc32(wanted.encode()):08x}")
        self.other_work: Path | None = None
        """The journal of an unfinished run with another heading, if there is one."""
        self._files = ExitStack()
        with self._files:
            self._file = self._open(path)
            is_new = not path.stat().st_size
            if not is_new and upgrade(next(self._values(), None)) != json.loads(wanted):
                self.other_work = path
            elif is_new and self.path.exists():  # The run that had `path` has finished.
                self._files.close()
                path.unlink()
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
        values = self._values()
        next(values)
        return values

    def append(self, record: object) -> None:
        self._file.write(json.dumps(record).encode() + b"\n")
        self._file.flush()

    def skip_finished(
        self, tasks: Iterable[Task], is_record_of: Callable[[Any, Task], bool]
    ) -> Iterator[Task]:
        """The tasks from the first that is new or has changed. Later records are forgotten."""
        records, rest = iter(self), iter(tasks)
        end = self._file.tell()
        for task in rest:
            if (record := next(records, None)) is None or not is_record_of(record, task):
                rest = chain([task], rest)
                break
            end = self._file.tell()
        self._file.truncate(end)
        return rest

    def delete(self) -> None:
        """For when the output is written."""
        self._files.close()
        self.path.unlink(missing_ok=True)

    def _open(self, path: Path) -> BinaryIO:
        try:
            file = self._files.enter_context(path.open("a+b"))
        except OSError as error:
            raise FileError(f"cannot write {path}: {error.strerror or error}") from error
        if not lock(file):
            raise FileError(f"another run is writing the same output, and keeps its work in {path}")
        return file

    def _start(self, heading: object) -> None:
        if next(self._values(), None) is None:
            self._file.truncate(0)
            self.append(heading)
        self._file.seek(-1, os.SEEK_END)
        if self._file.read(1) != b"\n":
            self._file.write(b"\n")

    def _values(self) -> Iterator[Any]:
        self._file.seek(0)
        for line in iter(self._file.readline, b""):
            with suppress(ValueError):
                yield json.loads(line)


def journal_beside(
    output: Path,
    inputs: list[str],
    heading: Mapping[str, object],
    upgrade: Callable[[Any], object] = lambda found: found,
) -> Journal:
    """For a run that writes `output`. One with other `inputs`, from `input_name`, has its own."""

    def upgraded(found: Any) -> object:
        found = upgrade(found)  # An older heading names no inputs.
        return {"inputs": inputs} | found if isinstance(found, dict) else found

    path = output.with_name(f".{output.name}.progress")
    return Journal(path, {"inputs": inputs, **heading}, upgraded)


def input_name(source: Path, file: Path, output: Path) -> str:
    """It lasts when the output's folder is moved. A pipe is known by `file`, its copy."""
    if file != source:
        return f"pipe {zlib.crc32(head_of(file)):08x}"
    return str(source.resolve()).removeprefix(str(output.resolve().parent))
