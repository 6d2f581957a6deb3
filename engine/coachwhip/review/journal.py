"""The games finished so far, on disk, so that a run that is stopped or killed can go on.

It is JSON, a value to a line: the version and the settings, then each passage with its findings.
A line that a kill cut short is dropped. The file is deleted once the output is written.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import chess

from coachwhip.driver.reports import Score
from coachwhip.errors import FileError
from coachwhip.review.judging import Finding
from coachwhip.review.reviewing import Review, read_passage

FORMAT_VERSION = 1
# Windows locks a range of bytes against reading too, so the lock is on one far past the end.
LOCKED_BYTE = 2**31 - 2


class Journal:
    def __init__(self, output: Path, settings: str) -> None:
        self.path = output.with_name(f".{output.name}.progress")
        try:
            self._file = self.path.open("a+b")
        except OSError as error:
            raise FileError(f"cannot write {output}: {error.strerror or error}") from error
        if not _lock(self._file):
            self._file.close()
            raise FileError(f"another analysis is writing {output}")
        self._file.seek(0)
        found = self._next_record()
        heading = {"version": FORMAT_VERSION, "settings": settings}
        self.was_discarded = bool(found) and not heading.items() <= found.items()
        """Whether it held work done with other settings."""
        self.owns_output: bool = found.get("owns_output") or not output.exists()
        """If not, the output is from a finished run, and only a finished run may replace it."""
        if self.was_discarded or not found:
            self._file.truncate(0)
            self._write({**heading, "owns_output": self.owns_output})

    def skip_finished(self, reviews: Iterable[Review]) -> tuple[int, int, Iterator[Review]]:
        """How many games and characters are done, and the rest from the first that has changed."""
        games, length, rest = 0, 0, iter(reviews)
        end = self._file.tell()
        for review in rest:
            if self._next_record().get("text") != review.text:
                rest = chain([review], rest)
                break
            games, length, end = (
                max(games, review.number),
                length + len(review.text),
                self._file.tell(),
            )
        self._file.truncate(end)
        return games, length, rest

    def add(self, review: Review) -> None:
        findings = [
            [each.score.centipawns, each.score.mate, each.chances, each.depth, *map(str, each.line)]
            for each in review.findings
        ]
        self._write({"text": review.text, "number": review.number, "findings": findings})

    def __iter__(self) -> Iterator[Review]:
        self._file.seek(0)
        self._file.readline()
        while record := self._next_record():
            findings = [
                Finding(
                    Score(centipawns, mate), chances, depth, tuple(map(chess.Move.from_uci, line))
                )
                for centipawns, mate, chances, depth, *line in record["findings"]
            ]
            yield replace(read_passage(record["text"], record["number"]), findings=findings)

    def close(self) -> None:
        self._file.close()

    def delete(self) -> None:
        self.close()
        self.path.unlink(missing_ok=True)

    def _next_record(self) -> dict[str, Any]:
        line = self._file.readline()
        try:
            record = json.loads(line)
        except ValueError:
            return {}
        return record if isinstance(record, dict) and line.endswith(b"\n") else {}

    def _write(self, record: dict[str, Any]) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(json.dumps(record).encode() + b"\n")
        self._file.flush()


def _lock(file: BinaryIO) -> bool:
    """False if another process has it. The system lets go of it however this process ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(LOCKED_BYTE)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:  # Some network drives have no locks.
        pass
    return True
