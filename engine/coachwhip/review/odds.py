"""What a player could have found, by the model of people's moves, and so what is worth learning."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass

import chess

from coachwhip.opponent.levels import Level
from coachwhip.opponent.model import people
from coachwhip.review.accuracy import FITTED
from coachwhip.review.verdicts import Choice
from coachwhip.settings import RANGES

DEFAULT_RATING = 1500
LEAST_SHARE = 0.001

Calibration = tuple[float, float]
"""The slope and the offset that turn the model's log odds of a good move into people's."""
CALIBRATION: Calibration = tuple(json.loads(FITTED.read_bytes())["findable"])


@dataclass(frozen=True)
class Odds:
    """Shares, from 0 to 1, of the players of one rating."""

    rating: int
    findable: float
    """Those who choose a good move: one that is no slip."""
    played: float
    """Those who choose the move in question."""
    shares: Mapping[chess.Move, float]
    """For every legal move."""


def odds_of(choice: Choice, rating: int, calibration: Calibration = CALIBRATION) -> Odds:
    """Every move must have been scored, as `Coach.surveyed` does."""
    shares = _shares(choice, rating)
    slips = {other.line[0] for other in choice.before.others if choice.instead(other).slip}
    bad = sum(share for move, share in shares.items() if move in slips)
    good = sum(share for move, share in shares.items() if move not in slips)
    findable = calibrated(good, calibration) if bad and good else good
    shares = {
        move: share and share * ((1 - findable) / bad if move in slips else findable / good)
        for move, share in shares.items()
    }
    return Odds(rating, round(findable, 3), round(shares.get(choice.move, 0), 3), shares)


def calibrated(share: float, calibration: Calibration) -> float:
    slope, offset = calibration
    return 1 / (1 + math.exp(-slope * log_odds(share) - offset))


def log_odds(share: float) -> float:
    share = max(LEAST_SHARE, min(share, 1 - LEAST_SHARE))
    return math.log(share / (1 - share))


def lesson_worth(chances_lost: float, findable: float | None) -> float:
    """The points of chances that another player of that rating would have saved, on average.

    So a queen left hanging outranks a combination that nobody sees. If it is not known how
    findable a good move was, the odds count as even.
    """
    return round(chances_lost * (0.5 if findable is None else findable), 2)


def rating_in(tags: Mapping[str, str], side: chess.Color) -> int:
    """That side's rating, or else the opponent's, who is likely to be about as strong."""
    for colour in (side, not side):
        digits = tags.get(f"{chess.COLOR_NAMES[colour].capitalize()}Elo", "").strip().rstrip("?")
        if digits.isdecimal() and len(digits) in (3, 4):
            return int(digits)
    return DEFAULT_RATING


def _shares(choice: Choice, rating: int) -> dict[chess.Move, float]:
    """The crowd's choices. `Level.weights` would give those of one steady player."""
    weakest, strongest = RANGES["elo"]
    level, opinions = Level.at(max(weakest, min(rating, strongest))), choice.before.opinions
    appeals = people().appeals(choice.board, opinions, level.rating)
    appeals = [
        level.focus * appeal + level.care * opinion.centipawns[-1] / 100
        for appeal, opinion in zip(appeals, opinions, strict=True)
    ]
    weights = [math.exp(appeal - max(appeals)) for appeal in appeals]
    total = sum(weights)
    return {each.move: weight / total for each, weight in zip(opinions, weights, strict=True)}
