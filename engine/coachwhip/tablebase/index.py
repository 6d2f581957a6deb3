"""Where a position stands in its table.

An index has the digits: side to move, anchor, and then one of base 64 for each other piece. Pawns
come first, so the positions that share a placing of the pawns lie together.
"""

from typing import Annotated

from coachwhip.board.bitboards import NO_SQUARE, Square, bit, contains, file_of, rank_of, seen_by
from coachwhip.board.copy_make import clear_board, finish_setup, put
from coachwhip.board.pieces import KING, PAWN, Colour, colour_of, kind_of
from coachwhip.board.position import Position, is_attacked, king_square, occupancy, pieces
from coachwhip.native.intrinsics import local, lowest_bit
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import U8, Array, Bool, Int, Record
from coachwhip.tablebase.endings import MOST_PIECES, Ending, pieces_named
from coachwhip.tablebase.symmetry import (
    TRIANGLE,
    TRIANGLE_NUMBERS,
    TRIANGLE_SQUARES,
    turn_for,
    turned,
)

PAWN_ANCHORS = 24


class Lineup(Record):
    """An ending's pieces, in the order of their digits."""

    count: Int
    pawns: Int
    side_size: Int  # The indices that each side to move has.
    pieces: Annotated[Array[U8], MOST_PIECES]


class Placing(Record):
    """A position, as the squares of a lineup's pieces."""

    side: Colour
    squares: Annotated[Array[Square], MOST_PIECES]


def lineup_of(ending: Ending) -> Lineup:
    """The strongest piece is last: its square matters least, so neighbours pack well."""
    ordered = pieces_named("K" + ending.white, "K" + ending.black)
    ordered.sort(key=lambda piece: (kind_of(piece) != PAWN, kind_of(piece) != KING, piece))
    pawns = str(ending).count("P")
    anchors = PAWN_ANCHORS if pawns else len(TRIANGLE)
    size = anchors * 64 ** (len(ordered) - 1)
    return Lineup(count=len(ordered), pawns=pawns, side_size=size, pieces=tuple(ordered))


@kernel
def digit_shift(lineup: Lineup, slot: Int) -> Int:
    return 6 * (lineup.count - 1 - slot)


@kernel
def turned_index(lineup: Lineup, placing: Placing, turn: Int) -> Int:
    """The turn must bring the anchor home."""
    anchor = turned(placing.squares[0], turn)
    index = (
        4 * (rank_of(anchor) - 1) + file_of(anchor) if lineup.pawns else TRIANGLE_NUMBERS[anchor]
    )
    for slot in range(1, lineup.count):
        index = 64 * index + turned(placing.squares[slot], turn)
    return placing.side * lineup.side_size + index


@kernel
def index_of(lineup: Lineup, position: Position, swap: Colour) -> Int:
    """`swap` is 1 if Black has the pieces that the lineup gives to White."""
    placing = local(Placing)
    placing.side = position.side ^ swap
    left = occupancy(position)
    for slot in range(lineup.count):
        piece = lineup.pieces[slot]
        square = lowest_bit(pieces(position, colour_of(piece) ^ swap, kind_of(piece)) & left)
        left ^= bit(square)
        placing.squares[slot] = seen_by(swap, square)
    return turned_index(lineup, placing, turn_for(placing.squares[0], lineup.pawns > 0))


@inline_kernel
def find_placing(lineup: Lineup, index: Int, placing: Placing) -> None:
    placing.side = int(index >= lineup.side_size)
    digits = index - placing.side * lineup.side_size
    for slot in range(lineup.count - 1, 0, -1):
        placing.squares[slot] = digits & 63
        digits >>= 6
    placing.squares[0] = (
        8 * (digits // 4 + 1) + digits % 4 if lineup.pawns else TRIANGLE_SQUARES[digits]
    )


@kernel
def set_up(lineup: Lineup, index: Int, position: Position) -> Bool:
    """Whether the index is that of a legal position."""
    placing = local(Placing)
    find_placing(lineup, index, placing)
    clear_board(position)
    for slot in range(lineup.count):
        square = placing.squares[slot]
        if contains(occupancy(position), square) or (slot < lineup.pawns and not 8 <= square < 56):
            return False
        put(position, lineup.pieces[slot], square)
    side = placing.side
    if is_attacked(position, king_square(position, side ^ 1), side, occupancy(position)):
        return False
    finish_setup(position, side, 0, NO_SQUARE)
    return True
