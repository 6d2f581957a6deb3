"""Grades one move by the chances that it gave away, or the mate that it missed or allowed."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import chess

from coachwhip.driver.reports import Score
from coachwhip.review.accuracy import DECISIVE_CENTIPAWNS, human_chances
from coachwhip.review.findings import Finding

# With such chances, or with the rest of 100, a mate changes less. The leads are Lichess's.
CRUSHING_CHANCES = human_chances(700)
DECISIVE_CHANCES = human_chances(DECISIVE_CENTIPAWNS - 1)
DECIDED_CHANCES = 85
# Once the game is decided, nobody is blamed for a longer mate than this.
VISIBLE_MATE = 5
# To allow mate in one is a slip even in a lost position, if the mate was at least this far off.
DISTANT_MATE = 3


class Slip(Enum):
    """The least loss of chances in percentage points, the symbol and the glyph's number."""

    INACCURACY = (5, "?!", 6)
    MISTAKE = (10, "?", 2)
    BLUNDER = (15, "??", 4)

    def __init__(self, least_loss: int, symbol: str, glyph: int) -> None:
        self.least_loss, self.symbol, self.glyph = least_loss, symbol, glyph


DOUBTFUL_SWING = 0.7 * Slip.INACCURACY.least_loss
"""A change of chances that a longer search might turn into a slip."""


@dataclass(frozen=True)
class Choice:
    """A move, with the findings for the position that it was played in and the one it made."""

    board: chess.Board
    move: chess.Move
    before: Finding
    after: Finding

    @property
    def side(self) -> chess.Color:
        return self.board.turn

    @property
    def board_after(self) -> chess.Board:
        board = self.board.copy()
        board.push(self.move)
        return board

    @property
    def is_best(self) -> bool:
        """The engine's own choice loses nothing, whatever the next search thinks of it."""
        is_mate = self.after.score.mate == 0
        return is_mate or not self.move or self.before.line[:1] in ((), (self.move,))

    @property
    def is_refuted(self) -> bool:
        """Whether it is the engine's own choice, but the next search thinks much less of it."""
        was, now = self.chances
        return self.before.line[:1] == (self.move,) and was - now >= DOUBTFUL_SWING

    @property
    def is_doubtful(self) -> bool:
        """Worth a longer search. A score that rose is as suspect as one that fell."""
        was, now = self.chances
        return bool(self.slip) or abs(was - now) >= DOUBTFUL_SWING

    @property
    def is_decided(self) -> bool:
        """Whether one side is as good as certain to win, both before the move and after it."""
        return min(self.chances) >= DECIDED_CHANCES or max(self.chances) <= 100 - DECIDED_CHANCES

    @property
    def centipawns(self) -> tuple[int, int]:
        """The mover's, before and after."""
        side = self.side
        return self.before.centipawns_for(side, side), self.after.centipawns_for(side, not side)

    @property
    def chances(self) -> tuple[float, float]:
        """The mover's, before and after."""
        side = self.side
        return self.before.chances_for(side, side), self.after.chances_for(side, not side)

    @cached_property
    def loss(self) -> float:
        return 0 if self.is_best else max(0, round(self.chances[0] - self.chances[1], 2))

    @property
    def centipawn_loss(self) -> int:
        return 0 if self.is_best else max(0, self.centipawns[0] - self.centipawns[1])

    @property
    def missed_mate(self) -> int | None:
        """In how many moves. A slower mate will do, unless there was one on the spot."""
        had, has = self._mates()
        return had if not self.is_best and had > 0 and (has <= 0 or had == 1) else None

    @property
    def allowed_mate(self) -> int | None:
        had, has = self._mates()
        is_new = had >= 0 or (has == -1 and had <= -DISTANT_MATE)
        return -has if not self.is_best and has < 0 and is_new else None

    @cached_property
    def slip(self) -> Slip | None:
        if mate := self.allowed_mate:
            return _slip_over_mate(mate, 100 - self.chances[0])
        if mate := self.missed_mate:
            return _slip_over_mate(mate, self.chances[1])
        return next((slip for slip in reversed(Slip) if self.loss >= slip.least_loss), None)

    def instead(self, other: Finding) -> "Choice":
        """As if one of `before.others` had been played."""
        after = Finding(other.score, other.depth, other.line[1:], other.uses_tables)
        if other.score_for(self.side).mate == 1:
            after = Finding(Score(mate=0))
        return Choice(self.board, other.line[0], self.before, after)

    def as_line(self) -> Finding:
        """The move and what follows, as a finding for the position that it was played in."""
        score = self.after.score_for(self.side)
        if score.mate is not None and score.mate >= 0:
            score = Score(mate=score.mate + 1)
        line = (self.move, *self.after.line)
        score = score if self.side == chess.WHITE else -score
        return Finding(score, self.after.depth, line, self.after.uses_tables)

    def _mates(self) -> tuple[int, int]:
        had, has = (each.score_for(self.side).mate or 0 for each in (self.before, self.after))
        return had, has


def _slip_over_mate(moves: int, chances: float) -> Slip | None:
    """`chances` are the winner's, in the position that has no mate."""
    if chances > DECISIVE_CHANCES:
        return Slip.INACCURACY if moves <= VISIBLE_MATE else None
    return Slip.MISTAKE if chances > CRUSHING_CHANCES else Slip.BLUNDER
