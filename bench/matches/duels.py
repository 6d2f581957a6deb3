"""Plays a position out between two players in this process, with no clock."""

from collections.abc import Callable

import chess

from coachwhip import Engine, Limits
from coachwhip.play.game_endings import on_the_board

Mover = Callable[[chess.Board], chess.Move | None]


def searcher(engine: Engine, limits: Limits) -> Mover:
    return lambda board: engine.search(board, limits).move


def play_out(board: chess.Board, first: Mover, second: Mover) -> float:
    """Gives the points of `first`, which has the move. Every draw is claimed."""
    board, colour = board.copy(), board.turn
    while not on_the_board(board):
        move = (first if board.turn == colour else second)(board)
        assert move
        board.push(move)
    return float(board.turn != colour) if board.is_checkmate() else 0.5
