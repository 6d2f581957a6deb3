"""Joins the search to the weaker opponent: the settings' level, and each move's values by depth."""

import math
import random
from collections.abc import Sequence

import chess

from coachwhip.driver.reports import Line, Score
from coachwhip.opponent.cues import DEPTHS, Opinion
from coachwhip.opponent.levels import Level, usual_moves
from coachwhip.settings import RANGES, Settings

# Past the last of DEPTHS, only so many of the best moves are followed.
DEEP_LINES = 4
# Enough for a basic mate, and a bound on the work in a position full of queens.
MOST_NODES = 300_000
MOST_CENTIPAWNS, MATE_CENTIPAWNS, CENTIPAWNS_PER_MATE_MOVE = 2000, 3000, 50
# The shares of a move's usual time for an obvious move, and for one among many; and their spread.
QUICKEST_SHARE, SLOWEST_SHARE, TIME_SPREAD = 0.15, 1.5, 0.5
SHARE_BY_HEART = 0.05  # For a common opening, or a mate that it knows.


def level_for(settings: Settings) -> Level | None:
    """`limit_strength` overrides the skill level, whose steps spread over the same ratings."""
    if settings.limit_strength:
        return Level.at(settings.elo)
    (weakest, strongest), full_skill = RANGES["elo"], RANGES["skill_level"][1]
    if settings.skill_level == full_skill:
        return None
    return Level.at(weakest + (strongest - weakest) * settings.skill_level / (full_skill - 1))


def opinions_from(depths: Sequence[Sequence[Line]]) -> list[Opinion]:
    """From the lines of each depth in turn. A search that was cut short makes do with its last."""
    looks = [depths[min(depth, len(depths)) - 1] for depth in DEPTHS]
    values = [{line.moves[0]: _centipawns(line.score) for line in lines} for lines in looks]
    deepest = {line.moves[0]: _centipawns(line.score) for line in depths[-1]}
    opinions = []
    for line in looks[-1]:
        move, reply = line.moves[0], line.moves[1] if len(line.moves) > 1 else None
        last = deepest.get(move, min(values[-1][move], *deepest.values()))
        opinions.append(Opinion(move, (*(look[move] for look in values), last), reply))
    return opinions


def share_of_time(board: chess.Board, weights: Sequence[float], chooser: random.Random) -> float:
    """Of a move's usual time, how much a person would take: more where the choice is open."""
    if len(weights) == 1:
        return 0
    share = QUICKEST_SHARE + (SLOWEST_SHARE - QUICKEST_SHARE) * (1 - max(weights))
    if usual_moves(board):
        share = SHARE_BY_HEART
    return share * chooser.lognormvariate(0, TIME_SPREAD)


def _centipawns(score: Score) -> int:
    if score.mate is None:
        return max(-MOST_CENTIPAWNS, min(score.centipawns or 0, MOST_CENTIPAWNS))
    worth = max(MATE_CENTIPAWNS - CENTIPAWNS_PER_MATE_MOVE * abs(score.mate), MOST_CENTIPAWNS)
    return int(math.copysign(worth, score.mate))
