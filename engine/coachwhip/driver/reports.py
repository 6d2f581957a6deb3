"""What a search tells its caller."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import chess


@dataclass(frozen=True)
class Score:
    """For the side to move. Exactly one of the two is set."""

    centipawns: int | None = None
    mate: int | None = None
    """In moves: negative when being mated, and 0 when already checkmated."""

    def __str__(self) -> str:
        return f"#{self.mate}" if self.centipawns is None else f"{self.centipawns / 100:+.2f}"


@dataclass(frozen=True)
class Line:
    moves: tuple[chess.Move, ...]
    """Empty only if the game is over. Castling is written as the searched board writes it."""
    score: Score
    depth: int
    selective_depth: int
    wdl: tuple[int, int, int]
    """Chances of a win, a draw and a loss, in thousandths."""
    bound: Literal["exact", "lower", "upper"] = "exact"


@dataclass(frozen=True, kw_only=True)
class Progress:
    lines: tuple[Line, ...]
    """Best first. Empty in the reports, every few seconds, that only show work going on."""
    depth: int
    nodes: int
    seconds: float
    hashfull: int
    """In thousandths."""
    tablebase_hits: int
    current_move: chess.Move | None = None
    current_move_number: int = 0

    @property
    def nodes_per_second(self) -> int:
        return int(self.nodes / max(self.seconds, 0.001))


@dataclass(frozen=True, kw_only=True)
class Result:
    move: chess.Move | None
    """None only after checkmate or stalemate."""
    ponder_move: chess.Move | None
    lines: tuple[Line, ...]
    """Those of the last report: at least one, and the first starts with `move`."""
    nodes: int
    seconds: float
    source: Literal["search", "book", "tablebase"]

    @property
    def score(self) -> Score:
        return self.lines[0].score
