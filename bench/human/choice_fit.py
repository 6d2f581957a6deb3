"""Fits the opponent's model to people's choices, by the likelihood of the moves played."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import chess.pgn
import numpy as np
from numpy.typing import NDArray

from bench.human.choices import Choice
from coachwhip.opponent.cues import cues_of, places_of
from coachwhip.opponent.model import OPENING_PLIES, People, rating_cue

NEURONS, PLACES = 32, 768
EPOCHS, BATCH_CHOICES, RATE, DECAY = 14, 128, 0.01, 0.15
DIGITS = 3
LEAST_OPENING_GAMES, LEAST_COVERED_SHARE = 3, 0.7
# One person is in all of a file's games, and would otherwise decide the repertoire.
REGULAR = "Player"

Floats = NDArray[np.float32]


class Example(NamedTuple):
    inputs: Floats
    places: NDArray[np.int_]
    played: int


def example_of(choice: Choice, rating: int) -> Example:
    rows = [[1, rating_cue(rating), *cues] for cues in cues_of(choice.board, choice.opinions)]
    places = [places_of(choice.board, opinion.move) for opinion in choice.opinions]
    return Example(np.array(rows, np.float32), np.array(places), choice.index)


def gradients(parameters: Sequence[Floats], batch: Sequence[Example]) -> tuple[float, list[Floats]]:
    """The mean negative log-likelihood, and its gradient for each array of parameters."""
    neurons, outputs, habits = parameters
    inputs = np.concatenate([example.inputs for example in batch])
    places = np.concatenate([example.places for example in batch])
    sizes = np.array([len(example.inputs) for example in batch])
    starts = sizes.cumsum() - sizes
    played = starts + [example.played for example in batch]

    activations = np.maximum(inputs @ neurons.T, 0)
    appeals = activations @ outputs + habits[places].sum(axis=1)
    weights = np.exp(appeals - np.maximum.reduceat(appeals, starts).repeat(sizes))
    errors = weights / np.add.reduceat(weights, starts).repeat(sizes)
    loss = float(-np.log(errors[played]).mean())
    errors[played] -= 1
    errors /= len(batch)
    by_neuron = (np.outer(errors, outputs) * (activations > 0)).T @ inputs
    by_habit = np.bincount(places.ravel(), errors.repeat(2), PLACES).astype(habits.dtype)
    return loss, [by_neuron, errors @ activations, by_habit]


def fit(examples: Sequence[Example], openings: dict[str, dict[str, int]]) -> People:
    """By AdamW, with a rate that falls to nothing."""
    chooser = np.random.default_rng(1)
    shapes = [(NEURONS, examples[0].inputs.shape[1]), (NEURONS,), (PLACES,)]
    parameters = [chooser.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    means, variances = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    order = np.concatenate([chooser.permutation(len(examples)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH_CHOICES)
    for step, batch in enumerate(batches):
        rate = RATE * min(step / 100, 1 - step / len(batches))
        _, slopes = gradients(parameters, [examples[index] for index in batch])
        for values, mean, variance, slope in zip(parameters, means, variances, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            variance += 0.01 * (slope**2 - variance)
            values -= rate * (mean / (np.sqrt(variance) + 1e-4) + DECAY * values)
    neurons, outputs, habits = (each.astype(float).round(DIGITS).tolist() for each in parameters)
    return People(neurons, outputs, habits, openings)


def count_openings(games: Iterable[chess.pgn.Game]) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = defaultdict(Counter)
    for game in games:
        board = game.board()
        for move in list(game.mainline_moves())[:OPENING_PLIES]:
            if game.headers["White" if board.turn else "Black"] != REGULAR:
                counts[board.epd()][move.uci()] += 1
            board.push(move)
    common = {
        epd: {move: count for move, count in moves.items() if count >= LEAST_OPENING_GAMES}
        for epd, moves in counts.items()
    }
    # Where the common moves are not most of what was played, the model chooses.
    return {epd: moves for epd, moves in common.items() if _covers(moves, counts[epd])}


def _covers(common: dict[str, int], played: dict[str, int]) -> bool:
    return len(common) > 1 and sum(common.values()) >= LEAST_COVERED_SHARE * sum(played.values())
