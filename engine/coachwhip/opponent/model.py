"""Which move a person would pick: a network of one small layer, and counts of opening moves.

`python -m bench.people fit` makes people.json from games played on Lichess, which are CC0.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import mul
from pathlib import Path

import chess

from coachwhip.opponent.cues import Opinion, cues_of, places_of

BUILT_IN = Path(__file__).with_name("people.json")
FITTED_RATINGS = (1250, 1800)
OPENING_PLIES = 10


def rating_cue(rating: float) -> float:
    """From -1 to 1. No games say how people choose beyond the ends."""
    least, most = FITTED_RATINGS
    return 2 * (max(least, min(rating, most)) - least) / (most - least) - 1


@dataclass(frozen=True)
class People:
    neurons: list[list[float]]
    """For each, its bias, and its weights for the rating and the cues."""
    outputs: list[float]
    places: list[float]
    """The liking for each of `places_of`."""
    openings: dict[str, dict[str, int]]
    """By EPD and move, how often it was played."""

    def appeals(
        self, board: chess.Board, opinions: Sequence[Opinion], rating: float
    ) -> list[float]:
        """The logarithm of each move's chance, but for a constant."""
        appeals = []
        for opinion, cues in zip(opinions, cues_of(board, opinions), strict=True):
            inputs = [1.0, rating_cue(rating), *map(float, cues)]
            activations = (max(sum(map(mul, neuron, inputs)), 0) for neuron in self.neurons)
            habit = sum(self.places[place] for place in places_of(board, opinion.move))
            appeals.append(habit + sum(map(mul, self.outputs, activations)))
        return appeals


@cache
def people() -> People:
    return People(**json.loads(BUILT_IN.read_bytes()))
