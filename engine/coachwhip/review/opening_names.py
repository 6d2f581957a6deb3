"""The names of openings, found by position, so that the order of the moves does not matter."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import chess
import chess.polyglot

INDEX = Path(__file__).with_name("openings.tsv")
"""Made by shipping/opening_index.py: a Polyglot key, then a code and a name if it has them."""


@dataclass(frozen=True)
class Opening:
    eco: str
    name: str

    @property
    def family(self) -> str:
        """The name without its variation."""
        return self.name.partition(":")[0]


def key_of(board: chess.Board) -> str:
    return f"{chess.polyglot.zobrist_hash(board):016x}"


def is_theory(board: chess.Board) -> bool:
    """Whether the position has a name, or is on the way to one that has."""
    return key_of(board) in _index()


def last_opening(boards: Iterable[chess.Board]) -> Opening | None:
    """The name of the last of a game's positions that has one."""
    named = [opening for board in boards if (opening := _index().get(key_of(board)))]
    return named[-1] if named else None


@cache
def _index() -> dict[str, Opening | None]:
    lines = INDEX.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {key: Opening(*name) if name else None for key, *name in rows}
