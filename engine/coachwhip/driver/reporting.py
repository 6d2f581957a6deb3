"""Turns what the kernels found into lines that a caller can trust."""

from typing import Literal

import chess

from coachwhip.board.conversion import decode_move
from coachwhip.driver.chances import CHANCES
from coachwhip.driver.deepening import Found
from coachwhip.driver.reports import Line, Score
from coachwhip.evaluation.network import PAWN_SCORE
from coachwhip.native.intrinsics import divide
from coachwhip.search.scores import LEAST_MATE, MATE, TABLEBASE_WIN, is_decisive
from coachwhip.search.state import GAME_PLIES
from coachwhip.search.table import EXACT, LOWER_BOUND, UPPER_BOUND
from coachwhip.tablebase.endgames import Endgames
from coachwhip.tablebase.outcomes import DRAWN, LOSING, UNKNOWN, WINNING
from coachwhip.tablebase.verdicts import Mate, RootVerdict

# A certain win with no mate to show, less the plies until the tablebases prove it.
WON_CENTIPAWNS = 20_000
WON, DRAW, LOST = (1000, 0, 0), (0, 1000, 0), (0, 0, 1000)
BOUNDS: dict[int, Literal["exact", "lower", "upper"]] = {
    EXACT: "exact",
    LOWER_BOUND: "lower",
    UPPER_BOUND: "upper",
}


def centipawns_of(value: int) -> int:
    if not is_decisive(value):
        return divide(100 * value, PAWN_SCORE)
    return (WON_CENTIPAWNS - max(TABLEBASE_WIN - abs(value), 0)) * (1 if value > 0 else -1)


def final_line(board: chess.Board) -> Line:
    """For checkmate or stalemate on the board."""
    if board.is_check():
        return Line((), Score(mate=0), 0, 0, LOST)
    return Line((), Score(centipawns=0), 0, 0, DRAW)


def estimated_line(
    board: chess.Board, moves: tuple[chess.Move, ...], value: int, depth: int
) -> Line:
    centipawns = centipawns_of(value)
    chances = CHANCES.thousandths(centipawns, board.occupied.bit_count())
    return Line(moves, Score(centipawns), depth, depth, chances)


def mating_line(mate: Mate, depth: int, selective_depth: int) -> Line:
    moves = (mate.plies + 1) // 2 if mate.plies % 2 else -mate.plies // 2
    chances = WON if moves > 0 else LOST
    return Line(mate.line, Score(mate=moves), depth, max(selective_depth, mate.plies), chances)


class Reporter:
    def __init__(self, board: chess.Board, verdict: RootVerdict | None, endgames: Endgames) -> None:
        self._board = board
        self._outcomes = verdict.outcomes if verdict else {}
        self._mates = {mate.line[0]: mate for mate in verdict.mates} if verdict else {}
        self._endgames = endgames
        self._continued: dict[tuple[chess.Move, ...], Mate | None] = {}

    def move_of(self, move: int) -> chess.Move:
        return decode_move(move, self._board.chess960)

    def line_of(self, found: Found) -> Line:
        moves = tuple(map(self.move_of, found.moves))
        if mate := self._mates.get(moves[0]) or self._shown_mate(found, moves):
            return mating_line(mate, found.depth, found.selective_depth)
        outcome = self._outcomes.get(moves[0], UNKNOWN)
        if outcome == DRAWN:
            return Line(moves, Score(centipawns=0), found.depth, found.selective_depth, DRAW)
        value = {WINNING: TABLEBASE_WIN, LOSING: -TABLEBASE_WIN}.get(outcome, found.value)
        line = estimated_line(self._board, moves, value, found.depth)
        bound = BOUNDS[found.bound] if outcome == UNKNOWN else "exact"
        return Line(moves, line.score, found.depth, found.selective_depth, line.wdl, bound)

    def _shown_mate(self, found: Found, moves: tuple[chess.Move, ...]) -> Mate | None:
        """A mate is claimed only with a line that reaches it, through the tablebases if need be."""
        if abs(found.value) < LEAST_MATE or found.bound != EXACT:
            return None
        plies = MATE - abs(found.value)
        if found.ends_in_mate:
            return Mate(plies, moves) if len(moves) == plies else None
        if moves not in self._continued:
            self._continued[moves] = self._continue(moves)
        mate = self._continued[moves]
        return mate if mate and mate.plies == plies else None

    def _continue(self, moves: tuple[chess.Move, ...]) -> Mate | None:
        end = self._board.copy(stack=GAME_PLIES)
        for move in moves:
            end.push(move)
        if end.is_repetition():
            return None
        verdict = self._endgames.judge_root(end, list(end.legal_moves), 1, lambda: True)
        if verdict and verdict.mates:
            return Mate(len(moves) + verdict.mates[0].plies, moves + verdict.mates[0].line)
        return None
