"""The network's score for each of many positions."""

from collections.abc import Callable
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coachwhip.driver.batches import Batch, OnError, Positions, batches_of, first_of, iterator_of
from coachwhip.driver.program import ENGINE
from coachwhip.driver.thread_pool import ThreadPool
from coachwhip.native.memory import span_of
from coachwhip.search.bulk import evaluate_all

# Few enough to stay in the processor's cache, and enough to be worth waking a thread for.
POSITIONS_A_THREAD = 1023


def evaluate_many(
    positions: Positions,
    threads: int,
    scores_of: Callable[[Batch], NDArray[np.int32]],
    on_error: OnError | None,
) -> NDArray[Any]:
    kind = np.int32 if on_error is None else np.float64
    parts = [np.empty(0, kind)]
    for batch in batches_of(iterator_of(positions), repeat(POSITIONS_A_THREAD * threads), 0):
        centipawns = scores_of(batch).astype(kind)
        for place, error in batch.errors.items():
            if on_error is None:
                raise error
            on_error(error)
            centipawns[place] = np.nan
        parts.append(centipawns)
    return np.concatenate(parts)


def static_scores(pool: ThreadPool, batch: Batch) -> NDArray[np.int32]:
    """The caller's thread takes the first share, so that a short list wakes no other."""
    scores = np.zeros(batch.size, np.int32)
    share = max(POSITIONS_A_THREAD, -(-batch.size // len(pool.threads)))
    jobs = []
    for thread, start in zip(pool.threads, range(0, batch.size, share), strict=False):
        part = scores[start : start + share]
        setups = first_of(batch.setups, len(part), start)
        jobs.append(
            partial(ENGINE[evaluate_all], thread.worker, pool.shared, setups, span_of(part))
        )
    for thread, job in zip(pool.threads[1:], jobs[1:], strict=False):
        thread.start(job)
    jobs[0]()
    pool.finish()
    return scores
