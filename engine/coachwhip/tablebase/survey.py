"""Kernels that visit every position of a finished table, to count results or to check them."""

from typing import Annotated

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import MoveList
from coachwhip.board.pieces import WHITE
from coachwhip.board.position import Position, king_square
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Array, Int, Record, Span
from coachwhip.tablebase.dtm import DistanceTable, value_of
from coachwhip.tablebase.index import Lineup, set_up
from coachwhip.tablebase.symmetry import above_diagonal
from coachwhip.tablebase.values import CHECKMATED, DRAW, a_ply_earlier, better_of


class ValueCounts(Record):
    """For each value: how many placings on the whole board have it, and the index of one."""

    placings: Annotated[Array[Int], 256]
    examples: Annotated[Array[Int], 256]


@kernel
def count_values(shelf: Span[DistanceTable], lineup: Lineup, side: Int, found: ValueCounts) -> None:
    position = local(Position)
    for index in range(side * lineup.side_size, (side + 1) * lineup.side_size):
        if set_up(lineup, index, position):
            value = value_of(shelf, position)
            found.examples[value] = index
            if lineup.pawns:
                found.placings[value] += 2
            else:
                found.placings[value] += 8 if above_diagonal(king_square(position, WHITE)) else 4


@kernel
def find_contradiction(shelf: Span[DistanceTable], lineup: Lineup, start: Int, count: Int) -> Int:
    """The first index whose value is not that of its best move, or -1.

    If there is none, the table is right: by induction on the distance to mate.
    """
    position, child, moves = local(Position), local(Position), local(MoveList)
    for index in range(start, start + count):
        if set_up(lineup, index, position):
            list_legal_moves(position, moves)
            best = DRAW if moves.count == 0 and not position.checkers else CHECKMATED
            for number in range(moves.count):
                copy_make(position, moves.moves[number], child)
                best = better_of(best, a_ply_earlier(value_of(shelf, child)))
            if best != value_of(shelf, position):
                return index
    return -1
