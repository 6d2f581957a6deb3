"""Evaluating as Stockfish 19 does, to the last unit.

Its first layer has the same inputs as ours, so the engine's accumulators sum it. Each input also
has a direct share in the score, one 32-bit number for each bucket. Those ride along as extra
columns, split into digits that the accumulators cannot overflow.
"""

from typing import Annotated

from coachwhip.board.bitboards import without_lowest
from coachwhip.board.pieces import KING
from coachwhip.board.position import Position, count_pieces
from coachwhip.evaluation.accumulator import Accumulators, start_from
from coachwhip.evaluation.layers import Neurons, multiply_halves, weigh_dense
from coachwhip.evaluation.network import (
    MAX_WIDTH,
    OUTPUT_BUCKETS,
    WIDTH_STEP,
    Layer,
    Network,
    output_bucket,
)
from coachwhip.native.intrinsics import divide, local, lowest_bit, part, popcount
from coachwhip.native.kernel import inline_kernel, kernel, listed
from coachwhip.native.layout import I16, I32, Array, Int, Record, Span
from coachwhip.native.vectors import (
    I16_LANES,
    I32_LANES,
    broadcast,
    broadcast_pair,
    load_vector,
    multiply_pairs,
    nonzero_pairs,
    store_vector,
)

SHARE_COLUMNS = WIDTH_STEP
DIGITS, DIGIT_BITS = SHARE_COLUMNS // OUTPUT_BUCKETS, 4
NEURONS = 32
# One 64-bit word tells which pairs among so many inputs are not zero.
INPUTS_PER_WORD = 128

# Stockfish's figures, which its network was trained to suit.
PRODUCT_SHIFT, FIRST_SHIFT, SECOND_SHIFT, FULL_ACTIVATION = 9, 7, 6, 127
OUTPUT_MULTIPLIER, OUTPUT_DIVISOR, FINE_UNITS = 9600, 16_384, 16
MATERIAL = listed(Int, [534, 781, 825, 1276, 2538])
BASE_MATERIAL, DISAGREEMENT_DIVISOR = 91_000, 18_236


class Activations(Record):
    first: Annotated[Array[I16], MAX_WIDTH]
    later: Annotated[Array[I16], 4 * NEURONS]


@inline_kernel
def activate(activations: Span[I16], neurons: Neurons, shift: Int) -> None:
    for index in range(NEURONS):
        value = neurons.sums[index]
        activations[index] = min(value * value >> 2 * shift + 7, FULL_ACTIVATION)
        activations[NEURONS + index] = max(0, min(value >> shift, FULL_ACTIVATION))


@inline_kernel
def weigh_sparse(result: Neurons, layer: Layer, bucket: Int, inputs: Span[I16]) -> None:
    """Skips inputs that are zero, as most of Stockfish's products are."""
    weights = part(layer.weights, bucket * len(inputs) * NEURONS, len(inputs) * NEURONS)
    low = load_vector(layer.biases, bucket * NEURONS)
    high = load_vector(layer.biases, bucket * NEURONS + I32_LANES)
    other_low = other_high = broadcast(I32, 0)
    for first in range(0, len(inputs), INPUTS_PER_WORD):
        pairs = 0
        for at in range(0, INPUTS_PER_WORD, I16_LANES):
            if first + at < len(inputs):
                pairs |= nonzero_pairs(load_vector(inputs, first + at)) << at // 2
        while pairs:
            start = first + 2 * lowest_bit(pairs)
            pair = broadcast_pair(inputs, start)
            # Two totals take turns, so that no addition waits for the last.
            low, other_low = (
                other_low,
                low + multiply_pairs(pair, load_vector(weights, start * NEURONS)),
            )
            upper = load_vector(weights, start * NEURONS + I16_LANES)
            high, other_high = other_high, high + multiply_pairs(pair, upper)
            pairs = without_lowest(pairs)
    store_vector(result.sums, 0, low + other_low)
    store_vector(result.sums, I32_LANES, high + other_high)


@inline_kernel
def direct_share(network: Network, bucket: Int, ours: Span[I16], theirs: Span[I16]) -> Int:
    first, share = network.width - SHARE_COLUMNS + bucket * DIGITS, 0
    for digit in range(DIGITS):
        share += ours[first + digit] - theirs[first + digit] << digit * DIGIT_BITS
    return divide(share, 2)


@inline_kernel
def layers_share(network: Network, bucket: Int, ours: Span[I16], theirs: Span[I16]) -> Int:
    activations, neurons = local(Activations), local(Neurons)
    half = (network.width - SHARE_COLUMNS) // 2
    multiply_halves(part(activations.first, 0, half), ours, PRODUCT_SHIFT)
    multiply_halves(part(activations.first, half, half), theirs, PRODUCT_SHIFT)
    weigh_sparse(neurons, network.layers[0], bucket, part(activations.first, 0, 2 * half))
    output = network.output_biases[bucket] + neurons.sums[NEURONS - 2] - neurons.sums[NEURONS - 1]
    activate(activations.later, neurons, FIRST_SHIFT)
    weigh_dense(
        neurons, network.layers[1], bucket, part(activations.later, 0, 2 * NEURONS), NEURONS
    )
    activate(part(activations.later, 2 * NEURONS, 2 * NEURONS), neurons, SECOND_SHIFT)
    for index in range(4 * NEURONS):
        output += activations.later[index] * network.output_weights[bucket * 4 * NEURONS + index]
    return divide(output * OUTPUT_MULTIPLIER, OUTPUT_DIVISOR)


@kernel
def both_shares(
    accumulators: Accumulators, network: Network, position: Position
) -> tuple[Int, Int]:
    start_from(accumulators, network, position)
    sums, bucket = accumulators.stack[0].sums, output_bucket(count_pieces(position))
    ours, theirs = sums[position.side], sums[position.side ^ 1]
    return (
        divide(direct_share(network, bucket, ours, theirs), FINE_UNITS),
        divide(layers_share(network, bucket, ours, theirs), FINE_UNITS),
    )


@kernel
def network_value(accumulators: Accumulators, network: Network, position: Position) -> Int:
    """What `eval` prints as the NNUE evaluation, in internal units for the side to move."""
    direct, layers = both_shares(accumulators, network, position)
    return direct + layers


@kernel
def final_value(accumulators: Accumulators, network: Network, position: Position) -> Int:
    """Its final evaluation with a half-move clock of 0, since our network cannot see the clock."""
    direct, layers = both_shares(accumulators, network, position)
    value = direct + layers
    value -= divide(value * abs(direct - layers), DISAGREEMENT_DIVISOR)
    material = BASE_MATERIAL
    for kind in range(KING):
        material += MATERIAL[kind] * popcount(position.by_kind[kind])
    return divide(value * material, BASE_MATERIAL)
