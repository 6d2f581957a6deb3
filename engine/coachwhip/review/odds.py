"""What a player could have found, by the model of people's moves, and so what is worth learning."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import chess

from coachwhip.opponent.levels import Level
from coachwhip.opponent.model import people
from coachwhip.review.verdicts import Choice
from coachwhip.settings import RANGES

DEFAULT_RATING = 1500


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


def odds_of(choice: Choice, rating: int) -> Odds:
    """Every move must have been scored, as `Coach.surveyed` does."""
    shares = _shares(choice, rating)
    slips = [other.line[0] for other in choice.before.others if choice.instead(other).slip]
    findable = 1 - sum(shares[move] for move in slips)
    return Odds(rating, round(findable, 3), round(shares.get(choice.move, 0), 3), shares)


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
