"""Squares, numbered a1 = 0, b1 = 1 ... h8 = 63, and sets of squares as the bits of a word."""

from typing import TypeAlias

from coachwhip.board.pieces import WHITE, Colour
from coachwhip.native.intrinsics import lowest_bit, unsigned
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U64, Bool, Int

Square: TypeAlias = Int
Bitboard: TypeAlias = U64

NO_SQUARE = 64

EVERY_SQUARE = 0xFFFF_FFFF_FFFF_FFFF
FILE_A = 0x0101_0101_0101_0101
FILE_H = FILE_A << 7
RANK_1 = 0xFF
RANK_8 = RANK_1 << 56
BACK_RANKS = RANK_1 | RANK_8
LIGHT_SQUARES = 0x55AA_55AA_55AA_55AA


@kernel
def file_of(square: Square) -> Int:
    return square & 7


@kernel
def rank_of(square: Square) -> Int:
    return square >> 3


@kernel
def seen_by(colour: Colour, square: Square) -> Square:
    """The square with the board flipped for Black, so that each side starts on rank 1."""
    return square ^ (56 * colour)


@kernel
def forward_step(colour: Colour) -> Int:
    return 8 - 16 * colour


@kernel
def bit(square: Square) -> Bitboard:
    return unsigned(1) << square


@kernel
def contains(squares: Bitboard, square: Square) -> Bool:
    return squares >> square & 1 != 0


@kernel
def lowest_or_none(squares: Bitboard) -> Square:
    """One instruction on most CPUs, as NO_SQUARE is what they count for no bits."""
    return lowest_bit(squares) if squares else NO_SQUARE


@kernel
def without_lowest(squares: Bitboard) -> Bitboard:
    return squares & (squares - 1)


@kernel
def has_several(squares: Bitboard) -> Bool:
    return without_lowest(squares) != 0


@kernel
def own_rank(colour: Colour, rank: Int) -> Bitboard:
    """Counted from 0, at the colour's own end of the board."""
    return unsigned(RANK_1) << seen_by(colour, 8 * rank)


@kernel
def advance(squares: Bitboard, colour: Colour) -> Bitboard:
    return unsigned(squares << 8) if colour == WHITE else squares >> 8


@kernel
def shift_west(squares: Bitboard) -> Bitboard:
    return (squares & ~FILE_A) >> 1


@kernel
def shift_east(squares: Bitboard) -> Bitboard:
    return unsigned((squares & ~FILE_H) << 1)
