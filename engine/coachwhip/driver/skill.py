"""A weaker opponent: it looks at less, and sometimes prefers a move that is a little worse.

Effort is counted in nodes, so a level plays the same on any machine.
"""

import bisect
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from coachwhip.driver.reports import Line
from coachwhip.settings import RANGES, Settings

# Rating, nodes a move, moves considered, and the loss in centipawns that makes a move e times
# less likely to be played. `bench/levels.py` calibrates them.
LEVELS = [
    (400, 1, 20, 150.0),
    (680, 1, 16, 100.0),
    (950, 1, 12, 70.0),
    (1150, 300, 10, 50.0),
    (1380, 700, 8, 36.0),
    (1780, 1500, 6, 26.0),
    (2170, 3000, 5, 18.0),
    (2560, 6000, 4, 12.0),
    (2880, 13_000, 4, 7.0),
]
# No move is played that is worse than the best by more than this many times that loss.
WORST_SLIP = 3
MATE_CENTIPAWNS = 50_000


@dataclass(frozen=True)
class Handicap:
    nodes: int
    candidates: int
    slack: float

    def choose(self, lines: Sequence[Line], chooser: random.Random) -> Line:
        values = [self._worth(line) for line in lines]
        slips = [(max(values) - value) / self.slack for value in values]
        weights = [math.exp(-slip) if slip <= WORST_SLIP else 0 for slip in slips]
        return chooser.choices(lines, weights)[0]

    def _worth(self, line: Line) -> float:
        mate = line.score.mate
        if mate is None:
            return line.score.centipawns or 0
        return math.copysign(MATE_CENTIPAWNS, mate) - mate * WORST_SLIP * self.slack


def handicap_for(settings: Settings) -> Handicap | None:
    """`limit_strength` overrides the skill level, whose steps spread over the same ratings."""
    if settings.limit_strength:
        return handicap_at(settings.elo)
    (weakest, strongest), full_skill = RANGES["elo"], RANGES["skill_level"][1]
    if settings.skill_level == full_skill:
        return None
    return handicap_at(weakest + (strongest - weakest) * settings.skill_level / (full_skill - 1))


def handicap_at(rating: float) -> Handicap:
    above = max(1, bisect.bisect_left([level[0] for level in LEVELS], rating))
    (low, *weaker), (high, *stronger) = LEVELS[above - 1], LEVELS[above]
    share = (rating - low) / (high - low)
    nodes, candidates, slack = (a * (b / a) ** share for a, b in zip(weaker, stronger, strict=True))
    return Handicap(round(nodes), round(candidates), slack)
