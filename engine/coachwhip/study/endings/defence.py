"""Perfect defence, read from the tablebase."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import NO_MOVE, Move, MoveList
from coachwhip.board.position import Position
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int, Record, Span
from coachwhip.tablebase.dtm import DistanceTable, value_of
from coachwhip.tablebase.values import DRAW, plies_to_mate

NEVER = 1000


class Oracle(Record):
    shelf: Span[DistanceTable]


@kernel
def plies_left(oracle: Oracle, position: Position) -> Int:
    """Until Black is mated, if both sides play perfectly. NEVER if the position is drawn."""
    value = value_of(oracle.shelf, position)
    return NEVER if value == DRAW else plies_to_mate(value)


@kernel
def most_stubborn_move(oracle: Oracle, position: Position) -> Move:
    """Black's move: the first of those that put mate off longest."""
    moves, child = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    best_move, longest = NO_MOVE, -1
    for index in range(moves.count):
        copy_make(position, moves.moves[index], child)
        plies = plies_left(oracle, child)
        if plies > longest:
            best_move, longest = moves.moves[index], plies
    return best_move
