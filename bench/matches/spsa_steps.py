"""SPSA: each pair of games nudges every margin towards the side that scored more."""

import math
import random
from collections.abc import Mapping

from bench.matches.factors import Factor, Levels, draw_levels
from bench.matches.regression import Outcome
from coachwhip.native.kernel import Tunable

# The sides play this many steps either side of a margin. A wide gap is what makes games tell.
REACH_STEPS = 4
# A typical margin loses 1.5 Elo at that distance from its best. One pair's result is then a
# measurement of the best with an error of 35 reaches, and a point above par means 58 of them.
REACHES_PER_POINT = 58
# The defaults are taken to be within 0.75 of a reach, which is as good as this many pairs.
PRIOR_PAIRS = 2200


def is_switch(tunable: Tunable) -> bool:
    return (tunable.minimum, tunable.maximum) == (0, 1)


def reach_of(tunable: Tunable) -> float:
    return min(REACH_STEPS * tunable.step, (tunable.maximum - tunable.minimum) / 4)


class Spsa:
    """A switch is always played off against on, whatever its centre, for a regression to judge."""

    def __init__(self, tunables: Mapping[str, Tunable], seed: int) -> None:
        self.tunables = tunables
        self.centres = {name: float(tunable) for name, tunable in tunables.items()}
        self.factors = [Factor(name, ["lower", "higher"], []) for name in tunables]
        self.outcomes: list[Outcome] = []
        self._seed = seed

    def sides(self, pair: int) -> tuple[dict[str, int], dict[str, int]]:
        first, second = draw_levels(self.factors, self._seed, pair)
        rounder = random.Random(f"{self._seed} {pair} rounding")
        return self._values(first, rounder), self._values(second, rounder)

    def learn(self, points: float) -> None:
        """From the first side's points, out of two, in the next pair."""
        pair = len(self.outcomes)
        first, second = draw_levels(self.factors, self._seed, pair)
        self.outcomes.append(Outcome(first, second, points / 2))
        reaches = REACHES_PER_POINT * (points - 1) / (PRIOR_PAIRS + pair)
        for (name, tunable), is_higher in zip(self.tunables.items(), first, strict=True):
            change = reach_of(tunable) * (reaches if is_higher else -reaches)
            self.centres[name] = _within(tunable, self.centres[name] + change)

    def _values(self, levels: Levels, rounder: random.Random) -> dict[str, int]:
        values = {}
        for (name, tunable), is_higher in zip(self.tunables.items(), levels, strict=True):
            value = self.centres[name] + reach_of(tunable) * (1 if is_higher else -1)
            # Rounded at random, so that a centre between two whole numbers plays as both.
            rounded = math.floor(_within(tunable, value) + rounder.random())
            values[name] = is_higher if is_switch(tunable) else rounded
        return values


def _within(tunable: Tunable, value: float) -> float:
    return max(tunable.minimum, min(value, tunable.maximum))
