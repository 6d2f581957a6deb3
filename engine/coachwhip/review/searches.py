"""Searches whose results depend on the position alone, and not on what was searched before.

That is why a move gets the same reason in a game and alone, and why no search is made twice.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import chess

from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Progress, Score
from coachwhip.driver.skill import MOST_NODES, opinions_from
from coachwhip.opponent.cues import DEPTHS, Opinion
from coachwhip.pool import Analyst
from coachwhip.review.findings import Finding, finding_from, lengthened
from coachwhip.review.material import after
from coachwhip.review.reasons import Moves
from coachwhip.review.verdicts import Choice, Slip

DEFAULT_LIMITS = Limits(nodes=20_000)
"""Of the quick search. In nodes, so that a review is the same on any machine."""
LONG_FACTOR, LONG_EXTRA_PLIES = 4, 3
# So many of the other moves get a long search, if the survey puts them so near to the best.
CONTENDING_LOSS, MOST_CONTENDERS = Slip.MISTAKE.least_loss, 6
SURVEY_LIMITS = Limits(depth=DEPTHS[-1], nodes=MOST_NODES)
"""Those at which the model of people was fitted."""
DRAW = Finding(Score(centipawns=0))

Memory = dict[Hashable, Any]
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Survey:
    lines: list[Finding]
    """A rough one for every move, best first."""
    opinions: list[Opinion]


class Searcher:
    def __init__(self, analyst: Analyst, limits: Limits, memory: Memory | None = None) -> None:
        """`limits` are those of the quick search. Several searchers may share one `memory`."""
        self.quick = limits
        self.long = _longer(self.quick)
        self.deep = _longer(self.long)
        self._analyst = analyst
        self._memory = {} if memory is None else memory

    def finding(self, board: chess.Board) -> Finding:
        """From a long search, with a line that is long enough to show what it wins."""
        return self.with_line(board, self.lines(board, self.long)[0])

    def glance(self, board: chess.Board) -> Finding:
        """From a quick search."""
        return self.lines(board, self.quick)[0]

    def with_line(self, board: chess.Board, finding: Finding) -> Finding:
        return lengthened(finding, board, self.glance)

    def played_out(self, board: chess.Board, line: Moves, plies: int) -> Moves:
        """The line, continued by quick searches to so many plies or to the end of the game."""
        while len(line) < plies and (more := self.glance(after(board, *line)).line):
            line = (*line, *more)
        return line

    def lines(
        self, board: chess.Board, limits: Limits, count: int = 1, among: Sequence[chess.Move] = ()
    ) -> list[Finding]:
        """The best `count` lines, of all the moves or of those in `among`."""
        board, limits = _with_useful_history(board), replace(limits, root_moves=tuple(among))

        def work() -> list[Finding]:
            return search(self._analyst, board, limits, count)

        return self._once(board, (limits, count), work)

    def if_passed(self, board: chess.Board) -> Finding | None:
        """With the turn passed. None in check, or if the other side would then have no move."""
        if board.is_check():
            return None
        passed = after(board, chess.Move.null())
        finding = self.glance(passed)
        return self.with_line(passed, finding) if finding.line else None

    def survey(self, board: chess.Board) -> Survey:
        board, count = _with_useful_history(board), board.legal_moves.count()

        def work() -> Survey:
            reports: list[Progress] = []
            lines = search(self._analyst, board, SURVEY_LIMITS, count, reports)
            depths = [each.lines for each in reports if len(each.lines) == count]
            return Survey(lines, opinions_from(depths))

        return self._once(board, "survey", work)

    def alternatives(self, choice: Choice) -> list[Finding]:
        """A line for each move but the best and the played one. The better ones are exact."""
        known = (choice.move, choice.before.line[0])
        lines = self.survey(choice.board).lines
        rough = {each.line[0]: each for each in lines if each.line[0] not in known}
        if not rough:
            return []
        near = sum(choice.instead(each).loss < CONTENDING_LOSS for each in rough.values())
        exact = self.lines(choice.board, self.long, max(1, min(near, MOST_CONTENDERS)), list(rough))
        for each in exact:
            del rough[each.line[0]]
        # The long search preferred those to all the rest, whatever the survey thought.
        ceiling = exact[-1].score_for(choice.side)
        rest = [
            replace(each, score=exact[-1].score)
            if each.score_for(choice.side) > ceiling and each.score.mate is None
            else each
            for each in rough.values()
        ]
        return [*exact, *rest]

    def _once(self, board: chess.Board, question: Hashable, work: Callable[[], Answer]) -> Answer:
        key = (board.root().fen(), tuple(board.move_stack), board.chess960, question)
        if key not in self._memory:
            self._analyst.engine.new_game()
            self._memory[key] = work()
        answer: Answer = self._memory[key]
        return answer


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


def _longer(limits: Limits) -> Limits:
    return Limits(
        nodes=limits.nodes and limits.nodes * LONG_FACTOR,
        movetime=limits.movetime and limits.movetime * LONG_FACTOR,
        depth=limits.depth and limits.depth + LONG_EXTRA_PLIES,
    )


def _with_useful_history(board: chess.Board) -> chess.Board:
    """The earlier moves matter to a search only once some position has come twice."""
    earlier = board.copy(stack=board.halfmove_clock)
    while earlier.move_stack:
        if earlier.is_repetition(2):
            return board.copy(stack=board.halfmove_clock)
        earlier.pop()
    return board.copy(stack=False)
