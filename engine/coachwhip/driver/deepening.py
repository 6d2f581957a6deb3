"""Iterative deepening: search to depth 1, then 2, and so on. Each orders the next."""

from collections.abc import Iterator
from dataclasses import dataclass

from coachwhip.driver.program import ENGINE
from coachwhip.search import tunables as tune
from coachwhip.search.root import end_at_draw, search_root, sort_root_moves
from coachwhip.search.scores import INFINITY, MAX_DEPTH, is_decisive, is_loss, is_win
from coachwhip.search.state import Shared, Worker
from coachwhip.search.table import EXACT, LOWER_BOUND

# After a fail high the depth is lowered a little each time, as the move is good enough already.
MOST_FAIL_HIGH_PLIES = 3


@dataclass(frozen=True)
class Found:
    """A root move's line, as the kernels write it."""

    moves: list[int]
    value: int
    bound: int
    depth: int
    selective_depth: int
    ends_in_mate: bool


class Deepening:
    """One thread's search of the root that its worker was given."""

    def __init__(self, worker: Worker, shared: Shared, group_ends: list[int]) -> None:
        """There is a line for each of `group_ends`, chosen from the root moves before that end."""
        self.lines: list[Found] = []
        """The best that is known, even after a stop in the middle of a depth."""
        self._worker = worker
        self._shared = shared
        self._group_ends = group_ends

    def passes(self, max_depth: int) -> Iterator[Found | None]:
        """Yields None on finishing a depth, and the bound when the first line misses its window."""
        worker = self._worker
        for depth in range(1, max(1, min(max_depth, MAX_DEPTH)) + 1):
            worker.root_depth = depth
            for index, end in enumerate(self._group_ends):
                yield from self._aspire(index, end, depth)
                if worker.has_stopped:
                    return
                ENGINE[sort_root_moves](worker, self._group_ends.index(end), index + 1)
            self.lines = [self._found(index, depth) for index in range(len(self._group_ends))]
            worker.may_stop = True
            yield None

    def best_move_share(self) -> float:
        return self._worker.root_moves[0].nodes / max(self._worker.nodes, 1)

    def _aspire(self, index: int, end: int, depth: int) -> Iterator[Found]:
        """A narrow window about the last value cuts more. Widen it whenever the value falls out."""
        alpha, beta, window = -INFINITY, INFINITY, ENGINE.tuned(tune.ASPIRATION_WINDOW)
        if depth >= ENGINE.tuned(tune.ASPIRATION_MIN_DEPTH):
            guess = self.lines[index].value
            window += guess * guess // ENGINE.tuned(tune.ASPIRATION_SCORE_DIVISOR)
            alpha, beta = max(guess - window, alpha), min(guess + window, beta)
        fail_highs = 0
        while True:
            reduced = max(depth - min(fail_highs, MOST_FAIL_HIGH_PLIES), 1)
            value = ENGINE[search_root](
                self._worker, self._shared, index, end, alpha, beta, reduced
            )
            if alpha < value < beta and not self._worker.has_stopped:
                return
            if len(self._group_ends) == 1:
                self._keep_if_better(depth)
                if not self._worker.has_stopped:
                    yield self._found(0, depth)
            if self._worker.has_stopped:
                return
            if value <= alpha:
                alpha, beta, fail_highs = max(value - window, -INFINITY), (alpha + beta + 1) // 2, 0
            elif is_decisive(value):  # Only a value inside the window comes with its line.
                beta, fail_highs = INFINITY, 0
            else:
                beta, fail_highs = min(value + window, INFINITY), fail_highs + 1
            window += 1 + window * ENGINE.tuned(tune.ASPIRATION_GROWTH_PERCENT) // 100

    def _keep_if_better(self, depth: int) -> None:
        """An unfinished depth may find a better move, but cannot prove a loss or undo a win."""
        best = self._worker.root_moves[0]
        is_news = best.bound == EXACT or best.move != self.lines[0].moves[0]
        loses_a_win = is_win(self.lines[0].value) and best.value <= self.lines[0].value
        if best.bound & LOWER_BOUND and is_news and not (is_loss(best.value) or loses_a_win):
            self.lines = [self._found(0, depth)]

    def _found(self, index: int, depth: int) -> Found:
        candidate = self._worker.root_moves[index]
        variation = candidate.variation
        ends_in_mate = ENGINE[end_at_draw](self._worker, variation)
        moves = [variation.moves[ply] for ply in range(variation.length)]
        deepest = max(candidate.selective_depth, 1)
        return Found(moves, candidate.value, candidate.bound, depth, deepest, ends_in_mate)
