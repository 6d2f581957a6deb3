"""What the review says of a move: a sentence, the name of its cause, and the moves that show it."""

from dataclasses import dataclass
from enum import StrEnum, auto

import chess

Moves = tuple[chess.Move, ...]
UNEXPLAINED = "no simple cause"


class Cause(StrEnum):
    """The names are promised to users' programs, and docs/review.md gives the test of each."""

    ALLOWED_MATE = auto()
    MISSED_MATE = auto()
    ALLOWED_DRAW = auto()
    ALLOWED_PERPETUAL = auto()
    MISSED_DRAW = auto()
    MISSED_PERPETUAL = auto()
    HANGING_PIECE = auto()
    UNSOUND_SACRIFICE = auto()
    DEFENDER_MOVED = auto()
    OVERLOADED_DEFENDER = auto()
    IGNORED_THREAT = auto()
    ALLOWED_TACTIC = auto()
    LOST_MATERIAL = auto()
    MISSED_CAPTURE = auto()
    MISSED_TACTIC = auto()
    MISSED_MATERIAL = auto()
    ALLOWED_ATTACK = auto()
    ALLOWED_THREAT = auto()
    MISSED_ATTACK = auto()
    MISSED_THREAT = auto()
    ALLOWED_INVASION = auto()
    MISSED_INVASION = auto()
    ALLOWED_PLAN = auto()
    MISSED_PLAN = auto()
    MOVE_ORDER = auto()
    WRONG_CAPTURE = auto()
    WRONG_ESCAPE = auto()
    PASSED_PAWN = auto()
    MISSED_PASSED_PAWN = auto()
    BAD_TRADE = auto()
    MISSED_TRADE = auto()
    KING_COVER = auto()
    LOST_CASTLING = auto()
    UNCASTLED_KING = auto()
    WEAK_PAWNS = auto()
    ALLOWED_BREAK = auto()
    MISSED_BREAK = auto()
    PIECE_SHUT_OUT = auto()
    LOST_TIME = auto()
    KING_ACTIVITY = auto()


@dataclass(frozen=True)
class Reason:
    sentence: str
    """It has no full stop or colon before its end, so its moves have no numbers. That is how it
    is found again among the author's words in a comment."""
    cause: Cause | None = None
    """None if nothing was proved, or if the move is no slip."""
    line: Moves = ()
    """What the sentence rests on. It starts with the move itself, or with the better one."""
    habit: str = UNEXPLAINED
    """The kind of slip in words, such as "allowing a fork", by which a report counts them."""
    motifs: tuple[str, ...] = ()
    pawns: int = 0
    """The worth of the material that the sentence says is lost, or could have been won."""
    better: Moves = ()
    """The best line, in place of the move."""
    refutation: Moves = ()
    """The best line after the move."""


@dataclass(frozen=True)
class Threat:
    sentence: str
    line: Moves
    """What the opponent would play if the turn were passed, with the best replies."""
