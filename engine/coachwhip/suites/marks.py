"""Marks an engine's answers to a test suite."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from coachwhip.driver.reports import Score
from coachwhip.suites.problems import Puzzle
from coachwhip.suites.solvers import Attempt, BestSoFar

MateVerdict = Literal["exact", "longer", "shorter", "wrong_sign", "missed"]


@dataclass(frozen=True)
class Mark:
    puzzle: Puzzle
    final: BestSoFar
    nodes: int
    solved_after: float | None
    """The seconds from which the move was right and stayed right. None if it ended wrong."""

    @property
    def is_solved(self) -> bool:
        return self.solved_after is not None

    @property
    def points(self) -> int:
        return self.puzzle.points.get(self.final.move, 0) if self.final.move else 0

    @property
    def most_points(self) -> int:
        return max(self.puzzle.points.values(), default=0)

    @property
    def mate_verdict(self) -> MateVerdict | None:
        return judge_mate(self.puzzle.mate, self.final.score) if self.puzzle.mate else None


@dataclass(frozen=True)
class MateTotals:
    problems: int
    found: int
    """Of any length, for the right side."""
    exact: int
    shorter: int
    wrong_sign: int


@dataclass(frozen=True)
class SuiteTotals:
    positions: int
    solved: int
    points: int
    most_points: int
    mates: MateTotals
    nodes: int
    seconds: float


def judge_mate(given: int, score: Score | None) -> MateVerdict:
    if score is None or score.mate is None:
        return "missed"
    if (score.mate > 0) != (given > 0):
        return "wrong_sign"
    if score.mate == given:
        return "exact"
    return "longer" if abs(score.mate) > abs(given) else "shorter"


def mark_attempt(puzzle: Puzzle, attempt: Attempt) -> Mark:
    def is_right(choice: BestSoFar) -> bool:
        has_mate = not puzzle.mate or judge_mate(puzzle.mate, choice.score) in (
            "exact",
            "shorter",
        )
        return has_mate and puzzle.accepts(choice.move)

    right = list(takewhile(is_right, reversed(attempt.choices)))
    return Mark(puzzle, attempt.choices[-1], attempt.nodes, right[-1].seconds if right else None)


def add_up(marks: Sequence[Mark]) -> SuiteTotals:
    mates = Counter(mark.mate_verdict for mark in marks if mark.mate_verdict)
    return SuiteTotals(
        positions=len(marks),
        solved=sum(mark.is_solved for mark in marks),
        points=sum(mark.points for mark in marks),
        most_points=sum(mark.most_points for mark in marks),
        mates=MateTotals(
            problems=mates.total(),
            found=mates["exact"] + mates["longer"] + mates["shorter"],
            exact=mates["exact"],
            shorter=mates["shorter"],
            wrong_sign=mates["wrong_sign"],
        ),
        nodes=sum(mark.nodes for mark in marks),
        seconds=round(sum(mark.final.seconds for mark in marks), 3),
    )
