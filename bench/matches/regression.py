"""The Elo of each level of each factor, from pairs of games in which all the factors varied."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bench.matches.factors import Factor, Levels

ELO_PER_LOGIT = 400 / math.log(10)
# The spread of a prior that only keeps a level finite while it has won or lost every game.
PRIOR_ELO = 1000
NEWTON_STEPS = 25


class Outcome(NamedTuple):
    first: Levels
    second: Levels
    score: float
    """The first side's, from 0 to 1, over both games."""


class Effect(NamedTuple):
    factor: Factor
    level: int
    elo: float
    """Against the factor's first level, averaged over the levels of the other factors."""
    margin: float
    """At 95%."""


def effects_in(factors: Sequence[Factor], outcomes: Sequence[Outcome]) -> list[Effect]:
    """A logistic regression, in which a side's Elo is the sum of those of its levels.

    Draws and shared openings make pairs vary less than coin tosses do, so the margins are scaled
    by the variance that is seen.
    """
    columns = [
        (index, level)
        for index, factor in enumerate(factors)
        for level in range(1, len(factor.labels))
    ]
    indices, levels = np.array(columns).T
    first, second, scores = map(np.array, zip(*outcomes, strict=True))
    design = (first[:, indices] == levels).astype(float) - (second[:, indices] == levels)
    prior = np.eye(len(columns)) * (ELO_PER_LOGIT / PRIOR_ELO) ** 2

    logits = np.zeros(len(columns))
    for _ in range(NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-design @ logits))
        weights = expected * (1 - expected)
        covariance = np.linalg.inv(design.T * weights @ design + prior)
        logits += covariance @ (design.T @ (scores - expected) - prior @ logits)

    spare_pairs, misfit = len(outcomes) - len(columns), np.sum((scores - expected) ** 2 / weights)
    dispersion = misfit / spare_pairs if spare_pairs > 0 and misfit else math.inf
    margins = 1.96 * np.sqrt(dispersion * np.diag(covariance))
    return [
        Effect(factors[index], level, logit * ELO_PER_LOGIT, margin * ELO_PER_LOGIT)
        for (index, level), logit, margin in zip(columns, logits, margins, strict=True)
    ]
