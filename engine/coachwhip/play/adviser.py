"""The engine at full strength, however weakly it is playing: for hints, the tutor and its own
decisions to resign or to draw."""

from collections.abc import Iterator
from contextlib import contextmanager

import chess

from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Score
from coachwhip.engine import Engine
from coachwhip.pgn.results import DRAW
from coachwhip.play.game_endings import on_the_board
from coachwhip.pool import Analyst
from coachwhip.review.coach import Coach
from coachwhip.review.findings import Finding, finding_from
from coachwhip.review.searches import DEFAULT_LIMITS
from coachwhip.review.verdicts import DOUBTFUL_SWING, Choice, Slip
from coachwhip.settings import Settings

QUICK = DEFAULT_LIMITS
"""The review's first search, so that the tutor and the review agree."""


class Adviser:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def finding(self, board: chess.Board, limits: Limits = QUICK) -> Finding:
        with self._at_full_strength():
            return self._search(board, limits)

    def centipawns(self, board: chess.Board, side: chess.Color) -> int:
        return self.finding(board).centipawns_for(side, board.turn)

    def blunder_reason(self, after: chess.Board) -> str | None:
        """The review's sentence, if the move that led to this position is a blunder."""
        before = after.copy()
        move = before.pop()
        with self._at_full_strength():
            # Backwards, so that the table carries the refutation to the move's position.
            later = self._search(after, QUICK)
            glance = Choice(before, move, self._search(before, QUICK), later)
            was, now = glance.chances
            if not glance.slip and abs(was - now) < DOUBTFUL_SWING:
                return None
            coach = Coach(Analyst(self._engine))
            choice = coach.choice(before, move)
            return coach.reason(choice).sentence if choice.slip is Slip.BLUNDER else None

    def _search(self, board: chess.Board, limits: Limits) -> Finding:
        if (ending := on_the_board(board)) and ending.result == DRAW:
            return Finding(Score(centipawns=0))
        return finding_from(self._engine.search(board, limits).lines[0], board.turn)

    @contextmanager
    def _at_full_strength(self) -> Iterator[None]:
        engine, usual = self._engine, self._engine.settings
        engine.configure(skill_level=Settings.skill_level, limit_strength=False, own_book=False)
        try:
            yield
        finally:
            engine.configure(
                skill_level=usual.skill_level,
                limit_strength=usual.limit_strength,
                own_book=usual.own_book,
            )
            if usual.limit_strength or usual.skill_level != Settings.skill_level:
                engine.new_game()  # Or the table would make the next moves too good.
