"""A network in floating point, as the trainer lays it out, and its passage to and from integers."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coachwhip.board.bitboards import file_of, rank_of
from coachwhip.board.pieces import PAWN, kind_of
from coachwhip.evaluation.network import OUTPUT_BUCKETS, PAWN_SCORE
from coachwhip.evaluation.perspectives import PIECE_SQUARES
from coachwhip.evaluation.shape import Part, Shape, Weights
from coachwhip.evaluation.threat_rows import all_threats
from coachwhip.native.memory import reserve
from coachwhip.native.vectors import F32_LANES
from coachwhip.trainer.feature_transformer import MAX_PARAMETER, SLICE
from coachwhip.trainer.loss import CENTIPAWNS_PER_LOGIT
from coachwhip.trainer.optimiser import STATE

Floats = NDArray[np.float32]

SCORE_PER_LOGIT = CENTIPAWNS_PER_LOGIT * PAWN_SCORE / 100

# For each number of buckets: files a to d, from the king's first rank up.
KING_BUCKETS = {
    1: ["0000"] * 8,
    2: ["0000"] * 2 + ["1111"] * 6,
    4: ["0011", "2222"] + ["3333"] * 6,
    8: ["0123", "4455", "6666", "6666"] + ["7777"] * 4,
    16: ["0123", "4567", "8899", "aabb", "ccdd", "ccdd", "eeff", "eeff"],
}


def king_buckets(count: int) -> bytes:
    return bytes(int(bucket, 16) for rank in KING_BUCKETS[count] for bucket in rank + rank[::-1])


def zeros(element: Any, *dimensions: int) -> NDArray[Any]:
    """Starting on a cache line, and in huge pages."""
    size = math.prod(dimensions) * np.dtype(element).itemsize
    return np.frombuffer(reserve(size), element).reshape(dimensions)


@cache
def _families_of_threats() -> NDArray[np.intp]:
    """The same two pieces, and the target on the same rank. For two pawns, the same offset too."""

    def traits(source: int, target: int) -> tuple[int, ...]:
        files = abs(file_of(source) - file_of(target))
        offset = (files, rank_of(source % 64)) if kind_of(max(source, target) // 64) == PAWN else ()
        return source // 64, target // 64, rank_of(target % 64), *offset

    numbers: dict[tuple[int, ...], int] = {}
    return np.array([numbers.setdefault(traits(*pair), len(numbers)) for pair in all_threats()])


class Parameters:
    """Each is stored with the optimiser's two averages: the axis of length three."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        # A piece's family is itself in every bucket. The biases have one of their own.
        families = [np.array([PIECE_SQUARES]), np.tile(np.arange(PIECE_SQUARES), shape.buckets)]
        families += [PIECE_SQUARES + 1 + _families_of_threats()] if shape.has_threats else []
        self.rows = sum(map(len, families))
        self.family_of = (self.rows + np.concatenate(families)).astype(np.int32)
        rows_and_families = int(self.family_of.max()) + 1
        self.first = zeros(np.float32, shape.width // SLICE, rows_and_families, len(STATE), SLICE)

        self.starts: dict[str, int] = {}
        """Where each later part lies in a head. Each fills whole vectors."""
        size = 0
        for part in self._later_parts:
            self.starts[part.name] = size
            size += max(math.prod(part.dimensions[1:]), F32_LANES)
        self.heads = zeros(np.float32, OUTPUT_BUCKETS, len(STATE), size)

    @property
    def _later_parts(self) -> list[Part]:
        return self.shape.layer_parts + self.shape.output_parts

    @property
    def _divisor(self) -> int:
        return round(self.shape.output_parts[0].scale / SCORE_PER_LOGIT)

    def later(self, part: Part, state: int = 0) -> Floats:
        """A view of one part of the heads."""
        start, size = self.starts[part.name], math.prod(part.dimensions[1:])
        return self.heads[:, state, start : start + size].reshape(part.dimensions)

    def set_rows(self, start: int, rows: NDArray[Any], state: int = 0) -> None:
        """Of the first layer. The families come after the inputs' own rows."""
        sliced = rows.reshape(len(rows), -1, SLICE).swapaxes(0, 1)
        self.first[:, start : start + len(rows), state] = sliced

    def randomise(self, seed: int) -> None:
        """Every bucket and every head starts the same."""
        random = np.random.default_rng(seed)
        self.set_rows(self.rows, random.normal(0, 0.05, (PIECE_SQUARES, self.shape.width)))
        if self.shape.layers:  # A product learns nothing until both its halves are above zero.
            self.set_rows(0, np.full((1, self.shape.width), 0.15))
        for part in self._later_parts:
            if "weights" in part.name:
                self.later(part)[:] = random.normal(
                    0, part.dimensions[1] ** -0.5, part.dimensions[1:]
                )

    def values(self) -> dict[str, Floats]:
        """Each part's true values."""
        parameters = self.first[:, :, 0]
        sliced = parameters[:, : self.rows] + parameters[:, self.family_of]
        rows = sliced.swapaxes(0, 1).reshape(self.rows, -1)
        values = {part.name: self.later(part) for part in self._later_parts}
        for part in self.shape.first_parts:
            values[part.name], rows = np.split(rows, part.dimensions[:1])
        return values

    def quantise(self, even_chance: int = PAWN_SCORE) -> Weights:
        values, arrays = self.values(), {}
        for part in self.shape.parts:
            most = np.iinfo(part.element).max
            whole = np.rint(values[part.name] * np.float32(part.scale)).clip(-most, most)
            if part.is_interleaved:
                whole = whole.reshape(OUTPUT_BUCKETS, -1, part.run, part.dimensions[-1]).swapaxes(
                    2, 3
                )
            arrays[part.name] = whole.astype(part.element).tobytes()
        return Weights(self.shape, self._divisor, arrays, even_chance)

    def take_from(self, weights: Weights) -> None:
        """Start from a finished network of this shape, or of one that is only narrower."""
        values = {}
        for part in weights.shape.parts:
            whole = np.frombuffer(weights.arrays[part.name], part.element)
            if part.is_interleaved:
                whole = whole.reshape(OUTPUT_BUCKETS, -1, part.dimensions[-1], part.run).swapaxes(
                    2, 3
                )
            values[part.name] = whole.reshape(part.dimensions) / np.float32(part.scale)
        if weights.shape.width < self.shape.width:
            values = self._widened(values, weights.shape.width)
        # Version 1 chose the output's scale for each network.
        for part in self._later_parts:
            is_output = part in self.shape.output_parts
            factor = self._divisor / weights.output_divisor if is_output else 1
            self.later(part)[:] = values[part.name] * factor
        rows = np.vstack([values[part.name] for part in self.shape.first_parts])
        family = self.family_of - self.rows
        shared = np.zeros((family.max() + 1, self.shape.width), np.float32)
        np.add.at(shared, family, rows)
        shared /= np.bincount(family)[:, np.newaxis]
        # Each step clips both parts of a weight, so a large one must be split to fit.
        pieces = values["piece_weights"].reshape(-1, PIECE_SQUARES, self.shape.width)
        least, most = pieces.max(axis=0) - MAX_PARAMETER, pieces.min(axis=0) + MAX_PARAMETER
        shared[:PIECE_SQUARES] = shared[:PIECE_SQUARES].clip(least, most)
        shared = shared.clip(-MAX_PARAMETER, MAX_PARAMETER)
        self.set_rows(0, np.vstack([rows - shared[family], shared]))

    def _widened(self, narrow: dict[str, Floats], width: int) -> dict[str, Floats]:
        """The new neurons are random, and nothing reads them yet, so every score stays the same."""
        self.randomise(seed=0)
        wide, half = self.values(), np.arange(width // 2)
        # Neurons that are multiplied together stay half the layer apart.
        neurons = inputs = np.concatenate([half, self.shape.width // 2 + half])
        if not self.shape.layers:
            inputs = np.concatenate([neurons, self.shape.width + neurons])
        for part in self.shape.first_parts:
            wide[part.name][:, neurons] = narrow.pop(part.name)
        reader = "weights_0" if self.shape.layers else "output_weights"
        wide[reader][:] = 0
        wide[reader][:, inputs] = narrow.pop(reader)
        return wide | narrow
