"""What a search tells its caller."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import total_ordering
from typing import TYPE_CHECKING, Literal, TypeVar

if TYPE_CHECKING:
    import chess
    from chess.engine import PovScore

Bound = Literal["exact", "lower", "upper"]
Report = TypeVar("Report")


def assembled(kind: type[Report], fields: dict[str, object]) -> Report:
    """`kind(**fields)` for all its fields. A frozen dataclass sets each by a call of its own, which
    is felt in a bulk search to depth 1."""
    report = object.__new__(kind)
    object.__setattr__(report, "__dict__", fields)
    return report


@total_ordering
@dataclass(frozen=True)
class Score:
    """For the side to move. Exactly one of the two numbers is set. The better score is greater."""

    centipawns: int | None = None
    mate: int | None = None
    """In moves: negative when being mated, and 0 when already checkmated."""
    turn: chess.Color = field(default=True, compare=False, repr=False)
    """Whose score it is. Equal numbers are equal scores, whoever's they are."""

    def white(self) -> Score:
        """The same judgement, from White's side."""
        return self if self.turn else -self

    def pov_score(self) -> PovScore:
        """As python-chess has it, for `GameNode.set_eval` or code written for `chess.engine`."""
        from chess.engine import Cp, Mate, PovScore  # Imports asyncio.

        relative = Cp(self.centipawns or 0) if self.mate is None else Mate(self.mate)
        return PovScore(relative, self.turn)

    def __neg__(self) -> Score:
        if self.mate is None:
            return Score(-(self.centipawns or 0), turn=not self.turn)
        return (Score if self.mate else MateGiven)(mate=-self.mate, turn=not self.turn)

    def __lt__(self, other: Score) -> bool:
        return self._rank() < other._rank() if isinstance(other, Score) else NotImplemented

    def __str__(self) -> str:
        return f"#{self.mate}" if self.centipawns is None else f"{self.centipawns / 100:+.2f}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def _rank(self) -> tuple[int, int]:
        if self.mate is None:
            return 0, self.centipawns or 0
        return (1 if self.mate > 0 else -1), -self.mate


class MateGiven(Score):
    """The winner's score after checkmate, which a `mate` of 0 alone would make the loser's."""

    def pov_score(self) -> PovScore:
        return (-self).pov_score()

    def __neg__(self) -> Score:
        return Score(mate=0, turn=not self.turn)

    def __str__(self) -> str:
        return "#+0"

    def _rank(self) -> tuple[int, int]:
        return 1, 0


@dataclass(frozen=True)
class Line:
    moves: tuple[chess.Move, ...]
    """Empty only if the game is over. Castling is written as the searched board writes it."""
    score: Score
    depth: int
    selective_depth: int
    wdl: tuple[int, int, int]
    """Chances of a win, a draw and a loss, in thousandths."""
    bound: Bound = "exact"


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
