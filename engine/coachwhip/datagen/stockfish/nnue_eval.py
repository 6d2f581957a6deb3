"""Evaluating as Stockfish 19 does, to the last unit.

Its first layer has the same inputs as ours, so the engine's accumulators sum it. Each input also
has a direct share in the score, one 32-bit number for each bucket. Those ride along as extra
columns, split into digits that the accumulators cannot overflow.
"""

from typing import Annotated

from coachwhip.board.pieces import KING
from coachwhip.board.position import Position, count_pieces
from coachwhip.evaluation.accumulator import Accumulators, start_from
from coachwhip.evaluation.layers import Neurons, Products, list_products, weigh_dense, weigh_sparse
from coachwhip.evaluation.network import (
    OUTPUT_BUCKETS,
    WIDTH_STEP,
    Network,
    output_bucket,
)
from coachwhip.native.intrinsics import divide, local, part, popcount
from coachwhip.native.kernel import inline_kernel, kernel, listed
from coachwhip.native.layout import I16, Array, Int, Record, Span

SHARE_COLUMNS = WIDTH_STEP
DIGITS, DIGIT_BITS = SHARE_COLUMNS // OUTPUT_BUCKETS, 4
NEURONS = 32

# Stockfish's figures, which its network was trained to suit.
FIRST_SHIFT, SECOND_SHIFT, FULL_ACTIVATION = 7, 6, 127
FIRST_ONE = (FULL_ACTIVATION + 1) << FIRST_SHIFT  # The sum at which a first neuron is clipped.
OUTPUT_MULTIPLIER, OUTPUT_DIVISOR, FINE_UNITS = 9600, 16_384, 16
MATERIAL = listed(Int, [534, 781, 825, 1276, 2538])
BASE_MATERIAL, DISAGREEMENT_DIVISOR = 91_000, 18_236


class Activations(Record):
    later: Annotated[Array[I16], 4 * NEURONS]


@inline_kernel
def activate(activations: Span[I16], neurons: Neurons, shift: Int) -> None:
    for index in range(NEURONS):
        value = neurons.sums[index]
        activations[index] = min(value * value >> 2 * shift + 7, FULL_ACTIVATION)
        activations[NEURONS + index] = max(0, min(value >> shift, FULL_ACTIVATION))


@inline_kernel
def direct_share(network: Network, bucket: Int, ours: Span[I16], theirs: Span[I16]) -> Int:
    first, share = network.width - SHARE_COLUMNS + bucket * DIGITS, 0
    for digit in range(DIGITS):
        share += ours[first + digit] - theirs[first + digit] << digit * DIGIT_BITS
    return divide(share, 2)


@inline_kernel
def layers_share(
    network: Network, bucket: Int, ours: Span[I16], theirs: Span[I16], first: Neurons
) -> Int:
    products, activations, neurons = local(Products), local(Activations), local(Neurons)
    width = network.layers[0].inputs
    list_products(products, part(ours, 0, width), part(theirs, 0, width))
    weigh_sparse(first, network.layers[0], bucket, products, NEURONS)
    output = network.output_biases[bucket] + first.sums[NEURONS - 2] - first.sums[NEURONS - 1]
    activate(activations.later, first, FIRST_SHIFT)
    weigh_dense(
        neurons, network.layers[1], bucket, part(activations.later, 0, 2 * NEURONS), NEURONS
    )
    activate(part(activations.later, 2 * NEURONS, 2 * NEURONS), neurons, SECOND_SHIFT)
    for index in range(4 * NEURONS):
        output += activations.later[index] * network.output_weights[bucket * 4 * NEURONS + index]
    return divide(output * OUTPUT_MULTIPLIER, OUTPUT_DIVISOR)


@kernel
def both_shares(
    accumulators: Accumulators, network: Network, position: Position, first: Neurons
) -> tuple[Int, Int]:
    """`first` gets the sums of the first small layer."""
    start_from(accumulators, network, position)
    sums, bucket = accumulators.stack[0].sums, output_bucket(count_pieces(position))
    ours, theirs = sums[position.side], sums[position.side ^ 1]
    return (
        divide(direct_share(network, bucket, ours, theirs), FINE_UNITS),
        divide(layers_share(network, bucket, ours, theirs, first), FINE_UNITS),
    )


@kernel
def network_value(
    accumulators: Accumulators, network: Network, position: Position, first: Neurons
) -> Int:
    """What `eval` prints as the NNUE evaluation, in internal units for the side to move."""
    direct, layers = both_shares(accumulators, network, position, first)
    return direct + layers


@kernel
def final_value(
    accumulators: Accumulators, network: Network, position: Position, first: Neurons
) -> Int:
    """Its final evaluation with a half-move clock of 0, since our network cannot see the clock."""
    direct, layers = both_shares(accumulators, network, position, first)
    value = direct + layers
    value -= divide(value * abs(direct - layers), DISAGREEMENT_DIVISOR)
    material = BASE_MATERIAL
    for kind in range(KING):
        material += MATERIAL[kind] * popcount(position.by_kind[kind])
    return divide(value * material, BASE_MATERIAL)
