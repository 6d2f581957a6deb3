"""The game that the host has set up."""

import chess

from coachwhip.board.notation import read_move, read_position
from coachwhip.errors import PositionError
from coachwhip.uci.commands import SetPosition


class HostedGame:
    """Hosts send the whole game before each move. Only the moves that differ are played."""

    def __init__(self) -> None:
        self._wanted = SetPosition("startpos")
        self._board = chess.Board()
        self._start = "startpos"
        self._moves: list[str] = []  # As the host wrote those on the board.
        self._chess960 = False

    def set_position(self, command: SetPosition) -> None:
        self._wanted = command
        if command.start is not None:
            self.board()

    def set_chess960(self, chess960: bool) -> None:
        self._chess960 = chess960

    def board(self) -> chess.Board:
        """Raises PositionError if the last position sent was bad: no older one stands in for it."""
        start, moves = self._wanted.start, self._wanted.moves
        if start is None:
            raise PositionError("the last position was refused")
        if (start, self._chess960) != (self._start, self._board.chess960):
            self._board = read_position(start, self._chess960)
            self._start, self._moves = start, []
        for _ in range(len(self._moves) - self._shared_plies(moves)):
            self._board.pop()
            self._moves.pop()
        for text in moves[len(self._moves) :]:
            self._board.push(read_move(self._board, text))
            self._moves.append(text)
        return self._board

    def _shared_plies(self, moves: tuple[str, ...]) -> int:
        for ply, (played, wanted) in enumerate(zip(self._moves, moves, strict=False)):
            if played != wanted:
                return ply
        return min(len(self._moves), len(moves))
