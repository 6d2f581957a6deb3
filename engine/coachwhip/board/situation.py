"""A position, with the earlier ones of its game that it could repeat.

A game's last hundred plies are replayed before every move. In Python that would outlast a short
increment, so a kernel does it.
"""

from array import array
from collections import Counter
from typing import Annotated

import chess

from coachwhip.board.conversion import position_from
from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.legality import is_legal
from coachwhip.board.moves import NORMAL, Move, move_of
from coachwhip.board.position import Position
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Array, Int, Record, Span
from coachwhip.native.memory import span_of
from coachwhip.native.program import Program


class Replay(Record):
    positions: Annotated[Array[Position], FIFTY_MOVES + 1]


@kernel
def replay_moves(replay: Replay, moves: Span[Move]) -> Int:
    """From its first position. Returns how many were played before an illegal one."""
    for ply in range(len(moves)):
        if not is_legal(replay.positions[ply], moves[ply]):
            return ply
        copy_make(replay.positions[ply], moves[ply], replay.positions[ply + 1])
    return len(moves)


class Situation:
    def __init__(self, board: chess.Board, program: Program) -> None:
        self.board = board
        self.position = position_from(board, program)
        self._earlier = _earlier_positions(board, program)
        self.earlier_keys = array("Q", [position.key for position in self._earlier])
        """Oldest first."""

    def repeated(self) -> list[Position]:
        """Those that the game has had twice, so that one more visit draws it."""
        visits = Counter([*self.earlier_keys, self.position.key])
        return list({each.key: each for each in self._earlier if visits[each.key] > 1}.values())


def _earlier_positions(board: chess.Board, program: Program) -> list[Position]:
    """Back to the last capture, pawn move, castling or illegal move, such as a null move."""
    plies = min(board.halfmove_clock, len(board.move_stack), FIFTY_MOVES)
    while plies > 0:
        recent = board if plies == len(board.move_stack) else board.copy(stack=plies)
        start, replay, played = recent.root(), Replay(), 0
        if not start.was_into_check():
            replay.positions[0] = position_from(start, program)
            # Without its flag, castling stops the replay as an illegal move does.
            moves = [move_of(m.from_square, m.to_square, NORMAL) for m in recent.move_stack]
            played = program[replay_moves](replay, span_of(array("H", moves)))
        if played == plies:
            return [replay.positions[ply] for ply in range(plies)]
        plies -= played + 1
    return []
