"""Steps one thread's iterative deepening, a depth at a time."""

from collections.abc import Iterator

from coachwhip.driver.program import ENGINE
from coachwhip.driver.time_manager import Iteration
from coachwhip.driver.vote import first_move
from coachwhip.native.memory import clone
from coachwhip.search.iterative_deepening import (
    MISSED_WINDOW,
    STOPPED,
    begin_depth,
    continue_depth,
    describe,
)
from coachwhip.search.scores import NO_VALUE
from coachwhip.search.state import Found, Shared, Worker


class Deepening:
    """One thread's search of the root that its worker was given."""

    def __init__(self, worker: Worker, shared: Shared) -> None:
        self.lines: list[Found] = []
        """The best that is known, even after a stop in the middle of a depth."""
        self._worker = worker
        self._shared = shared

    def passes(self, last_depth: int) -> Iterator[Found | None]:
        """Yields None on finishing a depth, and the bound when the first line misses its window."""
        worker = self._worker
        for depth in range(1, last_depth + 1):
            ENGINE[begin_depth](worker, depth)
            while (outcome := self._continue()) == MISSED_WINDOW:
                bound = Found()
                ENGINE[describe](worker, 0, bound)
                yield bound
            if outcome == STOPPED:
                return
            yield None

    def last_iteration(self) -> Iteration:
        worker, best = self._worker, self.lines[0]
        return Iteration(
            best_move=first_move(best),
            value=best.value,
            former_value=best.value if worker.former_value == NO_VALUE else worker.former_value,
            node_share=worker.root_moves[0].nodes / max(worker.nodes, 1),
            changes_of_mind=worker.changes_of_mind,
        )

    def _continue(self) -> int:
        outcome = ENGINE[continue_depth](self._worker, self._shared)
        self.lines = [clone(self._worker.found[line]) for line in range(self._worker.line_count)]
        return outcome
