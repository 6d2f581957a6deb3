"""Reads a table of positions: CSV as spreadsheets save it, or a FEN to a line.

The FENs themselves show the delimiter, the column and the heading. `csv.Sniffer` knows no chess,
and takes the spaces or slashes of a FEN for delimiters.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from coachwhip.board.continuation import board_reached, may_have_moves
from coachwhip.errors import FileError, PositionError
from coachwhip.files.quotations import quoted
from coachwhip.files.texts import Warn, open_text

SAMPLE_LINES = 200
DELIMITERS = ",\t;|"
LIST_SUFFIXES = {".epd", ".fen"}
TABLE_SUFFIXES = {".csv", ".tsv"}
WORKBOOK_SUFFIXES = {".ods", ".xls", ".xlsx"}
USUAL_NAMES = ("fen", "epd", "position")

# Loose, so that a FEN with a slip in it is not taken for a heading.
_LIKE_A_FEN = re.compile(
    r"""[\s"']*(startpos\b|[\dpnbrqk]{1,9}(/\w{1,9}){5,8})""", re.IGNORECASE | re.ASCII
)


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    delimiter: str
    titles: list[list[str]]
    """The rows above the heading."""
    heading: list[str]
    """Empty if the file has none."""
    column: int
    rows: Iterator[Row]

    def position_in(self, row: Row) -> str:
        """After any moves that follow the FEN. A bad cell is left for the engine to refuse."""
        text = row.cells[self.column] if self.column < len(row.cells) else ""
        if may_have_moves(text):
            with suppress(PositionError):
                board = board_reached(text)
                return board.shredder_fen() if board.chess960 else board.fen()
        return text


def holds_positions(path: Path) -> bool:
    """Whether it is a table and not games. A pipe can be read only once, so only its name tells."""
    if path.is_dir() or ".pgn" in _suffixes_of(path):
        return False
    if _suffixes_of(path) & (LIST_SUFFIXES | TABLE_SUFFIXES | WORKBOOK_SUFFIXES):
        return True
    if path.is_file():
        with suppress(FileError), open_text(path) as stream:
            for line in islice(stream, SAMPLE_LINES):
                if line.lstrip().startswith(("[", "{", "1.")):
                    return False
                if any(map(_LIKE_A_FEN.match, re.split(f"[{DELIMITERS}]", line))):
                    return True
    return False


@contextmanager
def open_sheet(
    path: Path, column: str | None, encoding: str | None, warn: Warn | None = None
) -> Iterator[Sheet]:
    """`column` is a heading or a number from 1. Raises FileError, then or while rows are read."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        raise FileError(f"{path} is a workbook: save its sheet as CSV")
    with open_text(path, encoding=encoding, warn=warn) as stream:
        lines = list(islice(stream, SAMPLE_LINES))
        delimiter = _delimiter_of(lines, path)
        sample = _leading_rows(lines, delimiter)
        if not (columns := _position_columns(sample)):
            raise FileError(f"no column of {path} has a FEN in its first {SAMPLE_LINES} lines")
        above = _rows_to_heading(sample, columns[0])
        heading = above[-1] if above else []
        chosen = _chosen_column(columns, heading, column, path)
        rows = islice(_rows(chain(lines, stream), delimiter, path), len(above), None)
        yield Sheet(delimiter or ",", above[:-1], heading, chosen, rows)


def _suffixes_of(path: Path) -> set[str]:
    return {suffix.lower() for suffix in path.suffixes[-2:]}


def _rows(lines: Iterable[str], delimiter: str | None, path: Path) -> Iterator[Row]:
    if delimiter is None:
        yield from (Row(number, [line.strip()]) for number, line in enumerate(lines, 1))
        return
    reader, line = csv.reader(lines, delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        limit = f"a cell of over {csv.field_size_limit():,} characters"
        raise FileError(f"line {line} of {path} has a stray quote, or {limit}") from error


def _leading_rows(lines: list[str], delimiter: str | None) -> list[list[str]]:
    """As far as they make sense: the sample may end inside a cell, or this be no delimiter."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, delimiter=delimiter) if delimiter else ([x] for x in lines))
    return rows


def _delimiter_of(lines: list[str], path: Path) -> str | None:
    """The one that sets most FENs apart, and most closely. None for a FEN to a line."""
    if _suffixes_of(path) & LIST_SUFFIXES:
        return None
    is_named_table = bool(_suffixes_of(path) & TABLE_SUFFIXES)
    first = next((line for line in lines if line.strip()), "")
    candidates: list[str | None] = [*DELIMITERS]
    if not is_named_table and _LIKE_A_FEN.match(first):
        candidates = [None, "\t"]  # Any commas and semicolons are EPD's.

    def merit(delimiter: str | None) -> tuple[int, bool, int]:
        rows = _leading_rows(lines, delimiter)
        fens = [cell.strip() for cell in chain.from_iterable(rows) if _LIKE_A_FEN.match(cell)]
        # What splits the rows but not their heading is part of the cells, as EPD's semicolon is.
        above = _rows_to_heading(rows, 0)
        spares_heading = bool(above) and len(above[-1]) == 1 < max(map(len, rows[len(above) - 1 :]))
        return len(fens), not spares_heading, -sum(map(len, fens))

    return max(candidates, key=merit)


def _position_columns(rows: list[list[str]]) -> list[int]:
    return sorted({at for row in rows for at, cell in enumerate(row) if _LIKE_A_FEN.match(cell)})


def _rows_to_heading(rows: list[list[str]], column: int) -> list[list[str]]:
    """Of the rows before the first FEN, the heading has a usual name, or else the most cells."""
    merits = []
    for row in rows:
        if any(map(_LIKE_A_FEN.match, row)):
            break
        name = "".join(row[column : column + 1]).strip().lower()
        is_possible = name and not name.startswith("#") and name.count("/") < 2
        merits.append((name in USUAL_NAMES, sum(map(bool, row))) if is_possible else (False, 0))
    best = max(merits, default=(False, 0))
    return rows[: merits.index(best) + 1] if any(best) else []


def _chosen_column(columns: list[int], heading: list[str], wanted: str | None, path: Path) -> int:
    names = {at: "".join(heading[at : at + 1]).strip() or str(at + 1) for at in columns}
    if wanted is None and len(columns) == 1:
        return columns[0]
    for at, name in names.items():
        if (wanted or "fen").strip().lower() in (name.lower(), str(at + 1)):
            return at
    choices = " and ".join(map(quoted, names.values()))
    raise FileError(f"the FENs of {path} are in {choices}: name one with --column")
