"""One output bucket's later layers, its head, in floating point: the loss and its gradient."""

from typing import Annotated

from coachwhip.datagen.samples import BLACK_TO_MOVE, HAS_HINTS, HINT_SCALE, HINTS, Sample
from coachwhip.evaluation.network import (
    BYTE_PRODUCT_SHIFT,
    FULL_SUM,
    MAX_LAYERS,
    MAX_NEURONS,
    MAX_WIDTH,
)
from coachwhip.native.intrinsics import clear, part, prefetch
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import F32, I16, I32, Array, Bool, Float, Int, Record, Span
from coachwhip.native.vectors import (
    F32_LANES,
    broadcast,
    floor_lanes,
    keep_where_less,
    load_as,
    load_vector,
    max_lanes,
    min_lanes,
    store_short_floats,
    store_vector,
    sum_of_lanes,
)
from coachwhip.trainer.chains import CHAIN, Chains
from coachwhip.trainer.feature_transformer import CHAIN_SUMS, SLICE, FirstLayer
from coachwhip.trainer.loss import decorrelated, error_of
from coachwhip.trainer.matrices import multiply
from coachwhip.trainer.optimiser import adamw_step

# Samples that go through the layers together.
BLOCK = 16
# One sample's activations, layer after layer. The spare lanes spread cache sets.
ACTIVATIONS = 2 * MAX_WIDTH + F32_LANES
WEIGHT_DECAY = 0.01
PRODUCT_STEP, MOST_BYTE = 1 << BYTE_PRODUCT_SHIFT, 127
# The loss that each product costs at its largest. More of them are then zero, and are skipped.
PRODUCT_COST = 4e-5
# The last two neurons get no hints: they carry what goes straight to the output.
IS_HINTED = table(F32, HINTS, lambda neuron: float(neuron < HINTS - 2))
# A neuron and its hint agree if both are clipped on one side, which their product shows.
CLIPPED_PRODUCT = 1.5


class Dense(Record):
    """Where a layer's inputs lie among the activations, and its parameters in a head."""

    first_input: Int
    inputs: Int
    neurons: Int
    biases: Int
    weights: Int


class Head(Record):
    activations: Annotated[Array[F32], BLOCK * ACTIVATIONS]
    slopes: Annotated[Array[F32], BLOCK * ACTIVATIONS]
    # By layer, sample and neuron. On the way back, each is replaced with its slope.
    sums: Annotated[Array[Array[F32]], MAX_LAYERS, BLOCK * MAX_NEURONS]
    width: Int
    layer_count: Int
    layers: Annotated[Array[Dense], MAX_LAYERS]
    output: Dense
    state: Span[F32]  # The parameters come first.
    gradients: Span[F32]
    transposed: Span[F32]
    rounded: Span[F32]  # The weights, as the engine will have them.
    result_share: Float
    hint_weight: Float
    correlation: Float  # Of the errors of one chain's samples, seen from White's side.
    max_weight: Float
    # What a weight of 1 is in the first small layer, if that reads bytes, and otherwise zero.
    byte_scale: Float
    # By sample: its error, that error's slope in the logit, and the whole loss's slope in it.
    errors: Annotated[Array[F32], BLOCK]
    gains: Annotated[Array[F32], BLOCK]
    pulls: Annotated[Array[F32], BLOCK]


@inline_kernel
def onwards(floats: Span[F32], start: Int) -> Span[F32]:
    return part(floats, start, len(floats) - start)


@inline_kernel
def sums_at(first: FirstLayer, place: Int, side: Int, number: Int) -> Span[I16]:
    """One slice of one sample's sums."""
    start = (place >> 3) * CHAIN_SUMS + (side * CHAIN + (place & CHAIN - 1)) * SLICE
    return part(first.sums, number * first.sums_per_slice + start, SLICE)


@inline_kernel
def pass_slice(
    head: Head, sums: Span[I16], partners: Span[I16], start: Int, uses: Int, is_back: Bool
) -> None:
    for at in range(0, SLICE, F32_LANES):
        left = min_lanes(max_lanes(load_as(F32, sums, at), 0), FULL_SUM)
        right = min_lanes(max_lanes(load_as(F32, partners, at), 0), FULL_SUM)
        if not is_back:
            product = left * right
            if head.byte_scale:
                product = floor_lanes(product * (1 / PRODUCT_STEP)) * PRODUCT_STEP
            store_vector(head.activations, start + at, product * (1 / FULL_SUM / FULL_SUM))
            continue
        cost = PRODUCT_COST if head.byte_scale else 0.0
        slope = (load_vector(head.slopes, start + at) + cost) * (uses / FULL_SUM)
        slope = keep_where_less(slope, broadcast(F32, 0), left * right)
        store_short_floats(sums, at, keep_where_less(slope * right, left, FULL_SUM))
        store_short_floats(partners, at, keep_where_less(slope * left, right, FULL_SUM))


@inline_kernel
def pass_first(
    head: Head, first: FirstLayer, place: Int, mover: Int, start: Int, is_back: Bool
) -> None:
    """Multiply each clipped sum by its partner: itself, if there are no small layers."""
    has_layers = head.layer_count > 0
    slices = head.width // (2 * SLICE) if has_layers else head.width // SLICE
    for turn in range(2):
        for number in range(slices):
            sums = sums_at(first, place, mover ^ turn, number)
            at = start + (turn * slices + number) * SLICE
            if has_layers:
                partners = sums_at(first, place, mover ^ turn, number + slices)
                pass_slice(head, sums, partners, at, 1, is_back)
            else:  # Apart, so that the compiler sees that half of the work is repeated.
                pass_slice(head, sums, sums, at, 2, is_back)


@inline_kernel
def forward(head: Head, layer: Dense, sums: Span[F32]) -> None:
    size, inputs = layer.neurons, onwards(head.activations, layer.first_input)
    weights = onwards(head.rounded, layer.weights)
    multiply(sums, size, inputs, ACTIVATIONS, 1, weights, size, BLOCK, layer.inputs, size, False)
    for sample in range(BLOCK):
        outputs = onwards(inputs, sample * ACTIVATIONS + layer.inputs)
        for at in range(0, size, F32_LANES):
            value = load_vector(sums, sample * size + at) + load_vector(
                head.state, layer.biases + at
            )
            store_vector(sums, sample * size + at, value)
            store_vector(outputs, at, min_lanes(max_lanes(value, 0), 1))
            store_vector(outputs, size + at, min_lanes(value * value, 1))


@inline_kernel
def find_slopes(head: Head, layer: Dense, sums: Span[F32], index: Int, sample: Sample) -> None:
    """Replace one sample's sums with the loss's slopes in them."""
    later = onwards(head.slopes, index * ACTIVATIONS + layer.first_input + layer.inputs)
    size, reads_bytes = layer.neurons, layer.first_input == 0 and head.byte_scale != 0
    is_hinted = reads_bytes and size == HINTS and sample.flags & HAS_HINTS != 0
    for at in range(0, size, F32_LANES):
        value = load_vector(sums, at)
        slope = keep_where_less(load_vector(later, at), broadcast(F32, 0), value)
        slope += load_vector(later, size + at) * value * 2
        slope = keep_where_less(slope, value * value, 1)
        if is_hinted:  # Like the score, they matter less where the game is decided.
            weight = 2 * head.hint_weight * head.gains[index] * head.gains[index]
            hint = load_as(F32, sample.hints, at) * (1 / HINT_SCALE)
            miss = (value - hint) * load_vector(IS_HINTED, at) * weight
            slope += keep_where_less(miss, min_lanes(value * hint, value * value), CLIPPED_PRODUCT)
        store_vector(sums, at, slope)
    if reads_bytes:
        sums[size - 1] += head.pulls[index]


@inline_kernel
def backward(head: Head, layer: Dense, sums: Span[F32], chains: Chains, block: Span[I32]) -> None:
    size, inputs, gradients = layer.neurons, layer.inputs, head.gradients
    for index in range(len(block)):
        find_slopes(head, layer, onwards(sums, index * size), index, chains.samples[block[index]])
        for at in range(0, size, F32_LANES):
            bias, slope = layer.biases + at, load_vector(sums, index * size + at)
            store_vector(gradients, bias, load_vector(gradients, bias) + slope)
    clear(part(sums, len(block) * size, (BLOCK - len(block)) * size))
    activations = onwards(head.activations, layer.first_input)
    weights, slopes = onwards(gradients, layer.weights), onwards(head.slopes, layer.first_input)
    multiply(weights, size, activations, 1, ACTIVATIONS, sums, size, inputs, BLOCK, size, True)
    # The output reads every small layer, so all but the first one's inputs have a slope already.
    transposed, adds = onwards(head.transposed, layer.weights), layer.first_input > 0
    multiply(slopes, ACTIVATIONS, sums, size, 1, transposed, inputs, BLOCK, size, inputs, adds)


@inline_kernel
def logit_of(head: Head, index: Int) -> Float:
    output, total = head.output, broadcast(F32, 0)
    inputs = part(head.activations, index * ACTIVATIONS + output.first_input, output.inputs)
    for at in range(0, output.inputs, F32_LANES):
        total += load_vector(inputs, at) * load_vector(head.state, output.weights + at)
    direct = head.sums[0][(index + 1) * head.layers[0].neurons - 1] if head.byte_scale else 0.0
    logit: Float = sum_of_lanes(total) + head.state[output.biases] + direct
    return logit


@inline_kernel
def pass_output_back(head: Head, index: Int) -> None:
    output, pull = head.output, head.pulls[index]
    start = index * ACTIVATIONS + output.first_input
    head.gradients[output.biases] += pull
    for at in range(0, output.inputs, F32_LANES):
        weight, inputs = output.weights + at, load_vector(head.activations, start + at)
        store_vector(head.gradients, weight, load_vector(head.gradients, weight) + inputs * pull)
        store_vector(head.slopes, start + at, load_vector(head.state, weight) * pull)


@inline_kernel
def find_pulls(head: Head, chains: Chains, block: Span[I32]) -> None:
    first = 0
    while first < len(block):
        end, total = first, 0.0
        while end < len(block) and block[end] // CHAIN == block[first] // CHAIN:
            total += head.errors[end] * (1 - 2 * mover_of(chains, block[end]))
            end += 1
        for index in range(first, end):
            seen = total * (1 - 2 * mover_of(chains, block[index]))
            error = decorrelated(head.errors[index], seen, end - first, head.correlation)
            head.pulls[index] = 2 * error * head.gains[index]
        first = end


@inline_kernel
def mover_of(chains: Chains, place: Int) -> Int:
    return chains.samples[place].flags & BLACK_TO_MOVE


@kernel
def prepare_weights(head: Head) -> None:
    """Bytes are coarse, so the network learns with them, and makes up for their rounding."""
    for index in range(head.layer_count):
        layer = head.layers[index]
        for place in range(layer.weights, layer.weights + layer.inputs * layer.neurons, F32_LANES):
            weights = load_vector(head.state, place)
            if index == 0 and head.byte_scale:
                weights = floor_lanes(weights * head.byte_scale + 0.5) / head.byte_scale
            store_vector(head.rounded, place, weights)
        for row in range(layer.inputs):
            for neuron in range(layer.neurons):
                weight = head.rounded[layer.weights + row * layer.neurons + neuron]
                head.transposed[layer.weights + neuron * layer.inputs + row] = weight


@kernel
def total_loss(head: Head, first: FirstLayer, chains: Chains, places: Span[I32]) -> Float:
    """The plain sum of squared errors. Leaves the gradients, and the first layer's slopes."""
    prepare_weights(head)
    clear(head.gradients)
    loss = 0.0
    for done in range(0, len(places), BLOCK):
        block = part(places, done, min(BLOCK, len(places) - done))
        for index in range(len(block)):
            coming = places[min(done + index + BLOCK // 2, len(places) - 1)]
            for number in range(head.width // SLICE):
                prefetch(sums_at(first, coming, 0, number))
                prefetch(sums_at(first, coming, 1, number))
            prefetch(chains.samples[coming])
            mover = mover_of(chains, block[index])
            pass_first(head, first, block[index], mover, index * ACTIVATIONS, False)
        for index in range(head.layer_count):
            forward(head, head.layers[index], head.sums[index])
        for index in range(len(block)):
            sample = chains.samples[block[index]]
            error, gain = error_of(logit_of(head, index), sample, head.result_share)
            head.errors[index], head.gains[index] = error, gain
            loss += error * error
        find_pulls(head, chains, block)
        for index in range(len(block)):
            pass_output_back(head, index)
        for index in range(head.layer_count - 1, -1, -1):
            backward(head, head.layers[index], head.sums[index], chains, block)
        for index in range(len(block)):
            mover = mover_of(chains, block[index])
            pass_first(head, first, block[index], mover, index * ACTIVATIONS, True)
    return loss


@kernel
def learn_head(head: Head, rate: Float) -> None:
    adamw_step(head.state, head.gradients, rate, WEIGHT_DECAY, head.max_weight)
    if head.byte_scale:
        layer, limit = head.layers[0], MOST_BYTE / head.byte_scale
        for place in range(layer.weights, layer.weights + layer.inputs * layer.neurons):
            head.state[place] = max(-limit, min(head.state[place], limit))
