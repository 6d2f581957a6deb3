"""How each side sees the pieces: as if it were White, with its king on the queen's side.

The king's place chooses a bucket, which has a row of weights for each piece on each square.
"""

from typing import TypeAlias

from coachwhip.board.bitboards import Square, file_of
from coachwhip.board.pieces import PIECES, Colour, Piece
from coachwhip.board.position import Position
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, Int, Span

PieceSquare: TypeAlias = Int
# A bucket and an orientation in one number. While it holds, a move changes few rows.
View: TypeAlias = Int

PIECE_SQUARES = PIECES * 64


@kernel
def piece_square_of(piece: Piece, square: Square) -> PieceSquare:
    return piece * 64 + square


@kernel
def piece_square_on(position: Position, square: Square) -> PieceSquare:
    return piece_square_of(position.piece_on[square], square)


@kernel
def orientation(colour: Colour, king: Square) -> Int:
    """The bits of a piece to flip: colour and rank for Black, and file for a king's-side king."""
    return colour * (64 | 56) | (7 if file_of(king) >= 4 else 0)


@kernel
def view_of(king_buckets: Span[U8], colour: Colour, king: Square) -> View:
    flips = orientation(colour, king)
    return king_buckets[king ^ flips & 63] << 7 | flips


@kernel
def bucket_of(view: View) -> Int:
    return view >> 7


@kernel
def seen_in(view: View, placed: PieceSquare) -> PieceSquare:
    return placed ^ view & 127


@kernel
def row_of_piece(view: View, placed: PieceSquare) -> Int:
    return bucket_of(view) * PIECE_SQUARES + seen_in(view, placed)
