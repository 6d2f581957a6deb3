"""Steps the prover through the question that a limit of `mate` asks, so many nodes at a time."""

from array import array
from collections.abc import Generator
from typing import TypeVar

import chess

from coachwhip.board.conversion import decode_move, encode_move
from coachwhip.board.copy_make import copy_make
from coachwhip.board.moves import NO_MOVE
from coachwhip.board.position import Position
from coachwhip.board.situation import Situation
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reporter import mating_line
from coachwhip.driver.reports import Line
from coachwhip.native.memory import allocate, span_of
from coachwhip.search.prover import Prover, successful_move
from coachwhip.search.scores import MAX_PLY
from coachwhip.search.state import Shared
from coachwhip.tablebase.root_verdicts import Mate

T = TypeVar("T")
Steps = Generator[None, None, T]
"""Yields whenever the prover has been stopped, and goes on from what its table holds."""


class MateProof:
    """Whether either side mates within `most_moves`, if the game goes on with one of `moves`."""

    def __init__(
        self,
        shared: Shared,
        situation: Situation,
        moves: list[chess.Move],
        most_moves: int,
        lines: int,
    ) -> None:
        self.most_moves = most_moves
        self.mates: list[Mate] = []
        """The best for the side to move first, and no more than `lines`."""
        self.is_refuted = False
        self._shared = shared
        board = situation.board
        self._chess960, self._turn = board.chess960, board.turn
        self._lines = lines
        codes = [encode_move(board, move) for move in moves]
        self._children = {code: _after(situation.position, code) for code in codes}
        self._prover = allocate(Prover)
        self._prover.repeated = span_of(array("Q", [each.key for each in situation.repeated()]))
        self._steps = self._settle()

    @property
    def nodes(self) -> int:
        return self._prover.nodes

    def advance(self, node_limit: int) -> None:
        """Until it is settled, the search is stopped, or `nodes` reaches the limit."""
        if self.nodes < node_limit:
            self._prover.node_limit, self._prover.has_stopped = node_limit, False
            next(self._steps, None)

    def merged_with(self, searched: tuple[Line, ...]) -> tuple[Line, ...]:
        """As many lines as the search gave, those that are proved first."""
        proved = [mating_line(mate, self._turn, searched[0].depth, 1) for mate in self.mates]
        firsts = {line.moves[0] for line in proved}
        others = [line for line in searched if line.moves[0] not in firsts]
        return (*proved, *others)[: len(searched)]

    def _settle(self) -> Steps[None]:
        holding_out = list(self._children)
        for plies in range(1, min(2 * self.most_moves, MAX_PLY) + 1):
            if plies % 2:
                for move, child in self._children.items():
                    if len(self.mates) < self._lines and (yield from self._mates(child, plies - 1)):
                        self.mates.append((yield from self._trace(move, plies)))
            else:
                while holding_out:
                    if not (yield from self._mates(self._children[holding_out[-1]], plies - 1)):
                        break
                    holding_out.pop()
                if not holding_out:
                    self.mates = yield from self._longest_defences()
            if self.mates:
                return
        self.is_refuted = 2 * self.most_moves <= MAX_PLY

    def _longest_defences(self) -> Steps[list[Mate]]:
        """For a root at which every move is mated."""
        lengths = dict.fromkeys(self._children, 2)
        for move, child in self._children.items():
            while not (yield from self._mates(child, lengths[move] - 1)):
                lengths[move] += 2
        defences = []
        for move in sorted(lengths, key=lambda move: -lengths[move])[: self._lines]:
            defences.append((yield from self._trace(move, lengths[move])))
        return defences

    def _trace(self, first: int, plies: int) -> Steps[Mate]:
        """The line of a mate that takes exactly these plies."""
        line, position = [first], self._children[first]
        for left in range(plies - 1, 0, -1):
            # The best defence is one that would have been enough against a move fewer.
            line.append((yield from self._move(position, left if left % 2 else left - 2)))
            position = _after(position, line[-1])
        return Mate(plies, tuple(decode_move(move, self._chess960) for move in line))

    def _mates(self, position: Position, plies: int) -> Steps[bool]:
        has_move = (yield from self._move(position, plies)) != NO_MOVE
        return has_move if plies % 2 else not has_move

    def _move(self, position: Position, plies: int) -> Steps[int]:
        while True:
            move = ENGINE[successful_move](self._prover, self._shared, position, plies)
            if not self._prover.has_stopped:
                return move
            yield


def _after(position: Position, move: int) -> Position:
    child = Position()
    ENGINE[copy_make](position, move, child)
    return child
