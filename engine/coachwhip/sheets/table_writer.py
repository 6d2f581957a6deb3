"""Writes a table back with its new columns."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from coachwhip.files.journal import Journal
from coachwhip.files.outputs import replacing
from coachwhip.files.receipts import keep_receipt, was_edited
from coachwhip.files.texts import open_text
from coachwhip.sheets.row_scores import Added, rows_in
from coachwhip.sheets.table_reader import DELIMITERS, SAMPLE_LINES, Sheet

CLASH_PREFIX = "coachwhip_"

_FORMULA = re.compile(r"\s*[=+@-].", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-][\d.,\s]+(e[+-]?\d+)?%?\s*", re.IGNORECASE)
_OUR_HEADING = re.compile(
    "".join(f"[{DELIMITERS}]({CLASH_PREFIX})*{name}" for name in Added._fields) + "$"
)


@dataclass
class Tally:
    scored: int = 0
    broken: int = 0
    width: int = 0
    is_ascii: bool = True


def is_our_sheet(path: Path) -> bool:
    """One that was edited, or has gained a column, is the user's."""
    with open_text(path) as stream:
        return not was_edited(path) and any(map(_OUR_HEADING.search, islice(stream, SAMPLE_LINES)))


def write_sheet(output: Path, sheet: Sheet, journal: Journal) -> Tally:
    tally = _tally_of(sheet, journal)
    delimiter = "\t" if output.suffix.lower() == ".tsv" else sheet.delimiter
    if output.suffix.lower() == ".csv" and delimiter == "\t":
        delimiter = ","
    heading = sheet.heading or [
        "fen" if at == sheet.column else f"column_{at + 1}" for at in range(tally.width)
    ]

    def joined(cells: list[str], added: Iterable[object]) -> list[object]:
        return [*cells, *[""] * (tally.width - len(cells)), *added]

    body = (joined(cells, added) if any(cells) else [] for cells, added in rows_in(journal))
    # Excel reads UTF-8 only after a byte-order mark, which other programs do better without.
    encoding = "utf-8" if tally.is_ascii else "utf-8-sig"
    with replacing(output) as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        rows: Iterable[Iterable[object]] = chain(
            sheet.titles, [joined(heading, _new_names(heading))], body
        )
        csv.writer(text, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
        text.detach()
    keep_receipt(output)
    return tally


def _tally_of(sheet: Sheet, journal: Journal) -> Tally:
    top = "".join(chain(*sheet.titles, sheet.heading))
    tally = Tally(width=max(len(sheet.heading), sheet.column + 1), is_ascii=top.isascii())
    for cells, added in rows_in(journal):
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
