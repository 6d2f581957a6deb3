"""Reads a table of positions: CSV as spreadsheets save it, or a FEN to a line.

The FENs themselves show the delimiter, the column and the heading. `csv.Sniffer` knows no chess,
and takes the spaces or slashes of a FEN for delimiters.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice, starmap, takewhile
from pathlib import Path
from typing import NamedTuple

from coachwhip.board.continuation import board_reached, may_have_moves
from coachwhip.errors import FileError, PositionError
from coachwhip.files.quotations import quoted
from coachwhip.files.texts import Warn, open_text
from coachwhip.sheets.cells import MAX_COLUMNS, MAX_ROW_LENGTH, checked_line, rows_of
from coachwhip.sheets.split_fens import is_placement, joined_fen

SAMPLE_LINES, SAMPLE_LENGTH = 200, 2_000_000
DELIMITERS = ",\t;|"
LIST_SUFFIXES = {".epd", ".fen"}
TABLE_SUFFIXES = {".csv", ".tsv"}
WORKBOOK_SUFFIXES = {".ods", ".xls", ".xlsx"}
USUAL_NAMES = ("fen", "epd", "position")

# Loose, so that a FEN with a slip in it is not taken for a heading.
_LIKE_A_FEN = re.compile(
    r"""[\s"']*(startpos\b|[\dpnbrqk]{1,9}(/\w{1,9}){5,8})""", re.IGNORECASE | re.ASCII
)
_WITH_OPERATION = re.compile(r"\S+(\s+\S+){3}(\s+\d+)*\s+[A-Za-z]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]+\s*")
# What programs write in a cell that has no value.
_NO_VALUES = {"", "-", "?", "na", "n/a", "nan", "none", "null"}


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
        text = self._cell_of(row)
        if is_placement(text):
            return joined_fen(row.cells, self.column, self.heading) or ""
        if may_have_moves(text):
            with suppress(PositionError):
                board = board_reached(text)
                return board.shredder_fen() if board.chess960 else board.fen()
        return text

    def lacks_side(self, row: Row) -> bool:
        """Such a row is given no position, since a score for the wrong side would look right."""
        return is_placement(self._cell_of(row)) and not self.position_in(row)

    def _cell_of(self, row: Row) -> str:
        return row.cells[self.column] if self.column < len(row.cells) else ""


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
                if any(map(_LIKE_A_FEN.match, re.split(f"[{DELIMITERS}]", line[:MAX_ROW_LENGTH]))):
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
        lines = list(_sample_of(stream, path))
        delimiter = _delimiter_of(lines, path)
        sample = _leading_rows(lines, delimiter)
        if not (columns := _position_columns(sample)):
            raise FileError(f"no column of {path} has a FEN in its first {SAMPLE_LINES} lines")
        above = _rows_to_heading(sample, columns[0])
        heading = above[-1] if above else []
        chosen = _chosen_column(columns, heading, column, path)
        rows = starmap(Row, rows_of(chain(lines, stream), delimiter, path))
        yield Sheet(delimiter or ",", above[:-1], heading, chosen, islice(rows, len(above), None))


def _sample_of(lines: Iterator[str], path: Path) -> Iterator[str]:
    length = 0
    for number, line in enumerate(islice(lines, SAMPLE_LINES), 1):
        yield checked_line(line, number, path)
        if (length := length + len(line)) > SAMPLE_LENGTH:
            return


def _suffixes_of(path: Path) -> set[str]:
    return {suffix.lower() for suffix in path.suffixes[-2:]}


def _leading_rows(lines: list[str], delimiter: str | None) -> list[list[str]]:
    """As far as they make sense: the sample may end inside a cell, or this be no delimiter."""
    if delimiter is None:
        return [[line] for line in lines]
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(row[:MAX_COLUMNS] for row in csv.reader(lines, delimiter=delimiter))
    return rows


def _delimiter_of(lines: list[str], path: Path) -> str | None:
    """The one that sets most FENs apart, and most closely. None for a FEN to a line."""
    if _suffixes_of(path) & LIST_SUFFIXES:
        return None
    is_named_table = bool(_suffixes_of(path) & TABLE_SUFFIXES)
    first = next((line for line in lines if line.strip()), "")
    candidates: list[str | None] = [*DELIMITERS]
    is_epd = bool(_WITH_OPERATION.match(first)) and first.rstrip().endswith(";")
    if _LIKE_A_FEN.match(first) and (is_epd or not is_named_table):
        candidates = [None, "\t"]  # Any commas and semicolons are EPD's.

    def merit(delimiter: str | None) -> tuple[int, bool, bool, int]:
        rows = _leading_rows(lines, delimiter)
        # Line by line, so that a stray quote cannot hide the FENs after it.
        cells = (cell for line in lines for row in _leading_rows([line], delimiter) for cell in row)
        fens = [cell.strip() for cell in cells if _LIKE_A_FEN.match(cell)]
        # What splits the rows but not their heading is part of the cells, as EPD's semicolon is.
        above = _rows_to_heading(rows, 0)
        spares_heading = bool(above) and len(above[-1]) == 1 < max(map(len, rows[len(above) - 1 :]))
        # With no heading to go by, a semicolon after an operation of EPD is that operation's.
        is_epds = delimiter == ";" and not above and any(map(_WITH_OPERATION.match, fens))
        return len(fens), not spares_heading, not is_epds, -sum(map(len, fens))

    return max(candidates, key=merit)


def _position_columns(rows: list[list[str]]) -> list[int]:
    return sorted({at for row in rows for at, cell in enumerate(row) if _LIKE_A_FEN.match(cell)})


def _rows_to_heading(rows: list[list[str]], column: int) -> list[list[str]]:
    """Of the rows before the first FEN, the heading has a usual name, or else the most cells."""
    above = list(takewhile(lambda row: not any(map(_LIKE_A_FEN.match, row)), rows))
    first_data = rows[len(above)] if len(above) < len(rows) else []
    merits = []
    for row in above:
        name = "".join(row[column : column + 1]).strip().lower()
        is_name = name not in _NO_VALUES and not name.startswith("#") and name.count("/") < 2
        if name in USUAL_NAMES or (is_name and not _is_like_data(row, first_data)):
            # pandas gives its index no heading, so the first cell counts even if it is empty.
            merits.append((name in USUAL_NAMES, 1 + sum(map(bool, row[1:]))))
        else:
            merits.append((False, 0))
    best = max(merits, default=(False, 0))
    return rows[: merits.index(best) + 1] if any(best) else []


def _is_like_data(row: list[str], data: list[str]) -> bool:
    """Whether it has a number above a number, unless it only numbers the columns from 0."""
    cells = [cell for cell in row if cell]
    if cells == [str(number) for number in range(len(cells))]:
        return False
    pairs = zip(row, data, strict=False)
    return any(_NUMBER.fullmatch(cell) and _NUMBER.fullmatch(below) for cell, below in pairs)


def _chosen_column(columns: list[int], heading: list[str], wanted: str | None, path: Path) -> int:
    names = {at: "".join(heading[at : at + 1]).strip() or str(at + 1) for at in columns}
    if wanted is None and len(columns) == 1:
        return columns[0]
    for at, name in names.items():
        if (wanted or "fen").strip().lower() in (name.lower(), str(at + 1)):
            return at
    choices = " and ".join(map(quoted, names.values()))
    raise FileError(f"the FENs of {path} are in {choices}: name one with --column")
