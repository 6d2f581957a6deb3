"""Scores that a student can check by counting: in pawns, for the side to move."""

from coachwhip.board.pieces import KING
from coachwhip.board.position import Position, pieces
from coachwhip.native.intrinsics import popcount
from coachwhip.native.kernel import kernel, listed
from coachwhip.native.layout import Float, Int

# By kind. A king is never taken, and an empty square is worth nothing.
WORTH = listed(Int, [1, 3, 3, 5, 9, 0, 0])
MATE = 1000


@kernel
def material(position: Position) -> Float:
    us, balance = position.side, 0
    for kind in range(KING):
        lead = popcount(pieces(position, us, kind)) - popcount(pieces(position, us ^ 1, kind))
        balance += WORTH[kind] * lead
    return float(balance)


@kernel
def final_score(position: Position, depth: Int) -> Float:
    """With no legal move. A mate with more `depth` left is nearer, and so worse to suffer."""
    return float(-MATE - depth if position.checkers else 0)
