"""Puts a test position to Coachwhip or to another engine, as a new game."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import chess

from coachwhip.client import ANSWER_SECONDS, Client, PeerError
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Progress, Score
from coachwhip.pool import Analyst
from coachwhip.suites.problems import Puzzle

# An engine that is this late with its move has hung.
GRACE_SECONDS = 30


@dataclass(frozen=True)
class BestSoFar:
    """What an engine would play, some time into its search."""

    move: chess.Move | None
    score: Score | None
    depth: int
    seconds: float
    uses_tables: bool = False


@dataclass(frozen=True)
class Attempt:
    choices: Sequence[BestSoFar]
    """In order of time. The last is the move played."""
    nodes: int


class Solver(Protocol):
    def solve(self, puzzle: Puzzle, limits: Limits) -> Attempt: ...

    def stop(self) -> None: ...


class OwnSolver(Analyst):
    def solve(self, puzzle: Puzzle, limits: Limits) -> Attempt:
        choices = []

        def note(progress: Progress) -> None:
            for line in progress.lines[:1]:
                move, uses_tables = line.moves[0], progress.tablebase_hits > 0
                choices.append(
                    BestSoFar(move, line.score, line.depth, progress.seconds, uses_tables)
                )

        self.engine.new_game()
        return Attempt(choices, self.search(puzzle.board, limits, note).nodes)


class OutsideSolver:
    def __init__(self, engine: Client) -> None:
        self._engine = engine

    def solve(self, puzzle: Puzzle, limits: Limits) -> Attempt:
        watchdog = threading.Timer((limits.movetime or 0) + GRACE_SECONDS, self.stop)
        try:
            self._prepare(puzzle.board)
            if limits.movetime is not None:
                watchdog.start()
            return self._listen(puzzle.board, limits)
        except PeerError as error:
            cause = "it ran far over its time" if watchdog.finished.is_set() else error
            raise PeerError(f"the engine failed on line {puzzle.line_number}: {cause}") from None
        finally:
            watchdog.cancel()

    def stop(self) -> None:
        self._engine.process.kill()

    def _prepare(self, board: chess.Board) -> None:
        if board.chess960 and "uci_chess960" not in self._engine.options:
            raise PeerError("it does not play Chess960")
        self._engine.prefer(UCI_Chess960=board.chess960)
        self._engine.patience = ANSWER_SECONDS
        self._engine.new_game()
        self._engine.patience = None  # A search to a depth may take any time.

    def _listen(self, board: chess.Board, limits: Limits) -> Attempt:
        milliseconds = limits.movetime and max(1, round(1000 * limits.movetime))
        asked = {"depth": limits.depth, "nodes": limits.nodes, "movetime": milliseconds}
        words = " ".join(f"{name} {value}" for name, value in asked.items() if value)
        choices, started_at = [], time.perf_counter()
        for report in self._engine.search(board, words):
            seconds = time.perf_counter() - started_at
            choices.append(BestSoFar(report.move, report.score, report.depth, seconds))
        return Attempt(choices, report.nodes)
