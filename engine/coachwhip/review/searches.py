"""Searches whose results depend on the position alone, and not on what was searched before.

That is why a move gets the same reason in a game and alone, and why no search is made twice.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import chess

from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Progress, Score
from coachwhip.driver.skill import MOST_NODES, opinions_from
from coachwhip.opponent.cues import DEPTHS, Opinion
from coachwhip.pool import Analyst
from coachwhip.review.findings import Finding, finding_from, lengthened

DEFAULT_LIMITS = Limits(nodes=20_000)
"""Of the quick search. In nodes, so that a review is the same on any machine."""
LONG_FACTOR, LONG_EXTRA_PLIES = 4, 3
SHORT_FACTOR, SHORT_EXTRA_PLIES = 0.4, -2
DRAW = Finding(Score(centipawns=0))

Memory = dict[Hashable, list[Finding]]


class Searcher:
    def __init__(self, analyst: Analyst, limits: Limits, memory: Memory | None = None) -> None:
        """`limits` are those of the quick search. Several searchers may share one `memory`."""
        self.short = _scaled(limits, SHORT_FACTOR, SHORT_EXTRA_PLIES)
        self.quick = limits
        self.long = _scaled(limits, LONG_FACTOR, LONG_EXTRA_PLIES)
        self._analyst = analyst
        self._memory = {} if memory is None else memory

    def finding(self, board: chess.Board) -> Finding:
        """From a long search, with a line that is long enough to show what it wins."""
        return self.with_line(board, self.lines(board, self.long)[0])

    def with_line(self, board: chess.Board, finding: Finding) -> Finding:
        return lengthened(finding, board, lambda end: self.lines(end, self.quick)[0])

    def lines(
        self, board: chess.Board, limits: Limits, count: int = 1, among: Sequence[chess.Move] = ()
    ) -> list[Finding]:
        """The best `count` lines, of all the moves or of those in `among`."""
        board, limits = _with_useful_history(board), replace(limits, root_moves=tuple(among))
        key = (board.root().fen(), tuple(board.move_stack), board.chess960, limits, count)
        if key not in self._memory:
            self._analyst.engine.new_game()
            self._memory[key] = search(self._analyst, board, limits, count)
        return self._memory[key]

    def survey(self, board: chess.Board) -> tuple[list[Finding], list[Opinion]]:
        """A rough line for every move, best first, and what the model of people needs to know."""
        reports: list[Progress] = []
        count, limits = board.legal_moves.count(), Limits(depth=DEPTHS[-1], nodes=MOST_NODES)
        self._analyst.engine.new_game()
        findings = search(self._analyst, _with_useful_history(board), limits, count, reports)
        return findings, opinions_from([each.lines for each in reports if len(each.lines) == count])


def search(
    analyst: Analyst,
    board: chess.Board,
    limits: Limits,
    count: int = 1,
    reports: list[Progress] | None = None,
) -> list[Finding]:
    """With whatever the engine's table holds."""
    reports, usual = [] if reports is None else reports, analyst.engine.settings.multipv
    analyst.engine.configure(multipv=count)
    try:
        result = analyst.search(board, limits, reports.append)
    finally:
        analyst.engine.configure(multipv=usual)
    uses_tables = any(report.tablebase_hits for report in reports)
    return [finding_from(line, board.turn, uses_tables) for line in result.lines]


def _scaled(limits: Limits, factor: float, extra_plies: int) -> Limits:
    return Limits(
        nodes=limits.nodes and round(limits.nodes * factor),
        movetime=limits.movetime and limits.movetime * factor,
        depth=limits.depth and max(1, limits.depth + extra_plies),
    )


def _with_useful_history(board: chess.Board) -> chess.Board:
    """The earlier moves matter to a search only once some position has come twice."""
    earlier = board.copy(stack=board.halfmove_clock)
    while earlier.move_stack:
        if earlier.is_repetition(2):
            return board.copy(stack=board.halfmove_clock)
        earlier.pop()
    return board.copy(stack=False)
