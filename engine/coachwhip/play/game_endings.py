"""The ways in which a game ends."""

from collections.abc import Callable
from dataclasses import dataclass

import chess

from coachwhip.pgn.results import DRAW


@dataclass(frozen=True)
class Ending:
    result: str
    reason: str
    termination: str = "normal"
    """As PGN's tag of that name has it."""


AGREEMENT = Ending(DRAW, "Draw by agreement")


def on_the_board(board: chess.Board) -> Ending | None:
    """A draw that could be claimed is taken as claimed."""
    if board.is_checkmate():
        return Ending(loss_for(board.turn), f"{side_name(board.turn)} is checkmated")
    draws: dict[str, Callable[[], bool]] = {
        "stalemate": board.is_stalemate,
        "insufficient material": board.is_insufficient_material,
        "the fifty-move rule": board.is_fifty_moves,
        "threefold repetition": lambda: board.halfmove_clock >= 8 and board.is_repetition(),
    }
    return next((Ending(DRAW, f"Draw by {why}") for why, holds in draws.items() if holds()), None)


def resignation(side: chess.Color) -> Ending:
    return Ending(loss_for(side), f"{side_name(side)} resigns")


def flag_fall(board: chess.Board) -> Ending:
    """Of the side to move."""
    side, other = side_name(board.turn), side_name(not board.turn)
    if board.has_insufficient_material(not board.turn):
        return Ending(DRAW, f"{side} is out of time, but {other} cannot mate", "time forfeit")
    return Ending(loss_for(board.turn), f"{side} loses on time", "time forfeit")


def side_name(side: chess.Color) -> str:
    return chess.COLOR_NAMES[side].capitalize()


def loss_for(side: chess.Color) -> str:
    return "0-1" if side == chess.WHITE else "1-0"
