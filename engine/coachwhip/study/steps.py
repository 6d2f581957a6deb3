"""The engine's move generator, one step at a time from Python."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import Move, MoveList
from coachwhip.board.position import Position
from coachwhip.study.program import STUDY


def moves_in(moves: MoveList) -> list[Move]:
    return [moves.moves[index] for index in range(moves.count)]


def legal_moves(position: Position) -> list[Move]:
    moves = MoveList()
    STUDY[list_legal_moves](position, moves)
    return moves_in(moves)


def after(position: Position, move: Move) -> Position:
    child = Position()
    STUDY[copy_make](position, move, child)
    return child
