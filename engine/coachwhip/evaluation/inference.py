"""From the first layer to a score. All in integers, so every CPU gives the same."""

from typing import Annotated

from coachwhip.board.position import Position, count_pieces
from coachwhip.evaluation.accumulator import Accumulators, bring_up_to_date
from coachwhip.evaluation.changes import changed_squares
from coachwhip.evaluation.layers import Neurons, activate, multiply_halves, weigh_dense
from coachwhip.evaluation.network import (
    FULL_SUM,
    MAX_EVALUATION,
    MAX_LAYERS,
    MAX_NEURONS,
    MAX_WIDTH,
    NEURON_STEP,
    PRODUCT_SHIFT,
    Network,
    output_bucket,
)
from coachwhip.native.intrinsics import divide, local, part, require
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, I32, Array, Int, Record, Span
from coachwhip.native.vectors import (
    I16_LANES,
    broadcast,
    load_vector,
    max_lanes,
    min_lanes,
    multiply_pairs,
    sum_of_lanes,
)


class Activations(Record):
    first: Annotated[Array[I16], MAX_WIDTH]
    later: Annotated[Array[I16], 2 * MAX_LAYERS * MAX_NEURONS]


@inline_kernel
def weigh_squares(network: Network, bucket: Int, our_sums: Span[I16], their_sums: Span[I16]) -> Int:
    width = network.width
    weights = part(network.output_weights, 2 * bucket * width, 2 * width)
    total = broadcast(I32, 0)
    for at in range(0, width, I16_LANES):
        ours = min_lanes(max_lanes(load_vector(our_sums, at), 0), FULL_SUM)
        theirs = min_lanes(max_lanes(load_vector(their_sums, at), 0), FULL_SUM)
        # Squaring first would overflow 16 bits; weighting first does not.
        total += multiply_pairs(ours * load_vector(weights, at), ours)
        total += multiply_pairs(theirs * load_vector(weights, width + at), theirs)
    output: Int = sum_of_lanes(total)
    return output


@inline_kernel
def weigh_layers(network: Network, bucket: Int, our_sums: Span[I16], their_sums: Span[I16]) -> Int:
    activations, neurons, half = local(Activations), local(Neurons), network.width // 2
    multiply_halves(part(activations.first, 0, half), our_sums, PRODUCT_SHIFT)
    multiply_halves(part(activations.first, half, half), their_sums, PRODUCT_SHIFT)
    inputs, used = part(activations.first, 0, network.width), 0
    for index in range(network.layer_count):
        layer = network.layers[index]
        if layer.neurons == NEURON_STEP:  # A constant size makes quicker code.
            weigh_dense(neurons, layer, bucket, inputs, NEURON_STEP)
        elif layer.neurons == 2 * NEURON_STEP:
            weigh_dense(neurons, layer, bucket, inputs, 2 * NEURON_STEP)
        else:
            weigh_dense(neurons, layer, bucket, inputs, layer.neurons)
        inputs = part(activations.later, used, 2 * layer.neurons)
        activate(inputs, neurons)
        used += len(inputs)
    total = broadcast(I32, 0)
    for at in range(0, used, I16_LANES):
        weights = load_vector(network.output_weights, bucket * used + at)
        total += multiply_pairs(load_vector(activations.later, at), weights)
    output: Int = sum_of_lanes(total)
    return output


@kernel
def evaluate(accumulators: Accumulators, network: Network, position: Position) -> Int:
    """For the side to move. The position is the one that the moves pushed so far lead to."""
    summed, bucket = bring_up_to_date(accumulators, network), output_bucket(count_pieces(position))
    require(not changed_squares(summed.position, position))
    ours, theirs = summed.sums[position.side], summed.sums[position.side ^ 1]
    if network.layer_count:
        output = weigh_layers(network, bucket, ours, theirs)
    else:
        output = weigh_squares(network, bucket, ours, theirs)
    output += network.output_biases[bucket]
    # Many CPUs divide a small positive number quicker, and cannot foresee the sign.
    size = min(divide(abs(output), network.output_divisor), MAX_EVALUATION)
    return size if output >= 0 else -size
