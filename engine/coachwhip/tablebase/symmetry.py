"""Turning the board so that one piece, the anchor, stands in a small part of it.

With pawns only left and right can be swapped, which leaves 24 squares for a pawn. Without them
the board has eight symmetries, which leave the ten squares of the triangle a1, d1, d4.
"""

from coachwhip.board.bitboards import Square, file_of, rank_of
from coachwhip.native.kernel import kernel, listed, table
from coachwhip.native.layout import U8, Bool, Int

# A turn is a set of these flags. The two mirrors come first, and are masks to xor a square with.
MIRROR_FILES, MIRROR_RANKS, TRANSPOSE = 7, 56, 64

TRIANGLE = [square for square in range(32) if rank_of(square) <= file_of(square) < 4]
TRIANGLE_SQUARES = listed(U8, TRIANGLE)
TRIANGLE_NUMBERS = table(U8, 64, lambda at: TRIANGLE.index(at) if at in TRIANGLE else 0)


@kernel
def above_diagonal(square: Square) -> Int:
    """Zero on the diagonal a1-h8, and negative below it."""
    return rank_of(square) - file_of(square)


@kernel
def turned(square: Square, turn: Int) -> Square:
    mirrored = square ^ (turn & 63)
    return 8 * file_of(mirrored) + rank_of(mirrored) if turn & TRANSPOSE else mirrored


@kernel
def turn_for(anchor: Square, has_pawns: Bool) -> Int:
    turn = MIRROR_FILES if file_of(anchor) >= 4 else 0
    if has_pawns:
        return turn
    turn |= MIRROR_RANKS if rank_of(anchor) >= 4 else 0
    return turn | TRANSPOSE if above_diagonal(anchor ^ turn) > 0 else turn
