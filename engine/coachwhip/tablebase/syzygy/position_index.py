"""How a Syzygy table numbers positions.

The pieces fall into groups, and an index has a digit for each: which of the squares still free the
group takes. The leading group decides how the board is turned. It is one side's pawns; or else
three pieces that are each the only one of their sort; or else the two kings.
"""

from functools import cache
from itertools import permutations
from math import comb
from typing import Annotated

from coachwhip.board.bitboards import (
    RANK_1,
    Bitboard,
    Square,
    bit,
    file_of,
    rank_of,
    seen_by,
    without_lowest,
)
from coachwhip.board.pieces import PAWN, Colour, Piece, colour_of, kind_of
from coachwhip.board.position import Position, occupancy, pieces
from coachwhip.native.intrinsics import local, lowest_bit, popcount
from coachwhip.native.kernel import kernel, table
from coachwhip.native.layout import U8, U16, Array, Int, Record
from coachwhip.tablebase.symmetry import (
    MIRROR_FILES,
    TRANSPOSE,
    TRIANGLE,
    TRIANGLE_NUMBERS,
    above_diagonal,
    turn_for,
    turned,
)

MOST_PIECES = 7
PAWN_SQUARES = 48
# The placings of a leading group without pawns, by its size.
LEADING_PLACINGS = {2: 462, 3: 31_332}


class Numbering(Record):
    count: Int
    pieces: Annotated[Array[U8], MOST_PIECES]
    groups: Int
    group_sizes: Annotated[Array[Int], MOST_PIECES]
    weights: Annotated[Array[Int], MOST_PIECES]  # What a unit of each group's digit is worth.


class Squares(Record):
    of_piece: Annotated[Array[Square], MOST_PIECES]


@cache
def _leading_numbers(size: int) -> dict[tuple[int, ...], int]:
    """In order of how many pieces start the group on the diagonal, and then of their squares.

    The first piece off the diagonal is always below it.
    """
    placings = []
    for first in TRIANGLE:
        for others in permutations([square for square in range(64) if square != first], size - 1):
            heights = [above_diagonal(square) for square in (first, *others)]
            on_diagonal = next((slot for slot, height in enumerate(heights) if height), size)
            gaps = (file_of(first) - file_of(others[0]), rank_of(first) - rank_of(others[0]))
            kings_touch = size == 2 and max(map(abs, gaps)) == 1
            if not kings_touch and (on_diagonal == size or heights[on_diagonal] < 0):
                placings.append((on_diagonal, (first, *others)))
    return {squares: number for number, (_, squares) in enumerate(sorted(placings))}


@kernel
def edge_distance(square: Square) -> Int:
    return min(file_of(square), 7 - file_of(square))


@kernel
def pawn_number(square: Square) -> Int:
    """From 47 down: a2, h2, a3, h3 ... b2, g2 ... d7, e7. The highest pawn of a group leads it."""
    return (
        PAWN_SQUARES
        - 1
        - 12 * edge_distance(square)
        - 2 * (rank_of(square) - 1)
        - (square >> 2 & 1)
    )


def pawn_placings_below(pawns: int, square: Square) -> int:
    """The placings of a leading group whose leader is lower on this square's file."""
    return sum(comb(pawn_number(lower), pawns - 1) for lower in range(8 + square % 8, square, 8))


CHOOSE = table(Int, (64, MOST_PIECES), comb)
KING_PAIRS = table(U16, (10, 64), lambda a, b: _leading_numbers(2).get((TRIANGLE[a], b), 0))
TRIPLES = table(
    U16, (10, 64 * 64), lambda a, rest: _leading_numbers(3).get((TRIANGLE[a], *divmod(rest, 64)), 0)
)
PAWNS_BELOW = table(
    Int, (MOST_PIECES - 2, 56), lambda others, at: pawn_placings_below(others + 1, at)
)


@kernel
def squares_of(position: Position, piece: Piece, swap: Colour) -> Bitboard:
    return pieces(position, colour_of(piece) ^ swap, kind_of(piece))


@kernel
def leading_pawn(position: Position, piece: Piece, swap: Colour) -> Square:
    pawns = squares_of(position, piece, swap)
    leader = seen_by(swap, lowest_bit(pawns))
    while pawns:
        if pawn_number(seen_by(swap, lowest_bit(pawns))) > pawn_number(leader):
            leader = seen_by(swap, lowest_bit(pawns))
        pawns = without_lowest(pawns)
    return leader


@kernel
def subset_number(members: Bitboard, taken: Bitboard) -> Int:
    """Numbers the sets of one size among the squares that are not taken."""
    number = 0
    for size in range(1, popcount(members) + 1):
        square = lowest_bit(members)
        number += CHOOSE[square - popcount(taken & (bit(square) - 1))][size]
        members = without_lowest(members)
    return number


@kernel
def pawn_digit(squares: Squares, size: Int, leader: Square, turn: Int) -> Int:
    followers = 0
    for slot in range(size):
        if squares.of_piece[slot] != leader:
            followers |= bit(pawn_number(squares.of_piece[slot] ^ turn))
    return PAWNS_BELOW[size - 1][leader ^ turn] + subset_number(followers, 0)


@kernel
def piece_digit(squares: Squares, size: Int, turn: Int) -> Int:
    first = TRIANGLE_NUMBERS[turned(squares.of_piece[0], turn)]
    second = turned(squares.of_piece[1], turn)
    if size == 2:
        return KING_PAIRS[first][second]
    return TRIPLES[first][64 * second + turned(squares.of_piece[2], turn)]


@kernel
def piece_turn(squares: Squares, size: Int) -> Int:
    mirrors = turn_for(squares.of_piece[0], False) & ~TRANSPOSE
    for slot in range(size):
        height = above_diagonal(squares.of_piece[slot] ^ mirrors)
        if height:
            return mirrors | TRANSPOSE if height > 0 else mirrors
    return mirrors


@kernel
def number_of(numbering: Numbering, position: Position, swap: Colour) -> Int:
    """`swap` is 1 if Black has the pieces that the table gives to White."""
    squares = local(Squares)
    left = occupancy(position)
    for slot in range(numbering.count):
        square = lowest_bit(squares_of(position, numbering.pieces[slot], swap) & left)
        left ^= bit(square)
        squares.of_piece[slot] = seen_by(swap, square)

    if kind_of(numbering.pieces[0]) == PAWN:
        leader = leading_pawn(position, numbering.pieces[0], swap)
        turn = MIRROR_FILES if file_of(leader) >= 4 else 0
        index = numbering.weights[0] * pawn_digit(squares, numbering.group_sizes[0], leader, turn)
    else:
        turn = piece_turn(squares, numbering.group_sizes[0])
        index = numbering.weights[0] * piece_digit(squares, numbering.group_sizes[0], turn)

    taken, first = 0, 0
    for group in range(numbering.groups):
        members = 0
        for slot in range(first, first + numbering.group_sizes[group]):
            members |= bit(turned(squares.of_piece[slot], turn))
        if group > 0:
            barred = RANK_1 if kind_of(numbering.pieces[first]) == PAWN else 0
            index += numbering.weights[group] * subset_number(members, taken | barred)
        taken |= members
        first += numbering.group_sizes[group]
    return index
