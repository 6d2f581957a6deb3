"""Writes a table back with its new columns."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain

from coachwhip.files.outputs import Output
from coachwhip.sheets.row_scores import Added, ScoredRow
from coachwhip.sheets.table_reader import Sheet

CLASH_PREFIX = "coachwhip_"

_FORMULA = re.compile(r"\s*[=+@-].", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-][\d.,\s]+(e[+-]?\d+)?%?\s*", re.IGNORECASE)


def write_sheet(output: Output, sheet: Sheet, rows: Iterable[ScoredRow]) -> tuple[int, int]:
    """Goes through `rows` twice. Gives the numbers of those scored and of those broken."""
    scored, broken, width = 0, 0, max(len(sheet.heading), sheet.column + 1)
    is_ascii = "".join(chain(*sheet.titles, sheet.heading)).isascii()
    for (_, cells), _, added in rows:
        scored += added.depth is not None
        broken += bool(added.error)
        width = max(width, len(cells))
        is_ascii &= "".join(cells).isascii()
    delimiter = "\t" if output.path.suffix.lower() == ".tsv" else sheet.delimiter
    if output.path.suffix.lower() == ".csv" and delimiter == "\t":
        delimiter = ","
    heading = sheet.heading or [
        "fen" if at == sheet.column else f"column_{at + 1}" for at in range(width)
    ]

    def joined(cells: list[str], added: Iterable[object]) -> list[object]:
        return [*cells, *[""] * (width - len(cells)), *added]

    body = (joined(cells, added) if any(cells) else [] for (_, cells), _, added in rows)
    # Excel reads UTF-8 only after a byte-order mark, which other programs do better without.
    encoding = "utf-8" if is_ascii else "utf-8-sig"
    with output.writing() as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        head: list[Iterable[object]] = [*sheet.titles, joined(heading, _new_names(heading))]
        writer = csv.writer(text, delimiter=delimiter)
        writer.writerows(map(_as_text, row) for row in chain(head, body))
        text.detach()
    return scored, broken


def _new_names(heading: list[str]) -> list[str]:
    names, taken = list(Added._fields), {name.strip().lower() for name in heading}
    while taken.intersection(names):
        names = [CLASH_PREFIX + name for name in names]
    return names


def _as_text(cell: object) -> object:
    """A spreadsheet runs a cell that looks like a formula, unless an apostrophe comes first."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
