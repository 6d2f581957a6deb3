"""How often people win from a score, and the accuracy that follows from it.

The curve and the formulas are those that Lichess publishes, so that the figures mean what players
are used to. The engine's own chances would not do: between engines, +2 is a certain win.
"""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, harmonic_mean, pstdev

from coachwhip.driver.reports import Score

CURVE_PER_CENTIPAWN = 0.00368208
FITTED = Path(__file__).with_name("fitted.json")
"""What depends on the network's scores. The `fit` of bench.review and bench.findable write it."""
Scale = tuple[float, float]
"""The curve is for Stockfish's centipawns. A small score of ours is multiplied by the slope, and a
larger one by less: it is also divided by 1 plus the bend for each 1000 centipawns."""
SCORE_SCALE: Scale = tuple(json.loads(FITTED.read_bytes())["score_scale"])
DECISIVE_CENTIPAWNS = 1000
"""A lead beyond this, or a mate, counts as this. For chances it is cut off after the scaling."""

ACCURACY_SCALE, ACCURACY_DECAY, ACCURACY_OFFSET = 103.1668, 0.04354, 3.1669
BENEFIT_OF_THE_DOUBT = 1
WINDOW_POSITIONS = (2, 8)
WEIGHTS = (0.5, 12)


def capped_centipawns(score: Score) -> int:
    """For the side that the score is for. A mate of 0 is that side's checkmate."""
    if score.centipawns is None:
        return DECISIVE_CENTIPAWNS if (score.mate or 0) > 0 else -DECISIVE_CENTIPAWNS
    return max(-DECISIVE_CENTIPAWNS, min(score.centipawns, DECISIVE_CENTIPAWNS))


def scaled(centipawns: float, scale: Scale = SCORE_SCALE) -> float:
    """One of our scores, on the curve's own scale."""
    slope, bend = scale
    return slope * centipawns / (1 + bend * abs(centipawns) / 1000)


def human_chances(centipawns: float) -> float:
    """The share of the point that people go on to score, in percent. On the curve's own scale."""
    centipawns = max(-DECISIVE_CENTIPAWNS, min(centipawns, DECISIVE_CENTIPAWNS))
    return 100 / (1 + math.exp(-CURVE_PER_CENTIPAWN * centipawns))


def centipawns_for_chances(chances: float) -> float:
    """On the curve's own scale, whatever the network's is."""
    return math.log(chances / (100 - chances)) / CURVE_PER_CENTIPAWN


def chances_of(score: Score) -> float:
    """For the side that the score is for. A mate of 0 is that side's checkmate."""
    if score.centipawns is None:
        return human_chances(math.inf if (score.mate or 0) > 0 else -math.inf)
    return human_chances(scaled(score.centipawns))


def move_accuracy(chances_lost: float) -> float:
    accuracy = ACCURACY_SCALE * math.exp(-ACCURACY_DECAY * chances_lost) - ACCURACY_OFFSET
    return max(0, min(accuracy + BENEFIT_OF_THE_DOUBT, 100))


def move_weights(chances: Sequence[float]) -> list[float]:
    """One for each move between these positions: more where the game was swinging."""
    moves = len(chances) - 1
    size = max(WINDOW_POSITIONS[0], min(moves // 10, WINDOW_POSITIONS[1]))
    starts = (max(0, move + 2 - size) for move in range(moves))
    swings = (pstdev(chances[start : start + size]) for start in starts)
    return [max(WEIGHTS[0], min(swing, WEIGHTS[1])) for swing in swings]


def overall_accuracy(accuracies: Sequence[float], weights: Sequence[float]) -> float:
    """The harmonic half keeps many easy moves from hiding one that threw the game away."""
    harmonic = harmonic_mean([max(accuracy, 1) for accuracy in accuracies])
    return (fmean(accuracies, weights) + harmonic) / 2
