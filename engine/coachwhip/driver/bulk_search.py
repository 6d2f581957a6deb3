"""Searches many positions, each as a new game, and each on one thread from start to end.

A lane is a thread with a table of its own. Lanes take batches from one queue, and the caller's
thread turns what they found into results, in order. A kernel searches a whole batch when the
limits are only depth and nodes. Clocks, books, levels and tablebases need a `Player`, which gives
the same results more slowly.
"""

import os
import time
from collections import deque
from collections.abc import Generator, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Any

from coachwhip.driver.batches import Batch, OnError, batches_of, first_of, records
from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.driver.player import Player, ignore
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reporter import MOVES, Reporter, final_line, lacks_its_mate, searched_line
from coachwhip.driver.reports import Result, assembled
from coachwhip.driver.skill import level_for
from coachwhip.driver.supervisor import most_depth, most_nodes
from coachwhip.driver.thread_pool import MEGABYTE, check_memory
from coachwhip.driver.threads import Runner, next_in
from coachwhip.errors import CoachwhipError, SettingError
from coachwhip.native.memory import reserve, span_of
from coachwhip.search.bulk import BulkResult, Order, search_all, start_afresh
from coachwhip.search.state import GAME_PLIES, Found
from coachwhip.settings import Settings

# A batch takes some tens of milliseconds, so that a lane seldom waits for Python's global lock.
NODES_A_BATCH = 60_000
NODES_AT_DEPTH_ONE, GROWTH_A_DEPTH = 60, 2
# Results come in order, so the other lanes need work in hand while one is on a slow position.
BATCHES_A_LANE = 4
# Room for the keys of 131,072 writes. A search with more takes longer than clearing a table.
WRITTEN_KEYS_BYTES = MEGABYTE


@dataclass
class Job:
    batch: Batch
    answers: Any
    lines: Any
    seconds_a_node: float = 0
    results: dict[int, Result] = field(default_factory=dict)
    """Of the positions that the kernel did not search."""
    outcome: SimpleQueue[BaseException | None] = field(default_factory=SimpleQueue)


class Lane:
    def __init__(self, player: Player, limits: Limits, order: Order | None) -> None:
        self._player = player.twin(threads=1)
        self._shared = self._player.pool.shared
        self._worker = self._player.pool.threads[0].worker
        self._shared.table.written_keys = span_of(reserve(WRITTEN_KEYS_BYTES))
        self._limits = limits
        self._order = order
        self._control = Control()
        self._is_stopped = False

    def stop(self) -> None:
        self._is_stopped = True
        self._control.stop()
        self._shared.stop = 1

    def serve(self, jobs: SimpleQueue[Job | None]) -> None:
        while job := jobs.get():
            try:
                self._search(job)
                job.outcome.put(None)
            except BaseException as error:
                job.outcome.put(error)

    def _search(self, job: Job) -> None:
        batch, shared = job.batch, self._shared
        # Here and below, a stop is looked for only once a later one could not be missed.
        shared.stop, shared.tablebases = 0, self._player.endgames.tables
        if self._order and not self._is_stopped:
            setups, started = first_of(batch.setups, batch.size), time.perf_counter()
            answers, lines = span_of(job.answers), span_of(job.lines)
            nodes = ENGINE[search_all](self._worker, shared, self._order, setups, answers, lines)
            job.seconds_a_node = (time.perf_counter() - started) / max(nodes, 1)
        for place in range(batch.size):
            if not job.answers[place].is_searched and place not in batch.errors:
                board = batch.board(place)
                ENGINE[start_afresh](self._worker, shared)
                self._control = Control()
                if self._is_stopped:
                    return
                job.results[place] = self._player.search(board, self._limits, ignore, self._control)


class BulkSearch:
    """It works with the settings that the player had when this was made."""

    def __init__(self, player: Player, limits: Limits) -> None:
        if limits.is_unbounded or limits.ponder:
            raise SettingError("search_many needs a limit that ends each search, such as a depth")
        threads, hash_mb = player.settings.threads, player.settings.hash_mb
        check_memory(threads * hash_mb * MEGABYTE, f"a hash of {hash_mb} MB for each thread")
        self._order = _order_for(limits, player.settings)
        self._lanes = [Lane(player, limits, self._order) for _ in range(threads)]
        self._endgames = copy(player.endgames)
        self._even_chance = player.pool.network.even_chance
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._process = os.getpid()
        self._is_stopped = self._is_abandoned = False

    def abandon(self) -> None:
        """For an engine that is closed: the results that are still to come are an error."""
        self._is_abandoned = True
        self._stop()

    def results(
        self, positions: Iterator[Any], on_error: OnError | None, control: Control
    ) -> Generator[Result | None, None, None]:
        def heed() -> None:
            if control.is_stopped:
                self._stop()

        try:
            self._start()
            with control._telling(heed):
                for job in self._finished_jobs(positions):
                    for place in range(job.batch.size):
                        if self._is_abandoned:
                            raise CoachwhipError("this engine has been closed")
                        if self._is_stopped:
                            return
                        yield self._result(job, place, on_error)
        finally:
            self._stop()
            # An error's traceback may hold this search and this frame long after their end, so
            # neither keeps a lane, not even as a loop's variable.
            for _ in range(len(self._lanes)):
                self._jobs.put(None)
            self._lanes = []

    def _start(self) -> None:
        for lane in self._lanes:
            Runner().start(partial(lane.serve, self._jobs))

    def _stop(self) -> None:
        self._is_stopped = True
        for lane in self._lanes:
            lane.stop()

    def _finished_jobs(self, positions: Iterator[Any]) -> Iterator[Job]:
        waiting: deque[Job] = deque()
        batches = batches_of(positions, self._batch_sizes(), GAME_PLIES)
        lines = self._order.lines if self._order else 0
        failure = None
        while True:
            try:
                batch = next(batches, None)
            except Exception as error:  # The caller's, which must not cost the results before it.
                batch, failure = None, error
            if batch:
                job = Job(
                    batch, records(BulkResult, batch.size), records(Found, batch.size * lines)
                )
                waiting.append(job)
                self._jobs.put(job)
            elif not waiting:
                break
            if not batch or len(waiting) >= BATCHES_A_LANE * len(self._lanes):
                yield self._finished(waiting.popleft())
        if failure:
            raise failure

    def _finished(self, job: Job) -> Job:
        if os.getpid() != self._process:
            raise CoachwhipError("a fork left this search's threads behind: call search_many again")
        if error := next_in(job.outcome):
            raise error
        return job

    def _batch_sizes(self) -> Iterator[int]:
        """Small at first, so that a short list is shared out too."""
        size = largest = 1
        if order := self._order:
            likely_nodes = min(
                NODES_AT_DEPTH_ONE * GROWTH_A_DEPTH ** (order.depth - 1), order.nodes
            )
            largest = max(NODES_A_BATCH // max(likely_nodes, NODES_AT_DEPTH_ONE) // order.lines, 1)
        while True:
            yield from [size] * len(self._lanes)
            size = min(2 * size, largest)

    def _result(self, job: Job, place: int, on_error: OnError | None) -> Result | None:
        answer = job.answers[place]
        if not answer.is_searched:
            if error := job.batch.errors.get(place):
                if on_error is None:
                    raise error
                on_error(error)
            return job.results.get(place)

        assert self._order
        moves, turn, first = MOVES[answer.is_chess960], answer.is_white, place * self._order.lines
        lines = []
        for found in job.lines[first : first + answer.line_count]:
            if lacks_its_mate(found):
                reporter = Reporter(job.batch.board(place), None, self._endgames, self._even_chance)
                lines.append(reporter.line_of(found))
            else:
                lines.append(searched_line(found, moves, self._even_chance, answer.pieces, turn))
        best, reply, nodes = lines[0].moves if lines else (), answer.likely_reply, answer.nodes
        fields = {
            "move": best[0] if best else None,
            "ponder_move": best[1] if len(best) > 1 else moves(reply) if reply else None,
            "lines": tuple(lines) or (final_line(answer.is_check, turn),),
            "nodes": nodes,
            "seconds": nodes * job.seconds_a_node,
            "source": "search",
        }
        return assembled(Result, fields)


def _order_for(limits: Limits, settings: Settings) -> Order | None:
    """None if the kernel cannot search by itself."""
    is_plain = limits == Limits(depth=limits.depth, nodes=limits.nodes)
    if not is_plain or settings.own_book or level_for(settings):
        return None
    return Order(depth=most_depth(limits), nodes=most_nodes(limits), lines=settings.multipv)
