"""The one description of a network, which its file, the engine and the trainer all follow.

    pieces and threats -> first layer, once for each side -> small layers -> output

With small layers, each half of a side's clipped sums is multiplied by the other half. A neuron of
a small layer gives two activations, its clipped sum and its clipped square, and the output reads
them all. It also adds the unclipped sum of the first small layer's last neuron: a direct path for
what is nearly linear, such as material. With no small layers, the output reads the squares of the
first layer's clipped sums.
"""

import ctypes
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from coachwhip.evaluation.network import (
    BYTE_LAYER_SHIFT,
    BYTE_PRODUCT_SHIFT,
    FULL_SUM,
    MAX_KING_BUCKETS,
    MAX_LAYERS,
    MAX_NEURONS,
    MAX_WIDTH,
    NEURON_STEP,
    ONE,
    OUTPUT_BUCKETS,
    PAWN_SCORE,
    PRODUCT_SHIFT,
    WIDTH_STEP,
    Layer,
    Network,
)
from coachwhip.evaluation.perspectives import PIECE_SQUARES
from coachwhip.evaluation.threat_rows import ARRANGING, THREAT_INPUTS, THREAT_ROWS, arrange_threats
from coachwhip.native.memory import reserve, span_of
from coachwhip.native.program import Program

WIDTHS = range(WIDTH_STEP, MAX_WIDTH + 1, WIDTH_STEP)
LAYER_SIZES = range(NEURON_STEP, MAX_NEURONS + 1, NEURON_STEP)


@dataclass(frozen=True)
class Part:
    """An array of weights. Each is stored as a whole number: its true value times `scale`."""

    name: str
    element: Any
    dimensions: tuple[int, ...]
    scale: float
    is_interleaved: bool = False
    """Stored by bucket, run of inputs, neuron and then input, as one instruction multiplies."""

    @property
    def run(self) -> int:
        """The inputs that lie together for each neuron: four bytes of them."""
        return 4 // ctypes.sizeof(self.element)

    @property
    def size(self) -> int:
        return math.prod(self.dimensions) * ctypes.sizeof(self.element)


@dataclass(frozen=True)
class Shape:
    width: int
    king_buckets: bytes
    has_threats: bool = False
    layers: tuple[int, ...] = ()
    """The neurons of each small layer."""
    reads_bytes: bool = True
    """As from format 4: the first of them has 8-bit inputs and weights, and the direct path."""

    @property
    def buckets(self) -> int:
        return max(self.king_buckets) + 1

    @property
    def is_possible(self) -> bool:
        return (
            self.width in WIDTHS
            and self.buckets <= MAX_KING_BUCKETS
            and len(self.layers) <= MAX_LAYERS
            and all(neurons in LAYER_SIZES for neurons in self.layers)
        )

    @property
    def activations(self) -> list[int]:
        """How many each layer gives, the first included."""
        return [self.width if self.layers else 2 * self.width, *(2 * n for n in self.layers)]

    @property
    def output_inputs(self) -> int:
        return sum(self.activations[1:]) or self.activations[0]

    @property
    def first_parts(self) -> list[Part]:
        threats = THREAT_INPUTS if self.has_threats else 0
        return [
            Part("first_biases", ctypes.c_int16, (1, self.width), FULL_SUM),
            Part(
                "piece_weights",
                ctypes.c_int16,
                (self.buckets * PIECE_SQUARES, self.width),
                FULL_SUM,
            ),
            Part("threat_weights", ctypes.c_int8, (threats, self.width), FULL_SUM),
        ]

    @property
    def layer_parts(self) -> list[Part]:
        parts = []
        for index, neurons in enumerate(self.layers):
            element: Any = ctypes.c_int16
            full_input, full_sum = ONE if index else FULL_SUM**2 / 2**PRODUCT_SHIFT, ONE**2
            if self.reads_bytes and not index:
                element = ctypes.c_int8
                full_input, full_sum = FULL_SUM**2 / 2**BYTE_PRODUCT_SHIFT, ONE << BYTE_LAYER_SHIFT
            weights = (OUTPUT_BUCKETS, self.activations[index], neurons)
            parts += [
                Part(f"biases_{index}", ctypes.c_int32, (OUTPUT_BUCKETS, neurons), full_sum),
                Part(f"weights_{index}", element, weights, full_sum / full_input, True),
            ]
        return parts

    @property
    def output_parts(self) -> list[Part]:
        """Without small layers, a weight times a clipped sum must fit 16 bits."""
        full_input, scale = (ONE, ONE) if self.layers else (FULL_SUM**2, 64)
        return [
            Part("output_biases", ctypes.c_int32, (OUTPUT_BUCKETS, 1), full_input * scale),
            Part("output_weights", ctypes.c_int16, (OUTPUT_BUCKETS, self.output_inputs), scale),
        ]

    @property
    def parts(self) -> list[Part]:
        """In the order of the file."""
        output_biases, output_weights = self.output_parts
        return [output_biases, *self.first_parts, *self.layer_parts, output_weights]


@dataclass(frozen=True)
class Weights:
    """A network in whole numbers: a buffer for each part of its shape."""

    shape: Shape
    output_divisor: int
    arrays: Mapping[str, Any]
    even_chance: int = PAWN_SCORE

    def for_kernels(self, program: Program = ARRANGING) -> Network:
        """The program must have `arrange_threats`."""
        spans = {name: span_of(array) for name, array in self.arrays.items()}
        if self.shape.has_threats:
            by_row = span_of(reserve(THREAT_ROWS * self.shape.width))
            program[arrange_threats](by_row, spans["threat_weights"], self.shape.width)
            spans["threat_weights"] = by_row
        layers = []
        for index, neurons in enumerate(self.shape.layers):
            kind = "byte_weights" if self.shape.reads_bytes and not index else "weights"
            arrays = {"biases": spans.pop(f"biases_{index}"), kind: spans.pop(f"weights_{index}")}
            layers.append(Layer(inputs=self.shape.activations[index], neurons=neurons, **arrays))
        return Network(
            width=self.shape.width,
            king_buckets=tuple(self.shape.king_buckets),
            layer_count=len(layers),
            layers=tuple(layers),
            output_divisor=self.output_divisor,
            even_chance=self.even_chance,
            **spans,
        )
