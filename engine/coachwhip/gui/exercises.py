"""One mistake to be put right: what counts as a good move, and when the solver has done enough."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import chess

from coachwhip.gui.positions import board_at
from coachwhip.review.judgements import Judgement
from coachwhip.review.material import boards_along, haul_of, lead_of
from coachwhip.review.verdicts import VISIBLE_MATE, Choice

MOST_MOVES = 6
"""Of the solver's, however the tactic is drawn out."""
SHORT_TACTIC_PLIES = 5


@dataclass(frozen=True)
class Exercise:
    """Moves are in UCI. The store holds these fields."""

    fen: str
    chess960: bool
    history: list[str]
    """From `fen` to the position of the mistake: the last moves, and any that could repeat."""
    played: str
    answer: list[str]
    refutation: list[str]
    pawns: int
    """The material that the answer wins by a tactic."""
    slip: str
    cause: str | None
    findable: float | None
    rating: int

    @classmethod
    def from_slip(cls, each: Judgement) -> Self:
        board, reason = each.choice.board, each.reason
        assert each.slip
        return cls(
            fen=board.root().fen(),
            chess960=board.chess960,
            history=[move.uci() for move in board.move_stack],
            played=each.choice.move.uci(),
            answer=[move.uci() for move in each.better],
            refutation=[move.uci() for move in each.refutation],
            pawns=_gain_of(each),
            slip=each.slip.name.lower(),
            cause=reason.cause,
            findable=each.findable,
            rating=each.rating,
        )

    def board_after(self, moves: Sequence[str] = ()) -> chess.Board:
        return board_at(self.fen, self.chess960, [*self.history, *moves])

    def reply_to(self, choice: Choice, moves_made: int) -> chess.Move | None:
        """The defence to a good move, if the solver has yet to give mate or to take the material.

        A good move that wins nothing soon ends the exercise, since there is nothing to play out.
        """
        side, line = choice.side, choice.after.line
        if len(line) < 2 or moves_made >= MOST_MOVES:
            return None
        if 0 < (choice.after.score_for(side).mate or 0) < VISIBLE_MATE:
            return line[0]
        goal = lead_of(self.board_after(), side) + self.pawns
        # Material is counted after the opponent's moves, when any recapture has been made.
        boards = boards_along(choice.board_after, line[: 2 * (MOST_MOVES - moves_made) + 1])[1::2]
        now, *later = (lead_of(board, side) for board in boards)
        return line[0] if self.pawns and now < goal <= max(later, default=now) else None


def _gain_of(each: Judgement) -> int:
    """The reason may be what the move allowed, though it missed something too."""
    if each.reason.pawns and each.reason.line[:1] == each.better[:1]:
        return each.reason.pawns
    haul = haul_of(each.choice.board, each.better, each.choice.side)
    return haul.value if haul.value > 1 and haul.plies <= SHORT_TACTIC_PLIES else 0
