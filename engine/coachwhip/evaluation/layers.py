"""The small layers that follow the first, in 16-bit integers."""

from typing import Annotated

from coachwhip.evaluation.network import FRACTION_BITS, FULL_SUM, MAX_NEURONS, ONE, Layer
from coachwhip.native.intrinsics import part
from coachwhip.native.kernel import inline_kernel
from coachwhip.native.layout import I16, I32, Array, Int, Record, Span
from coachwhip.native.vectors import (
    I16_LANES,
    I32_LANES,
    broadcast,
    broadcast_pair,
    load_vector,
    max_lanes,
    min_lanes,
    multiply_pairs,
    shift_unsigned,
    store_as_integers,
    store_vector,
)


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
def weigh_dense(result: Neurons, layer: Layer, bucket: Int, inputs: Span[I16], size: Int) -> None:
    """`size` is `layer.neurons`. Four totals take turns, so that no addition waits for the last."""
    count = len(inputs) * size
    for at in range(0, size, I32_LANES):
        weights = part(layer.weights, bucket * count + 2 * at, count - 2 * at)
        one = load_vector(layer.biases, bucket * size + at)
        two = three = four = broadcast(I32, 0)
        for start in range(0, len(inputs), 8):  # Written out, as LLVM unrolls only for some CPUs.
            pairs, row = part(inputs, start, 8), start * size
            one += multiply_pairs(broadcast_pair(pairs, 0), load_vector(weights, row))
            two += multiply_pairs(broadcast_pair(pairs, 2), load_vector(weights, row + 2 * size))
            three += multiply_pairs(broadcast_pair(pairs, 4), load_vector(weights, row + 4 * size))
            four += multiply_pairs(broadcast_pair(pairs, 6), load_vector(weights, row + 6 * size))
        store_vector(result.sums, at, one + two + three + four)


@inline_kernel
def activate(activations: Span[I16], neurons: Neurons) -> None:
    """The clipped sums, and after them the clipped squares."""
    count = len(activations) // 2
    for at in range(0, count, I32_LANES):
        value = min_lanes(max_lanes(load_vector(neurons.sums, at) >> FRACTION_BITS, -ONE), ONE)
        store_as_integers(activations, at, max_lanes(value, 0))
        store_as_integers(activations, count + at, value * value >> FRACTION_BITS)
