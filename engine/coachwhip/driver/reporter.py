"""Turns what the kernels found into lines that a caller can trust."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import chess

from coachwhip.board.conversion import decode_move
from coachwhip.board.situation import Situation
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reports import Bound, Line, Score, assembled
from coachwhip.driver.wdl import WDL_MODEL
from coachwhip.search.leads import as_centipawns, value_to_show
from coachwhip.search.scores import LEAST_MATE, MATE, TABLEBASE_WIN, is_decisive
from coachwhip.search.state import GAME_PLIES, Found
from coachwhip.search.transposition_table import EXACT, LOWER_BOUND, UPPER_BOUND
from coachwhip.tablebase.endgames import Endgames
from coachwhip.tablebase.outcomes import DRAWN, UNKNOWN, WINNING
from coachwhip.tablebase.root_verdicts import Mate, RootVerdict

# A certain win with no mate to show, less the plies until the tablebases prove it.
WON_CENTIPAWNS = 20_000
WON, DRAW, LOST = (1000, 0, 0), (0, 1000, 0), (0, 0, 1000)
BOUNDS: dict[int, Bound] = {
    EXACT: "exact",
    LOWER_BOUND: "lower",
    UPPER_BOUND: "upper",
}
Decoder = Callable[[int], chess.Move]
# For standard chess and for Chess960.
MOVES: list[Decoder] = [cache(partial(decode_move, chess960=each)) for each in (False, True)]


def centipawns_of(value: int, even_chance: int) -> int:
    if not is_decisive(value):
        return as_centipawns(value, even_chance)
    return (WON_CENTIPAWNS - max(TABLEBASE_WIN - abs(value), 0)) * (1 if value > 0 else -1)


def final_line(is_check: bool, turn: chess.Color) -> Line:
    """For checkmate or stalemate on the board."""
    if is_check:
        return Line((), Score(mate=0, turn=turn), 0, 0, LOST)
    return Line((), Score(0, turn=turn), 0, 0, DRAW)


def estimated_line(
    moves: tuple[chess.Move, ...],
    value: int,
    even_chance: int,
    pieces: int,
    turn: chess.Color,
    depth: int,
    selective_depth: int,
    bound: Bound = "exact",
) -> Line:
    score = _score_of(value, even_chance, turn)
    fields = {
        "moves": moves,
        "score": score,
        "depth": depth,
        "selective_depth": selective_depth,
        "wdl": _wdl(score.centipawns, pieces),
        "bound": bound,
    }
    return assembled(Line, fields)


# Making these afresh would be a tenth of the time of a bulk search to depth 1.
_wdl = lru_cache(1 << 15)(WDL_MODEL.thousandths)


@lru_cache(1 << 14)
def _score_of(value: int, even_chance: int, turn: chess.Color) -> Score:
    return Score(centipawns_of(value_to_show(value), even_chance), turn=turn)


def mating_line(mate: Mate, turn: chess.Color, depth: int, selective_depth: int) -> Line:
    moves = (mate.plies + 1) // 2 if mate.plies % 2 else -mate.plies // 2
    score, chances = Score(mate=moves, turn=turn), WON if moves > 0 else LOST
    return Line(mate.line, score, depth, max(selective_depth, mate.plies), chances)


def moves_of(found: Found, decode: Decoder) -> tuple[chess.Move, ...]:
    variation: Any = found.variation  # To Python it has a ctypes array, which can be sliced.
    if variation.length == 1:  # As at depth 1, where slicing would be felt.
        return (decode(variation.moves[0]),)
    return tuple(map(decode, variation.moves[: variation.length]))


def lacks_its_mate(found: Found) -> bool:
    """Whether it has a mate's value, and a line that the tablebases may be able to finish."""
    return abs(found.value) >= LEAST_MATE and found.bound == EXACT and not found.ends_in_mate


def searched_line(
    found: Found, decode: Decoder, even_chance: int, pieces: int, turn: chess.Color
) -> Line:
    """A mate is claimed only with a line that reaches it."""
    moves, value, bound = moves_of(found, decode), found.value, found.bound
    if found.ends_in_mate and bound == EXACT and len(moves) == MATE - abs(value):
        return mating_line(Mate(len(moves), moves), turn, found.depth, found.selective_depth)
    return estimated_line(
        moves, value, even_chance, pieces, turn, found.depth, found.selective_depth, BOUNDS[bound]
    )


class Reporter:
    """Adds what the tablebases know of the root, and of the end of a mating line."""

    def __init__(
        self, board: chess.Board, verdict: RootVerdict | None, endgames: Endgames, even_chance: int
    ) -> None:
        self.move_of = MOVES[board.chess960]
        self._board = board
        self._outcomes = verdict.outcomes if verdict else {}
        self._mates = {mate.line[0]: mate for mate in verdict.mates} if verdict else {}
        self._endgames = endgames
        self._even_chance = even_chance
        self._continued: dict[tuple[chess.Move, ...], Mate | None] = {}

    def line_of(self, found: Found) -> Line:
        moves, depths = moves_of(found, self.move_of), (found.depth, found.selective_depth)
        pieces, turn = self._board.occupied.bit_count(), self._board.turn
        line = searched_line(found, self.move_of, self._even_chance, pieces, turn)
        if mate := self._mates.get(moves[0]) or self._finished_mate(found, moves):
            return mating_line(mate, turn, *depths)
        outcome = self._outcomes.get(moves[0], UNKNOWN)
        if outcome == UNKNOWN or line.score.mate is not None:
            return line
        if outcome == DRAWN:
            return Line(moves, Score(0, turn=turn), *depths, DRAW)
        value = TABLEBASE_WIN if outcome == WINNING else -TABLEBASE_WIN
        return estimated_line(moves, value, self._even_chance, pieces, turn, *depths)

    def _finished_mate(self, found: Found, moves: tuple[chess.Move, ...]) -> Mate | None:
        if not lacks_its_mate(found):
            return None
        if moves not in self._continued:
            self._continued[moves] = self._continue(moves)
        mate = self._continued[moves]
        return mate if mate and mate.plies == MATE - abs(found.value) else None

    def _continue(self, moves: tuple[chess.Move, ...]) -> Mate | None:
        end = self._board.copy(stack=GAME_PLIES)
        for move in moves:
            end.push(move)
        if end.is_repetition():
            return None
        situation, replies = Situation(end, ENGINE), list(end.legal_moves)
        verdict = self._endgames.judge_root(situation, replies, 1, lambda: True)
        if verdict and verdict.mates:
            return Mate(len(moves) + verdict.mates[0].plies, moves + verdict.mates[0].line)
        return None
