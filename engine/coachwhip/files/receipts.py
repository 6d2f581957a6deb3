"""Proof of what a command wrote, kept in `.NAME.receipt` beside the file so that it moves with it.

Each line is JSON: the format's version, the SHA-256 of what was written, and hashes of the command
with its inputs' paths. Lines are only ever added.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

FORMAT_VERSION = 1

Input = Path | str
"""A file or folder; or the checksum of what came through a pipe, which has no path."""


def checksum_of(path: Path) -> str | None:
    """None if there is nothing in it to lose."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() if stream.peek(1) else None
    except FileNotFoundError:
        return None


def receipts_path(file: Path) -> Path:
    return file.with_name(f".{file.name}.receipt")


def is_as_written(path: Path) -> bool:
    """By any command, from any inputs."""
    checksum = checksum_of(path)
    return any(written == checksum for written, _ in _entries_of(path.resolve()))


class Receipt:
    """Of `file`, as written by one command from one set of inputs."""

    def __init__(self, file: Path, command: str, inputs: Sequence[Input]) -> None:
        self._file = file
        # A pipe that was not copied may hold anything, so no two runs on it are the same.
        is_known = all(isinstance(each, str) or each.is_file() or each.is_dir() for each in inputs)
        namings = zip(*(_names_of(each, file.parent) for each in inputs), strict=True)
        origins = [json.dumps([command, *sorted(names)]) for names in namings] or [command]
        hashes = {hashlib.sha256(origin.encode()).hexdigest() for origin in origins}
        self._origins = hashes if is_known else set()

    def doubt_about(self, checksum: str) -> str | None:
        """Why a file with this checksum is not proved to be ours. None if it is."""
        entries = _entries_of(self._file)
        if not entries:
            return "has no receipt to show that this command wrote it"
        origins = [origins for written, origins in entries if written == checksum]
        if not origins:
            return "has been changed since it was written"
        if not any(map(self._origins.intersection, origins)):
            return "was written by another command, or from other inputs"
        return None

    def add(self, checksum: str | None) -> None:
        if checksum and self.doubt_about(checksum):
            entry = {
                "version": FORMAT_VERSION,
                "sha256": checksum,
                "origins": sorted(self._origins),
            }
            with receipts_path(self._file).open("ab") as stream:
                stream.write(b"\n" + json.dumps(entry).encode())  # A kill may have cut the last.


def _entries_of(file: Path) -> list[tuple[str, list[str]]]:
    path, entries = receipts_path(file), []
    for line in path.read_bytes().splitlines() if path.is_file() else ():
        with suppress(ValueError):
            match json.loads(line):
                case {"version": 1, "sha256": str(checksum), "origins": list(origins)}:
                    entries.append((checksum, list(map(str, origins))))
    return entries


def _names_of(source: Input, folder: Path) -> tuple[str, str]:
    """One name lasts when the output's folder moves alone, and one when the input moves with it."""
    if isinstance(source, str):
        return source, source
    path = source.resolve()
    alone = path.relative_to(folder) if path.is_relative_to(folder) else path
    together = Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else path
    return alone.as_posix(), together.as_posix()
