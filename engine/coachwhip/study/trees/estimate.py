"""Knuth's estimate of the size of a tree, from random walks down it."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import MoveList
from coachwhip.board.position import Position
from coachwhip.board.random_numbers import Dice, roll
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Float, Int


@kernel
def guess_nodes(position: Position, depth: Int, dice: Dice) -> Float:
    """As if every move led to a tree like that of one random move. It is right on average."""
    moves, child = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    if depth == 0 or moves.count == 0:
        return 1.0
    copy_make(position, moves.moves[roll(dice, moves.count)], child)
    return 1 + moves.count * guess_nodes(child, depth - 1, dice)
