"""Counts the leaves of the move tree: the standard test of a move generator."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import MoveList
from coachwhip.board.position import Position
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import AtomicInt, Int, Record

MAX_PERFT_DEPTH = 100  # Bounds the stack.


class StopSignal(Record):
    is_set: AtomicInt


@kernel
def count_leaves(position: Position, depth: Int, stop: StopSignal) -> Int:
    """The last ply's moves are listed and counted, but not made."""
    if depth == 0:
        return 1
    moves = local(MoveList)
    list_legal_moves(position, moves)
    if depth == 1:
        return moves.count
    child = local(Position)
    leaves = 0
    for index in range(0 if stop.is_set else moves.count):
        copy_make(position, moves.moves[index], child)
        leaves += count_leaves(child, depth - 1, stop)
    return leaves
