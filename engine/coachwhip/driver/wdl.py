"""Chances of a win, a draw and a loss, from a score. `coachwhip train wdl` fits the constants."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class WdlModel:
    """The chance of a win is a logistic curve in the score. Both of its numbers, in centipawns,
    go in a straight line from an empty board to a full one."""

    even_chance: tuple[float, float]
    spread: tuple[float, float]

    def win(self, centipawns: float, pieces: int) -> float:
        even, spread = (a + (b - a) * pieces / 32 for a, b in (self.even_chance, self.spread))
        return (1 + math.tanh((centipawns - even) / spread / 2)) / 2

    def thousandths(self, centipawns: int, pieces: int) -> tuple[int, int, int]:
        win, loss = (round(1000 * self.win(side * centipawns, pieces)) for side in (1, -1))
        return win, 1000 - win - loss, loss


# docs/network.md gives the games that these were fitted to.
WDL_MODEL = WdlModel(even_chance=(133.2, 84.5), spread=(23.7, 35.4))
