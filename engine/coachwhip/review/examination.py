"""Decides what to search in a game, and for how long.

1. Every position gets a quick search.
2. Where a move changed the score, the positions on both sides of it get a long one.
3. A slip gets its reason, and the other moves are scored. At a good move, the next best is.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

import chess

from coachwhip.driver.limits import Limits
from coachwhip.pgn.games import Game
from coachwhip.pool import Analyst, Outcome, Task, in_order
from coachwhip.review.coach import Coach
from coachwhip.review.findings import Finding
from coachwhip.review.judgements import Judgement, judge, judge_step, positions_of
from coachwhip.review.searches import DRAW, Memory, Searcher, search
from coachwhip.review.variations import Step
from coachwhip.review.verdicts import Choice

# Positions that one engine scans at a time, as a new game. Several engines can then share one
# game, and the result does not depend on how many there are.
STRETCH = 8


@dataclass
class _Case:
    """A game under examination."""

    game: Game
    boards: list[chess.Board]
    findings: dict[int, Finding] = field(default_factory=dict)
    confirmed: set[int] = field(default_factory=set)
    memory: Memory = field(default_factory=dict)

    def all_findings(self) -> list[Finding]:
        return [self.findings[index] for index in range(len(self.boards))]

    def judgements(self) -> list[Judgement]:
        return judge(self.game, self.boards, self.all_findings())

    def is_drawn_at(self, index: int) -> bool:
        """In the middle of a game, a draw that could be claimed was not."""
        board, is_last = self.boards[index], index == len(self.boards) - 1
        is_claimed = is_last and (board.is_repetition() or board.is_fifty_moves())
        return is_claimed or board.is_insufficient_material()


Stage = Callable[[Analyst, _Case, int], Finding]


class Examiner:
    def __init__(self, analysts: Sequence[Analyst], limits: Limits) -> None:
        """`limits` are those of the quick search."""
        self._analysts = analysts
        self._limits = limits

    def examine(self, games: Iterable[Game]) -> list[list[Finding]]:
        """For each game, a finding for the start and one after each move."""
        cases = [_Case(game, list(positions_of(game))) for game in games]
        self._run(self._scan, cases, lambda case: range(len(case.boards)), STRETCH)
        while self._run(self._confirm, cases, _doubtful_positions):
            pass
        self._run(self._reconsider, cases, _refuted_choices)
        while self._run(self._confirm, cases, _doubtful_positions):
            pass
        self._run(self._study, cases, _positions_to_study)
        return [case.all_findings() for case in cases]

    def with_reasons(self, game: Game, findings: Sequence[Finding]) -> list[Finding]:
        """For the findings of a journal from before reasons were stored."""
        case = _Case(game, list(positions_of(game)), dict(enumerate(findings)))
        self._run(self._study, [case], _positions_to_study)
        return case.all_findings()

    def examine_steps(self, steps: Sequence[Step]) -> list[list[Finding]]:
        """For moves of variations: the findings before and after each. No position comes twice."""
        memory: Memory = {}
        boards = [(step.board, step.board_after()) for step in steps]
        findings: dict[str, Finding] = {}

        def search_each(wanted: Iterable[chess.Board], is_long: bool) -> None:
            def work(analyst: Analyst, board: chess.Board) -> Finding:
                searcher = Searcher(analyst, self._limits, memory)
                if board.is_insufficient_material():
                    return DRAW
                return searcher.finding(board) if is_long else searcher.glance(board)

            distinct = {board.epd(): board for board in wanted}
            findings.update(zip(distinct, self._map(work, distinct.values()), strict=True))

        def found(index: int) -> list[Finding]:
            return [findings[board.epd()] for board in boards[index]]

        def study(analyst: Analyst, index: int) -> list[Finding]:
            each = judge_step(steps[index], found(index))
            if not each.slip:
                return found(index)
            coach = Coach(analyst, self._limits, memory)
            return [_explained(coach, each.choice), each.choice.after]

        search_each(chain.from_iterable(boards), is_long=False)
        choices = [judge_step(step, found(index)).choice for index, step in enumerate(steps)]
        doubtful = [pair for pair, each in zip(boards, choices, strict=True) if each.is_doubtful]
        search_each(chain.from_iterable(doubtful), is_long=True)
        return self._map(study, range(len(steps)))

    def _map(
        self, work: Callable[[Analyst, Task], Outcome], tasks: Iterable[Task]
    ) -> list[Outcome]:
        with closing(in_order(self._analysts, tasks, work)) as results:
            return list(results)

    def _run(
        self,
        stage: Stage,
        cases: Sequence[_Case],
        select: Callable[[_Case], Iterable[int]],
        stretch: int = 1,
    ) -> bool:
        """Replaces the findings of the positions selected. False if there were none."""

        def work(analyst: Analyst, task: tuple[_Case, list[int]]) -> dict[int, Finding]:
            case, indices = task
            if stretch > 1:
                analyst.engine.new_game()
            # Backwards, so that the table carries what happened later to the moves that led to it.
            return {index: stage(analyst, case, index) for index in reversed(indices)}

        tasks = [
            (case, list(indices))
            for case in cases
            for _, indices in groupby(sorted(select(case)), lambda index: index // stretch)
        ]
        for (case, _), findings in zip(tasks, self._map(work, tasks), strict=True):
            case.findings |= findings
        return bool(tasks)

    def _coach(self, analyst: Analyst, case: _Case) -> Coach:
        return Coach(analyst, self._limits, case.memory)

    def _scan(self, analyst: Analyst, case: _Case, index: int) -> Finding:
        board = case.boards[index]
        return DRAW if case.is_drawn_at(index) else search(analyst, board, self._limits)[0]

    def _confirm(self, analyst: Analyst, case: _Case, index: int) -> Finding:
        case.confirmed.add(index)
        searcher = self._coach(analyst, case).searcher
        return DRAW if case.is_drawn_at(index) else searcher.finding(case.boards[index])

    def _reconsider(self, analyst: Analyst, case: _Case, index: int) -> Finding:
        move = case.game.plies[index].move
        return self._coach(analyst, case).choice(case.boards[index], move).before

    def _study(self, analyst: Analyst, case: _Case, index: int) -> Finding:
        coach = self._coach(analyst, case)
        board, move = case.boards[index], case.game.plies[index].move
        choice = Choice(board, move, case.findings[index], case.findings[index + 1])
        if choice.is_best:
            return coach.with_runner_up(choice).before
        return _explained(coach, choice)


def _explained(coach: Coach, choice: Choice) -> Finding:
    """The finding before a slip, with its reason and the scores of the other moves."""
    # Graded alone, so that the reason owes nothing to the rest of the game, unless it is only
    # the game's next move that shows the fault.
    alone = coach.choice(choice.board, choice.move)
    reason = coach.reason(alone if alone.slip else choice)
    return replace(coach.surveyed(choice).before, reason=reason)


def _doubtful_positions(case: _Case) -> set[int]:
    moves = [index for index, each in enumerate(case.judgements()) if each.choice.is_doubtful]
    return {*moves, *(index + 1 for index in moves)} - case.confirmed


def _refuted_choices(case: _Case) -> list[int]:
    return [index for index, each in enumerate(case.judgements()) if each.choice.is_refuted]


def _positions_to_study(case: _Case) -> list[int]:
    judgements = enumerate(case.judgements())
    return [index for index, each in judgements if each.slip or each.could_be_only_move]
