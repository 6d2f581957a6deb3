"""Runs one search. The pool's threads search; the caller's thread keeps time and reports."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from queue import SimpleQueue

from coachwhip.driver.control import Control
from coachwhip.driver.iterations import Deepening
from coachwhip.driver.limits import Limits
from coachwhip.driver.mate_proof import MateProof
from coachwhip.driver.problem import Problem
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reporter import Reporter
from coachwhip.driver.reports import Line, Progress
from coachwhip.driver.thread_pool import SearchThread, ThreadPool
from coachwhip.driver.threads import next_within
from coachwhip.driver.time_manager import Clock
from coachwhip.driver.vote import elect
from coachwhip.search.scores import LEAST_MATE, MATE, MAX_DEPTH
from coachwhip.search.state import Found
from coachwhip.search.transposition_table import UPPER_BOUND, begin_search, fullness

# Bounds and the current move are reported only once a search is long enough for someone to watch.
WATCHED_AFTER_SECONDS = 1.0
CURRENT_MOVE_SECONDS = 0.25
HEARTBEAT_SECONDS = 2.0
# Under a clock, a mate is played once the depth is this far beyond it.
MATE_CONFIRMED_PLIES = 12
PREPARATION_SHARE = 0.5
NO_NODE_LIMIT = 2**62
# Looking for a mate, the prover follows each depth with this many nodes for each of the search's,
# which cost about ten times as much. Past a short mate it can seldom finish, and gets little.
SHORT_MATE_MOVES = 5
PROVER_SHARE_IF_SHORT, PROVER_SHARE_IF_LONG = 16, 1
# Where there is no mate, the search still goes this deep, to have a sound move to answer with.
DEPTH_WITHOUT_MATE = 8

News = tuple[list[Found], Progress]


def most_depth(limits: Limits) -> int:
    return MAX_DEPTH if limits.depth is None else int(max(1, min(limits.depth, MAX_DEPTH)))


def most_nodes(limits: Limits) -> int:
    return NO_NODE_LIMIT if limits.nodes is None else int(max(0, min(limits.nodes, NO_NODE_LIMIT)))


def most_mate_moves(limits: Limits) -> int | None:
    return None if limits.mate is None else int(max(1, min(limits.mate, MATE)))


def plies_to_mate(line: Found) -> float:
    return MATE - abs(line.value) if abs(line.value) >= LEAST_MATE else math.inf


def is_time_to_move(clock: Clock, problem: Problem, search: Deepening) -> bool:
    """Tells the clock of the depth that has just been finished."""
    best = search.lines[0]
    is_obvious = problem.is_forced or best.depth >= plies_to_mate(best) + MATE_CONFIRMED_PLIES
    clock.note_depth(search.last_iteration(), is_obvious)
    return clock.time_left() <= 0


class Supervisor:
    def __init__(
        self,
        pool: ThreadPool,
        limits: Limits,
        control: Control,
        clock: Clock,
        on_progress: Callable[[Progress], None],
    ) -> None:
        self.root_hits = 0
        self.proof: MateProof | None = None
        """Takes turns with the first thread's search."""
        self.depths: list[list[Found]] = []
        """The first thread's lines at each depth that it has finished."""
        self._pool = pool
        self._limits = limits
        self._control = control
        self._clock = clock
        self._on_progress = on_progress
        # Lines to report from the first thread, or None just to wake the caller.
        self._news: SimpleQueue[News | None] = SimpleQueue()
        self._has_root = self._has_finished = False
        self._last_report = 0.0
        self._last_move_number = 0
        for thread in pool.threads:
            thread.worker.nodes = thread.worker.tablebase_hits = 0

    @property
    def nodes(self) -> int:
        searched = sum(thread.worker.nodes for thread in self._pool.threads)
        return searched + (self.proof.nodes if self.proof else 0)

    def search(
        self, problem: Problem, reporter: Reporter, thread_count: int, shown: int
    ) -> tuple[Line, ...]:
        """Reports the first `shown` lines as they deepen. The caller reports the final ones."""
        shared, threads = self._pool.shared, self._pool.threads[:thread_count]
        ENGINE[begin_search](shared.table)
        shared.stop = 0
        searches = [Deepening(thread.worker, shared) for thread in threads]
        try:
            with self._control._telling(self._wake):
                for thread, search in zip(threads, searches, strict=True):
                    thread.worker.node_limit = most_nodes(self._limits) // len(threads)
                    role = self._lead if thread is threads[0] else self._help
                    thread.start(partial(role, problem, thread, search))
                self._watch(reporter, shown)
        finally:
            shared.stop = 1
            self._pool.finish()
        return tuple(map(reporter.line_of, self._elect(searches)))

    def is_impatient(self) -> bool:
        """Whether work before the search, such as reading tablebases, should be abandoned."""
        budget = min(self._clock.soft, self._clock.hard) * PREPARATION_SHARE
        is_late = self._clock.elapsed() >= budget and not self._clock.is_pondering
        return is_late or self._control.is_stopped

    def await_release(self) -> None:
        """Analysis and pondering must not answer until told to, even with nothing left to do."""
        with self._control._telling(self._wake):
            while not self._control.is_stopped and (
                self._limits.infinite or self._clock.is_pondering
            ):
                next_within(
                    self._news, HEARTBEAT_SECONDS
                )  # Windows cannot interrupt an endless wait.

    def linger(self, share: float) -> None:
        """Under a clock, wait until this share of a move's usual time has gone."""
        clock = self._clock
        if not clock.is_running:
            return
        until = min(clock.soft * share, clock.hard * PREPARATION_SHARE)
        with self._control._telling(self._wake):
            while not self._control.is_stopped and (left := until - clock.elapsed()) > 0:
                next_within(self._news, min(left, HEARTBEAT_SECONDS))

    def report(self, lines: tuple[Line, ...]) -> None:
        self._publish(replace(self._progress(), lines=lines, depth=lines[0].depth))

    def _progress(self) -> Progress:
        """The counts as they stand, with no lines."""
        workers = [thread.worker for thread in self._pool.threads]
        return Progress(
            lines=(),
            depth=workers[0].root_depth,
            nodes=self.nodes,
            seconds=self._clock.elapsed(),
            hashfull=ENGINE[fullness](self._pool.shared.table),
            tablebase_hits=self.root_hits + sum(worker.tablebase_hits for worker in workers),
        )

    def _publish(self, progress: Progress) -> None:
        self._last_report = progress.seconds
        self._on_progress(progress)

    def _wake(self) -> None:
        if self._control.is_stopped:
            self._pool.shared.stop = 1
        self._news.put(None)

    def _watch(self, reporter: Reporter, shown: int) -> None:
        while not (self._has_finished and self._news.empty()):
            left = self._clock.time_left()
            if left <= 0 or self._control.is_stopped:
                return  # Reports that are still queued would make the move late.
            if news := next_within(self._news, min(left, CURRENT_MOVE_SECONDS)):
                found, progress = news
                self._publish(replace(progress, lines=tuple(map(reporter.line_of, found[:shown]))))
            elif (
                self._clock.elapsed() > WATCHED_AFTER_SECONDS
                and self._has_root
                and not self._has_finished
            ):
                self._report_current_move(reporter)

    def _report_current_move(self, reporter: Reporter) -> None:
        worker = self._pool.threads[0].worker
        number = worker.current_root_move + 1
        is_due = self._clock.elapsed() - self._last_report > HEARTBEAT_SECONDS
        if is_due or number != self._last_move_number:
            self._last_move_number = number
            move = reporter.move_of(worker.root_moves[number - 1].move)
            self._publish(replace(self._progress(), current_move=move, current_move_number=number))

    def _lead(self, problem: Problem, thread: SearchThread, search: Deepening) -> None:
        """The first thread's search decides when all end."""
        depth = most_depth(self._limits)
        try:
            problem.give_to(thread.worker, self._pool.shared)
            self._has_root = True
            for bound in search.passes(depth):
                if bound:
                    if bound.bound == UPPER_BOUND:
                        self._clock.note_doubt()
                    if self._clock.elapsed() > WATCHED_AFTER_SECONDS:
                        self._news.put(([bound], self._progress()))
                    continue
                self.depths.append(search.lines)
                if lines := problem.lines_after.get(len(self.depths)):
                    thread.worker.line_count = lines
                if (
                    self._is_enough(problem, search)
                    or self._is_settled_by_prover(thread, search.lines[0].depth)
                    or search.lines[0].depth >= depth
                ):
                    break
                self._news.put((search.lines, self._progress()))
        finally:
            self._pool.shared.stop = 1
            self._has_finished = True
            self._news.put(None)

    def _help(self, problem: Problem, thread: SearchThread, search: Deepening) -> None:
        problem.give_to(thread.worker, self._pool.shared)
        for _ in search.passes(MAX_DEPTH):
            pass

    def _is_enough(self, problem: Problem, search: Deepening) -> bool:
        best = search.lines[0]
        if (moves := most_mate_moves(self._limits)) and plies_to_mate(best) <= 2 * moves:
            # The prover can supply the line that a short mate's value came without.
            return best.ends_in_mate or not self.proof or moves > SHORT_MATE_MOVES
        return is_time_to_move(self._clock, problem, search) or self._control.is_stopped

    def _is_settled_by_prover(self, thread: SearchThread, depth: int) -> bool:
        """Gives the prover its turn."""
        proof, limits, worker = self.proof, self._limits, thread.worker
        if not proof:
            return False
        is_short, spent = proof.most_moves <= SHORT_MATE_MOVES, proof.nodes
        share = PROVER_SHARE_IF_SHORT if is_short else PROVER_SHARE_IF_LONG
        if limits.nodes is not None:  # Nodes are then the cost, and the search does more with one.
            share = int(is_short)
        allowed = NO_NODE_LIMIT if is_short and depth == MAX_DEPTH else share * worker.nodes
        proof.advance(min(allowed, spent + worker.node_limit - worker.nodes))
        worker.node_limit -= proof.nodes - spent
        wants_more = (
            limits.depth is not None or limits.has_clock or limits.infinite or limits.ponder
        )
        return bool(proof.mates) or (
            proof.is_refuted and depth >= DEPTH_WITHOUT_MATE and not wants_more
        )

    def _elect(self, searches: list[Deepening]) -> list[Found]:
        lead = searches[0].lines
        if len(lead) > 1 or self._limits.depth is not None:
            return lead
        return [elect([search.lines[0] for search in searches if search.lines])]
