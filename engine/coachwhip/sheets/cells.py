"""Cuts the lines of a table into cells, in bounded memory."""

import csv
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from coachwhip.errors import FileError

MAX_ROW_LENGTH = 500_000
MAX_COLUMNS = 16_384  # As in Excel.


def rows_of(
    lines: Iterable[str], delimiter: str | None, path: Path
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. With no delimiter, a line is one cell."""
    source, number, put_back, taken = iter(lines), 1, deque[str](), list[str]()

    def lines_of_row() -> Iterator[str]:
        """From its first line, each time that it is called."""
        put_back.extendleft(reversed(taken))
        taken.clear()
        length = 0
        while line := put_back.popleft() if put_back else next(source, ""):
            taken.append(checked_line(line, number, path, length))
            length += len(line)
            yield line

    while next(lines_of_row(), None):
        try:
            cells = _cells(lines_of_row, delimiter)
        except csv.Error as error:
            limit = f"a cell of over {csv.field_size_limit():,} characters"
            raise FileError(f"line {number} of {path} has a stray quote, or {limit}") from error
        if len(cells) > MAX_COLUMNS:
            raise FileError(f"line {number} of {path} has over {MAX_COLUMNS:,} columns")
        yield number, cells
        number += len(taken)
        taken.clear()


def checked_line(line: str, number: int, path: Path, earlier_length: int = 0) -> str:
    if earlier_length + len(line) > MAX_ROW_LENGTH:
        raise FileError(f"line {number} of {path} has a row of over {MAX_ROW_LENGTH:,} characters")
    return line


def _cells(lines: Callable[[], Iterator[str]], delimiter: str | None) -> list[str]:
    if delimiter is None:
        return [next(lines()).strip()]
    try:
        return next(csv.reader(lines(), delimiter=delimiter, strict=True))
    except csv.Error:
        if delimiter != "\t":
            raise
    # Spreadsheets quote cells between tabs as in CSV, but to other programs a quote is a letter.
    return next(csv.reader(lines(), delimiter=delimiter, quoting=csv.QUOTE_NONE))
