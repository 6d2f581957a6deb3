"""Fits the win, draw and loss model to games, by maximum likelihood."""

import itertools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coachwhip.driver.chances import ChanceModel
from coachwhip.errors import FileError
from coachwhip.training import dataset
from coachwhip.training.samples import LOSS, SIDE_LINE, WIN

# Beyond this the result is not in doubt, and a rare upset would drag the fit.
MAX_CENTIPAWNS = 400
FIRST_GUESS = (100.0, 100.0, 50.0, 50.0)
STEPS = (32, 8, 2, 0.5)


def fit_chances(places: list[Path], warn: dataset.Warn) -> tuple[ChanceModel, int]:
    """The model, and the number of positions that it was fitted to."""
    pooled, shards = 0, []
    for shard in dataset.find_shards(places, warn):
        if (pooled := pooled + shard.count) <= dataset.POOL_SAMPLES:
            shards.append(shard)
    samples = dataset.quiet_samples(shards, warn)
    samples = samples[(samples["result"] != SIDE_LINE) & (abs(samples["score"]) <= MAX_CENTIPAWNS)]
    if not len(samples):
        raise FileError("the shards hold no positions with a game's result")
    facts = [samples["score"], np.bitwise_count(samples["occupied"]), samples["result"]]
    return most_likely(np.array(facts, dtype=np.int64)), len(samples)


def most_likely(facts: NDArray[np.int64]) -> ChanceModel:
    """`facts` has three rows: scores, numbers of men, and results."""
    (scores, men, results), counts = np.unique(facts, axis=1, return_counts=True)

    def surprise(numbers: list[float]) -> float:
        if min(numbers) <= 0:
            return np.inf
        even, spread = (np.interp(men, [0, 32], ends) for ends in (numbers[:2], numbers[2:]))
        win, loss = ((1 + np.tanh((side * scores - even) / spread / 2)) / 2 for side in (1, -1))
        chances = np.select([results == WIN, results == LOSS], [win, loss], 1 - win - loss)
        return float(-np.log(chances + 1e-9) @ counts)

    # With four numbers, walking downhill in ever smaller steps is enough.
    best = list(FIRST_GUESS)
    least = surprise(best)
    for step in STEPS:
        earlier = np.inf
        while least < earlier - 1e-6:
            earlier = least
            for index, change in itertools.product(range(len(best)), (step, -step)):
                trial = [number + change * (place == index) for place, number in enumerate(best)]
                least, best = min((least, best), (surprise(trial), trial))
    return ChanceModel((best[0], best[1]), (best[2], best[3]))
