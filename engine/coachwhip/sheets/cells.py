"""Cuts the lines of a table into cells, in bounded memory."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from coachwhip.errors import FileError

MAX_ROW_LENGTH = 500_000
MAX_COLUMNS = 16_384  # As in Excel.


def rows_of(
    lines: Iterable[str], delimiter: str | None, path: Path
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. With no delimiter, a line is one cell."""
    source = _Lines(lines, path)
    while source.start_row():
        try:
            cells = _cells(source, delimiter)
        except csv.Error as error:
            limit = f"a cell of over {csv.field_size_limit():,} characters"
            place = f"line {source.number} of {path}"
            raise FileError(f"{place} has a stray quote, or {limit}") from error
        if len(cells) > MAX_COLUMNS:
            raise FileError(f"line {source.number} of {path} has over {MAX_COLUMNS:,} columns")
        yield source.number, cells


def checked_line(line: str, number: int, path: Path, earlier_length: int = 0) -> str:
    if earlier_length + len(line) > MAX_ROW_LENGTH:
        raise FileError(f"line {number} of {path} has a row of over {MAX_ROW_LENGTH:,} characters")
    return line


class _Lines:
    """Gives `csv` the lines of one row, and can take them back to be read in another way."""

    def __init__(self, lines: Iterable[str], path: Path) -> None:
        self.number = 1
        """Of the row's first line."""
        self._lines, self._path = iter(lines), path
        self._ahead: deque[str] = deque()
        self._taken: list[str] = []
        self._length = 0

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = self._ahead.popleft() if self._ahead else next(self._lines)
        self._taken.append(checked_line(line, self.number, self._path, self._length))
        self._length += len(line)
        return line

    def start_row(self) -> bool:
        """False at the end of the file."""
        self.number += len(self._taken)
        self._taken, self._length = [], 0
        has_row = next(self, None) is not None
        self.rewind()
        return has_row

    def rewind(self) -> None:
        self._ahead.extendleft(reversed(self._taken))
        self._taken, self._length = [], 0


def _cells(source: _Lines, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return [next(source).strip()]
    try:
        return next(csv.reader(source, delimiter=delimiter, strict=True))
    except csv.Error:
        if delimiter != "\t":
            raise
    # Spreadsheets quote cells between tabs as in CSV, but to other programs a quote is a letter.
    source.rewind()
    return next(csv.reader(source, delimiter=delimiter, quoting=csv.QUOTE_NONE))
