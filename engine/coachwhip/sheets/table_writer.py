"""Writes a table back with its new columns."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from coachwhip.files.outputs import Output
from coachwhip.sheets.row_scores import Added, ScoredRow
from coachwhip.sheets.table_reader import Sheet

CLASH_PREFIX = "coachwhip_"

_FORMULA = re.compile(r"\s*[=+@-].", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-][\d.,\s]+(e[+-]?\d+)?%?\s*", re.IGNORECASE)


@dataclass
class Tally:
    scored: int = 0
    broken: int = 0
    width: int = 0
    is_ascii: bool = True


def write_sheet(output: Output, sheet: Sheet, scored: Iterable[ScoredRow]) -> Tally:
    """`scored` is gone through twice."""
    tally = _tally_of(sheet, scored)
    delimiter = "\t" if output.path.suffix.lower() == ".tsv" else sheet.delimiter
    if output.path.suffix.lower() == ".csv" and delimiter == "\t":
        delimiter = ","
    heading = sheet.heading or [
        "fen" if at == sheet.column else f"column_{at + 1}" for at in range(tally.width)
    ]

    def joined(cells: list[str], added: Iterable[object]) -> list[object]:
        return [*cells, *[""] * (tally.width - len(cells)), *added]

    body = (joined(cells, added) if any(cells) else [] for (_, cells), _, added in scored)
    # Excel reads UTF-8 only after a byte-order mark, which other programs do better without.
    encoding = "utf-8" if tally.is_ascii else "utf-8-sig"
    with output.writing() as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        rows: Iterable[Iterable[object]] = chain(
            sheet.titles, [joined(heading, _new_names(heading))], body
        )
        csv.writer(text, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
        text.detach()
    return tally


def _tally_of(sheet: Sheet, scored: Iterable[ScoredRow]) -> Tally:
    top = "".join(chain(*sheet.titles, sheet.heading))
    tally = Tally(width=max(len(sheet.heading), sheet.column + 1), is_ascii=top.isascii())
    for (_, cells), _, added in scored:
        tally.scored += added.depth is not None
        tally.broken += bool(added.error)
        tally.width = max(tally.width, len(cells))
        tally.is_ascii &= "".join(cells).isascii()
    return tally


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
