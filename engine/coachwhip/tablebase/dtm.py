"""Looking a position up in our own tables. They know nothing of the fifty-move rule."""

from collections.abc import Mapping
from itertools import permutations
from typing import Any, cast

from coachwhip.board.bitboards import NO_SQUARE, has_several
from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import lacks_mating_material
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import EN_PASSANT, MoveList, flag_of
from coachwhip.board.pieces import KING, NO_PIECE, Colour
from coachwhip.board.position import Position, count_pieces, occupancy
from coachwhip.native.intrinsics import highest_bit, local, lowest_bit
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, Int, Record, Span
from coachwhip.native.memory import span_of
from coachwhip.tablebase.endings import MOST_PIECES, Ending, pieces_named
from coachwhip.tablebase.index import Lineup, index_of, lineup_of
from coachwhip.tablebase.packed_table import read_value
from coachwhip.tablebase.values import CHECKMATED, DRAW, NO_VALUE, Value, a_ply_earlier, better_of


class DistanceTable(Record):
    packed: Span[U8]  # Empty if the table is missing.
    lineup: Lineup
    swap: Colour


@kernel
def shelf_place(first: Int, second: Int) -> Int:
    """From the two pieces besides the kings. With three pieces the second is NO_PIECE."""
    return first * (NO_PIECE + 1) + second


def shelve(tables: Mapping[Ending, bytes]) -> Span[DistanceTable]:
    """Each packed table, under every place that a position of its ending can have."""
    shelf = (cast(Any, DistanceTable) * shelf_place(NO_PIECE, 0))()
    for ending, packed in tables.items():
        for swap in (1, 0):
            entry = DistanceTable(packed=span_of(packed), lineup=lineup_of(ending), swap=swap)
            for pieces in permutations(pieces_named(ending.white, ending.black)):
                second = pieces[1] ^ swap if len(pieces) > 1 else NO_PIECE
                shelf[shelf_place(pieces[0] ^ swap, second)] = entry
    return span_of(shelf)


@kernel
def stored_value(shelf: Span[DistanceTable], position: Position) -> Value:
    """As if no capture en passant were on offer."""
    if count_pieces(position) > MOST_PIECES:
        return NO_VALUE
    if lacks_mating_material(position):
        return DRAW
    pieces = occupancy(position) ^ position.by_kind[KING]
    second = position.piece_on[highest_bit(pieces)] if has_several(pieces) else NO_PIECE
    entry = shelf[shelf_place(position.piece_on[lowest_bit(pieces)], second)]
    if len(entry.packed) == 0:
        return NO_VALUE
    return read_value(entry.packed, index_of(entry.lineup, position, entry.swap))


@kernel
def with_en_passant(shelf: Span[DistanceTable], position: Position, stored: Value) -> Value:
    """If that capture is the only move, the stored mate or stalemate does not count."""
    if position.en_passant == NO_SQUARE:
        return stored
    moves, child = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    best = CHECKMATED
    for index in range(moves.count):
        if flag_of(moves.moves[index]) == EN_PASSANT:
            copy_make(position, moves.moves[index], child)
            best = better_of(best, a_ply_earlier(stored_value(shelf, child)))
        else:
            best = better_of(best, stored)
    return best


@kernel
def value_of(shelf: Span[DistanceTable], position: Position) -> Value:
    """For a position without castling rights."""
    return with_en_passant(shelf, position, stored_value(shelf, position))
