"""The small layers that follow the first, in 16-bit integers."""

from typing import Annotated

from coachwhip.board.bitboards import without_lowest
from coachwhip.evaluation.network import FRACTION_BITS, FULL_SUM, MAX_NEURONS, ONE, Layer
from coachwhip.native.intrinsics import local, lowest_bit, part
from coachwhip.native.kernel import inline_kernel
from coachwhip.native.layout import I16, I32, Array, Int, Record, Span
from coachwhip.native.vectors import (
    I16_LANES,
    I32_LANES,
    broadcast_pair,
    load_vector,
    max_lanes,
    min_lanes,
    multiply_pairs,
    nonzero_pairs,
    shift_unsigned,
    store_as_integers,
    store_vector,
)

# One 64-bit word tells which pairs among so many inputs are not zero.
INPUTS_PER_WORD = 128


class Neurons(Record):
    sums: Annotated[Array[I32], MAX_NEURONS]


@inline_kernel
def multiply_halves(products: Span[I16], sums: Span[I16], shift: Int) -> None:
    half = len(products)
    for at in range(0, half, I16_LANES):
        left = min_lanes(max_lanes(load_vector(sums, at), 0), FULL_SUM)
        right = min_lanes(max_lanes(load_vector(sums, half + at), 0), FULL_SUM)
        store_vector(products, at, shift_unsigned(left * right, shift))


@inline_kernel
def weigh_sparse(result: Neurons, layer: Layer, stack: Int, inputs: Span[I16], size: Int) -> None:
    """Skips inputs that are zero, as most products are. `size` is `layer.neurons`, a constant."""
    weights, totals = (
        part(layer.weights, stack * len(inputs) * size, len(inputs) * size),
        local(Neurons),
    )
    for at in range(0, size, I32_LANES):
        store_vector(totals.sums, at, load_vector(layer.biases, stack * size + at))
    for first in range(0, len(inputs), INPUTS_PER_WORD):
        pairs = 0
        for at in range(0, INPUTS_PER_WORD, I16_LANES):
            if first + at < len(inputs):
                pairs |= nonzero_pairs(load_vector(inputs, first + at)) << at // 2
        while pairs:
            start = first + 2 * lowest_bit(pairs)
            pair = broadcast_pair(inputs, start)
            for at in range(0, size, I32_LANES):
                weighed = multiply_pairs(pair, load_vector(weights, start * size + 2 * at))
                store_vector(totals.sums, at, load_vector(totals.sums, at) + weighed)
            pairs = without_lowest(pairs)
    for at in range(0, size, I32_LANES):
        store_vector(result.sums, at, load_vector(totals.sums, at))


@inline_kernel
def weigh_dense(result: Neurons, layer: Layer, stack: Int, inputs: Span[I16]) -> None:
    size = layer.neurons
    weights = part(layer.weights, stack * len(inputs) * size, len(inputs) * size)
    for at in range(0, size, I32_LANES):
        total = load_vector(layer.biases, stack * size + at)
        for first in range(0, len(inputs), I16_LANES):
            for start in range(first, first + I16_LANES, 2):
                row = load_vector(weights, start * size + 2 * at)
                total += multiply_pairs(broadcast_pair(inputs, start), row)
        store_vector(result.sums, at, total)


@inline_kernel
def activate(activations: Span[I16], neurons: Neurons) -> None:
    """The clipped sums, and after them the clipped squares."""
    count = len(activations) // 2
    for at in range(0, count, I32_LANES):
        value = min_lanes(max_lanes(load_vector(neurons.sums, at) >> FRACTION_BITS, -ONE), ONE)
        store_as_integers(activations, at, max_lanes(value, 0))
        store_as_integers(activations, count + at, value * value >> FRACTION_BITS)
