"""From the first layer to a score. All in integers, so every CPU gives the same."""

from typing import Annotated

from coachwhip.board.position import Position, count_pieces
from coachwhip.evaluation.accumulator import Accumulators, bring_up_to_date
from coachwhip.evaluation.changes import changed_squares
from coachwhip.evaluation.layers import (
    Neurons,
    Products,
    activate,
    list_products,
    multiply_halves,
    weigh_dense,
    weigh_sparse,
)
from coachwhip.evaluation.network import (
    BYTE_LAYER_SHIFT,
    FRACTION_BITS,
    FULL_SUM,
    MAX_EVALUATION,
    MAX_LAYERS,
    MAX_NEURONS,
    MAX_WIDTH,
    NEURON_STEP,
    PRODUCT_SHIFT,
    USUAL_NEURONS,
    USUAL_WIDTH,
    Layer,
    Network,
    output_bucket,
)
from coachwhip.native.intrinsics import divide, local, part, require
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, I32, Array, Bool, Int, Record, Span
from coachwhip.native.vectors import (
    I16_LANES,
    broadcast,
    load_vector,
    max_lanes,
    min_lanes,
    multiply_pairs,
    sum_of_lanes,
)


class WideProducts(Record):
    values: Annotated[Array[I16], MAX_WIDTH]


class Activations(Record):
    values: Annotated[Array[I16], 2 * MAX_LAYERS * MAX_NEURONS]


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


@kernel
def weigh_wide_products(
    neurons: Neurons, layer: Layer, bucket: Int, ours: Span[I16], theirs: Span[I16]
) -> None:
    """The first small layer of a network of format 2 or 3."""
    products, half = local(WideProducts).values, layer.inputs // 2
    multiply_halves(part(products, 0, half), ours, PRODUCT_SHIFT)
    multiply_halves(part(products, half, half), theirs, PRODUCT_SHIFT)
    if layer.neurons == NEURON_STEP:
        weigh_dense(neurons, layer, bucket, part(products, 0, layer.inputs), NEURON_STEP)
    else:
        weigh_dense(neurons, layer, bucket, part(products, 0, layer.inputs), layer.neurons)


@inline_kernel
def has_usual_shape(network: Network) -> Bool:
    first, second = network.layers[0], network.layers[1]
    has_usual_layers = network.layer_count == 2 and first.neurons == second.neurons == USUAL_NEURONS
    return network.width == USUAL_WIDTH and has_usual_layers and len(first.byte_weights) != 0


@inline_kernel
def weigh_layers(
    network: Network, bucket: Int, ours: Span[I16], theirs: Span[I16], is_usual: Bool
) -> Int:
    """`is_usual` makes every size a constant, for quicker code."""
    activations, neurons, first = local(Activations), local(Neurons), network.layers[0]
    width, size = (USUAL_WIDTH, USUAL_NEURONS) if is_usual else (network.width, first.neurons)
    if is_usual or len(first.byte_weights):
        products = local(Products)
        list_products(products, part(ours, 0, width), part(theirs, 0, width))
        weigh_sparse(neurons, first, bucket, products, size)
        shift, direct = BYTE_LAYER_SHIFT, neurons.sums[size - 1] << FRACTION_BITS - BYTE_LAYER_SHIFT
    else:
        weigh_wide_products(neurons, first, bucket, ours, theirs)
        shift, direct = FRACTION_BITS, 0
    used = 2 * size
    activate(part(activations.values, 0, used), neurons, shift)
    for index in range(1, 2 if is_usual else network.layer_count):
        layer, inputs = network.layers[index], part(activations.values, used - 2 * size, 2 * size)
        size = USUAL_NEURONS if is_usual else layer.neurons
        weigh_dense(neurons, layer, bucket, inputs, size)
        activate(part(activations.values, used, 2 * size), neurons, FRACTION_BITS)
        used += 2 * size
    total = broadcast(I32, 0)
    for at in range(0, used, I16_LANES):
        weights = load_vector(network.output_weights, bucket * used + at)
        total += multiply_pairs(load_vector(activations.values, at), weights)
    output: Int = sum_of_lanes(total)
    return output + direct


@kernel
def evaluate(accumulators: Accumulators, network: Network, position: Position) -> Int:
    """For the side to move. The position is the one that the moves pushed so far lead to."""
    summed, bucket = bring_up_to_date(accumulators, network), output_bucket(count_pieces(position))
    require(not changed_squares(summed.position, position))
    ours, theirs = summed.sums[position.side], summed.sums[position.side ^ 1]
    if has_usual_shape(network):
        output = weigh_layers(network, bucket, ours, theirs, True)
    elif network.layer_count:
        output = weigh_layers(network, bucket, ours, theirs, False)
    else:
        output = weigh_squares(network, bucket, ours, theirs)
    output += network.output_biases[bucket]
    # Many CPUs divide a small positive number quicker, and cannot foresee the sign.
    size = min(divide(abs(output), network.output_divisor), MAX_EVALUATION)
    return size if output >= 0 else -size
