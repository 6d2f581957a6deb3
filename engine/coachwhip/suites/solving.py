"""Puts a test position to Coachwhip or to another engine, as a new game."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import chess
import chess.engine

from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Progress, Score
from coachwhip.pool import Analyst
from coachwhip.suites.reading import Puzzle

# An engine that is this late with its move has hung.
GRACE_SECONDS = 30


@dataclass(frozen=True)
class Opinion:
    """What an engine would play, some time into its search."""

    move: chess.Move | None
    score: Score | None
    depth: int
    seconds: float


@dataclass(frozen=True)
class Answer:
    opinions: Sequence[Opinion]
    """In order of time. The last is the move played."""
    nodes: int


class Solver(Protocol):
    def solve(self, puzzle: Puzzle, limits: Limits) -> Answer: ...

    def stop(self) -> None: ...


class OwnSolver(Analyst):
    def solve(self, puzzle: Puzzle, limits: Limits) -> Answer:
        opinions = []

        def note(progress: Progress) -> None:
            for line in progress.lines[:1]:
                opinions.append(Opinion(line.moves[0], line.score, line.depth, progress.seconds))

        self.engine.new_game()
        return Answer(opinions, self.search(puzzle.board, limits, note).nodes)


class OutsideSolver:
    def __init__(self, engine: chess.engine.SimpleEngine) -> None:
        self._engine = engine

    def solve(self, puzzle: Puzzle, limits: Limits) -> Answer:
        self._engine.ping()  # So that the time to set options is not counted.
        watchdog = threading.Timer((limits.movetime or 0) + GRACE_SECONDS, self.stop)
        if limits.movetime is not None:
            watchdog.start()
        try:
            return self._listen(puzzle, limits)
        except chess.engine.EngineError as error:
            cause = "it ran far over its time" if watchdog.finished.is_set() else error
            raise chess.engine.EngineError(f"on line {puzzle.line_number}, {cause}") from None
        finally:
            watchdog.cancel()

    def stop(self) -> None:
        with suppress(RuntimeError):  # Its event loop has closed already.
            self._engine.close()

    def _listen(self, puzzle: Puzzle, limits: Limits) -> Answer:
        limit = chess.engine.Limit(time=limits.movetime, depth=limits.depth, nodes=limits.nodes)
        opinions, nodes, score, depth = [], 0, None, 0
        with self._engine.analysis(puzzle.board, limit, game=object()) as search:
            started_at = time.perf_counter()
            for info in search:
                nodes = info.get("nodes", nodes)
                if info.get("multipv", 1) != 1 or "score" not in info:
                    continue
                if "lowerbound" not in info and "upperbound" not in info:
                    exact = info["score"].relative
                    score, depth = Score(exact.score(), exact.mate()), info.get("depth", depth)
                for move in info.get("pv", [])[:1]:
                    opinions.append(Opinion(move, score, depth, time.perf_counter() - started_at))
            played = search.wait().move or None
        return Answer(
            [*opinions, Opinion(played, score, depth, time.perf_counter() - started_at)], nodes
        )
