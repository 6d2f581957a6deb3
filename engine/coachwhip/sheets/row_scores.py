"""Searches each row's position."""

import re
import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, tee
from typing import NamedTuple

from coachwhip.board.notation import read_position
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Result
from coachwhip.engine import Engine
from coachwhip.errors import PositionError
from coachwhip.files.texts import Warn
from coachwhip.sheets.split_fens import NO_SIDE
from coachwhip.sheets.table_reader import Row, Sheet

PART_BYTES = 100 << 20

# A rank or a spreadsheet's error, such as #2 or #N/A, starts no remark.
_VALUE_WITH_HASH = re.compile(r"#[\dA-Z][^\sa-z]*")


class Added(NamedTuple):
    """The new columns. Scores are for White, as bare numbers that no locale reads otherwise."""

    score_cp: int | None = None
    mate: int | None = None
    best_move: str = ""
    best_san: str = ""
    depth: int | None = None
    error: str = ""


class ScoredRow(NamedTuple):
    row: Row
    position: str
    added: Added = Added()


def score_rows(
    sheet: Sheet, rows: Iterator[ScoredRow], engine: Engine, limits: Limits, warn: Warn
) -> Generator[ScoredRow, None, None]:
    """The engine reads thousands of rows ahead, so a wide table is given to it a part at a time."""
    for first in rows:
        yield from _score_part(sheet, _one_part(chain([first], rows)), engine, limits, warn)


def _one_part(rows: Iterator[ScoredRow]) -> Iterator[ScoredRow]:
    size = 0
    for row in rows:
        yield row
        if (size := size + sum(map(sys.getsizeof, row.row.cells))) > PART_BYTES:
            return


def _score_part(
    sheet: Sheet, rows: Iterator[ScoredRow], engine: Engine, limits: Limits, warn: Warn
) -> Generator[ScoredRow, None, None]:
    errors: list[PositionError] = []
    asked, answered = tee(rows)
    results = engine.search_many((row.position for row in asked), limits, on_error=errors.append)
    with closing(results):
        for result, (row, position, _) in zip(results, answered, strict=True):
            if result:
                added = _added_for(position, result, warn)
            else:
                refusal = errors.pop().args[0]
                cause = NO_SIDE if sheet.lacks_side(row) else refusal
                added = Added() if _is_remark(row) else Added(error=cause)
            yield ScoredRow(row, position, added)


def _is_remark(row: Row) -> bool:
    text = "".join(row.cells).strip()
    return not text or (text[0] == "#" and not _VALUE_WITH_HASH.fullmatch(row.cells[0].strip()))


def _added_for(fen: str, result: Result, warn: Warn) -> Added:
    score, move = result.score.white(), result.move
    names = (move.uci(), read_position(fen, warn=warn).san(move)) if move else ("", "")
    return Added(score.centipawns, score.mate, *names, result.lines[0].depth)
