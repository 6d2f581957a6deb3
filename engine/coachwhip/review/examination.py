"""Decides what to search in a game, and for how long.

1. Every position gets a quick search.
2. Where a move changed the score, the positions on both sides of it get a long one.
3. At a slip the other moves are scored, for practice. At a good move, the next best is.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby

import chess

from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Progress, Score
from coachwhip.pgn.games import Game
from coachwhip.pool import Analyst, in_order
from coachwhip.review.findings import Finding, finding_from, lengthened
from coachwhip.review.judgements import ONLY_MOVE_LOSS, Judgement, judge, positions_of
from coachwhip.review.verdicts import Choice, Slip

# Positions that one engine takes at a time, as a new game. Several engines can then share one
# game, and the result does not depend on how many there are.
STRETCH = 8
LONG_FACTOR, LONG_EXTRA_PLIES = 4, 3
# With a line for every move, the same effort reaches less far.
SURVEY_FEWER_PLIES = 3
DOUBTFUL_SWING = 0.7 * Slip.INACCURACY.least_loss
# The moves that a survey puts so near to the best are searched again, up to so many of them.
CONTENDING_LOSS, MOST_CONTENDERS = Slip.MISTAKE.least_loss, 6
OTHER_MOVE_PLIES = 2


@dataclass
class _Case:
    """A game under examination."""

    game: Game
    boards: list[chess.Board]
    findings: dict[int, Finding] = field(default_factory=dict)
    confirmed: set[int] = field(default_factory=set)

    def all_findings(self) -> list[Finding]:
        return [self.findings[index] for index in range(len(self.boards))]

    def judgements(self) -> list[Judgement]:
        return judge(self.game, self.boards, self.all_findings())


Search = Callable[[Analyst, _Case, int], Finding]


class Examiner:
    def __init__(self, analysts: Sequence[Analyst], limits: Limits) -> None:
        """`limits` are those of the quick search."""
        self._analysts = analysts
        self._quick = limits
        self._long = replace(
            limits,
            nodes=limits.nodes and limits.nodes * LONG_FACTOR,
            movetime=limits.movetime and limits.movetime * LONG_FACTOR,
            depth=limits.depth and limits.depth + LONG_EXTRA_PLIES,
        )

    def examine(self, games: Iterable[Game]) -> list[list[Finding]]:
        """For each game, a finding for the start and one after each move."""
        cases = [_Case(game, list(positions_of(game))) for game in games]
        self._run(self._scan, cases, lambda case: range(len(case.boards)))
        while self._run(self._confirm, cases, _doubtful_positions):
            pass
        self._run(self._add_others, cases, _positions_needing_others)
        return [case.all_findings() for case in cases]

    def _run(
        self, search: Search, cases: Sequence[_Case], select: Callable[[_Case], Iterable[int]]
    ) -> bool:
        """Replaces the findings of the positions selected. False if there were none."""

        def work(analyst: Analyst, task: tuple[_Case, list[int]]) -> dict[int, Finding]:
            case, indices = task
            analyst.engine.new_game()
            # Backwards, so that the table carries what happened later to the moves that led to it.
            return {index: search(analyst, case, index) for index in reversed(indices)}

        tasks = [
            (case, list(stretch))
            for case in cases
            for _, stretch in groupby(sorted(select(case)), lambda index: index // STRETCH)
        ]
        with closing(in_order(self._analysts, tasks, work)) as results:
            found = list(results)
        for (case, _), findings in zip(tasks, found, strict=True):
            case.findings |= findings
        return bool(tasks)

    def _scan(self, analyst: Analyst, case: _Case, index: int) -> Finding:
        return _finding_for(analyst, case, index, self._quick)

    def _confirm(self, analyst: Analyst, case: _Case, index: int) -> Finding:
        case.confirmed.add(index)
        finding = _finding_for(analyst, case, index, self._long)
        board = case.boards[index]
        return lengthened(finding, board, lambda end: _search(analyst, end, self._quick)[0])

    def _add_others(self, analyst: Analyst, case: _Case, index: int) -> Finding:
        before, after = case.findings[index], case.findings[index + 1]
        choice = Choice(case.boards[index], case.game.plies[index].move, before, after)
        known = (choice.move, before.line[0])
        moves = [move for move in choice.board.legal_moves if move not in known]
        search = self._runner_up if choice.is_best else self._survey
        others = search(analyst, choice, moves) if moves else []
        if not choice.is_best:
            others.append(replace(after, line=(choice.move, *after.line), others=()))
        others.sort(key=lambda other: -choice.instead(other).centipawns[1])
        shortened = (replace(other, line=other.line[:OTHER_MOVE_PLIES]) for other in others)
        return replace(before, others=tuple(shortened))

    def _runner_up(
        self, analyst: Analyst, choice: Choice, moves: list[chess.Move]
    ) -> list[Finding]:
        found = _search(analyst, choice.board, replace(self._quick, root_moves=moves))
        if choice.instead(found[0]).loss < ONLY_MOVE_LOSS:
            return found
        return _search(analyst, choice.board, replace(self._long, root_moves=moves))

    def _survey(self, analyst: Analyst, choice: Choice, moves: list[chess.Move]) -> list[Finding]:
        def scored(moves: list[chess.Move], limits: Limits) -> list[Finding]:
            depth = limits.depth and max(1, limits.depth - SURVEY_FEWER_PLIES)
            limits = replace(limits, root_moves=moves, depth=depth)
            return _search(analyst, choice.board, limits, len(moves))

        rough = scored(moves, self._quick)
        near = sum(choice.instead(other).loss < CONTENDING_LOSS for other in rough)
        count = max(1, min(near, MOST_CONTENDERS))
        return scored([other.line[0] for other in rough[:count]], self._long) + rough[count:]


def _doubtful_positions(case: _Case) -> set[int]:
    """A score that rose, or fell after the engine's own choice, is as suspect as a slip."""
    positions = set()
    for index, each in enumerate(case.judgements()):
        was, now = each.choice.chances
        if each.choice.slip or abs(was - now) >= DOUBTFUL_SWING:
            positions |= {index, index + 1}
    return positions - case.confirmed


def _positions_needing_others(case: _Case) -> list[int]:
    judgements = enumerate(case.judgements())
    return [index for index, each in judgements if each.slip or each.could_be_only_move]


def _finding_for(analyst: Analyst, case: _Case, index: int, limits: Limits) -> Finding:
    board = case.boards[index]
    # In the middle of a game, a draw that could be claimed was not.
    is_claimed = index == len(case.boards) - 1 and (board.is_repetition() or board.is_fifty_moves())
    if is_claimed or board.is_insufficient_material():
        return Finding(Score(centipawns=0))
    return _search(analyst, board, limits)[0]


def _search(analyst: Analyst, board: chess.Board, limits: Limits, lines: int = 1) -> list[Finding]:
    reports: list[Progress] = []
    analyst.engine.configure(multipv=lines)
    result = analyst.search(board, limits, reports.append)
    uses_tables = any(report.tablebase_hits for report in reports)
    return [finding_from(line, board.turn, uses_tables) for line in result.lines]
