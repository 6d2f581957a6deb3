"""Fits the win, draw and loss model to games, by maximum likelihood."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coachwhip.datagen import shard_sets
from coachwhip.datagen.samples import DRAW, LOSS, SIDE_LINE, WIN
from coachwhip.driver.wdl import WdlModel
from coachwhip.errors import FileError
from coachwhip.pgn.games import games_in_file
from coachwhip.trainer import dataset

# Beyond this the result is not in doubt, and a rare upset would drag the fit.
MAX_CENTIPAWNS = 400
FIRST_GUESS = (100.0, 100.0, 50.0, 50.0)
STEPS = (32, 8, 2, 0.5)
RESULTS_FOR_WHITE = {"1-0": WIN, "1/2-1/2": DRAW, "0-1": LOSS}
# The mover's score and depth, as cutechess-cli, fastchess and bench.match write them.
SCORE_COMMENT = re.compile(r"\{\s*([+-]?\d{1,3}\.\d\d)/\d")


def fit_wdl(places: list[Path], warn: shard_sets.Warn) -> tuple[WdlModel, int]:
    """The model, and the number of positions that it was fitted to."""
    matches = [place for place in places if place.suffix.lower() == ".pgn"]
    rows = itertools.chain.from_iterable(_facts_of_match(path, warn) for path in matches)
    played = np.fromiter(itertools.islice(rows, dataset.POOL_SAMPLES), (np.int64, 3)).T
    facts = np.hstack([played, _facts_of_shards([p for p in places if p not in matches], warn)])
    facts = facts[:, abs(facts[0]) <= MAX_CENTIPAWNS]
    if not facts.size:
        raise FileError("found no positions with a score and a game's result")
    return most_likely(facts), facts.shape[1]


def _facts_of_match(path: Path, warn: shard_sets.Warn) -> Iterator[tuple[int, int, int]]:
    for game in games_in_file(path, None, warn):
        board, result = game.start, RESULTS_FOR_WHITE.get(game.result)
        for ply in game.plies:
            score = SCORE_COMMENT.search("".join(note[0] for note in ply.notes))
            if score and result is not None:
                for_mover = result if board.turn else WIN - result
                yield round(100 * float(score[1])), board.occupied.bit_count(), for_mover
            board.push(ply.move)


def _facts_of_shards(places: list[Path], warn: shard_sets.Warn) -> NDArray[np.int64]:
    pooled, shards = 0, []
    for shard in shard_sets.find_shards(places, warn):
        if (pooled := pooled + shard.count) <= dataset.POOL_SAMPLES:
            shards.append(shard)
    samples = shard_sets.quiet_samples(shards, warn)
    samples = samples[samples["result"] != SIDE_LINE]
    facts = [samples["score"], np.bitwise_count(samples["occupied"]), samples["result"]]
    return np.array(facts, dtype=np.int64)


def most_likely(facts: NDArray[np.int64]) -> WdlModel:
    """`facts` has three rows: scores, numbers of pieces, and results."""
    (scores, pieces, results), counts = np.unique(facts, axis=1, return_counts=True)

    def surprise(numbers: list[float]) -> float:
        if min(numbers) <= 0:
            return np.inf
        even, spread = (np.interp(pieces, [0, 32], ends) for ends in (numbers[:2], numbers[2:]))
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
    return WdlModel((best[0], best[1]), (best[2], best[3]))
