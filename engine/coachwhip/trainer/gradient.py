"""One output bucket's later layers, its head, in floating point: the loss and its gradient."""

from typing import Annotated

from coachwhip.datagen.samples import BLACK_TO_MOVE, SIDE_LINE, Sample
from coachwhip.evaluation.network import FULL_SUM, MAX_LAYERS, MAX_NEURONS, MAX_WIDTH
from coachwhip.native.intrinsics import clear, part, prefetch
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import F32, I16, I32, Array, Bool, Float, Int, Record, Span
from coachwhip.native.vectors import (
    F32_LANES,
    broadcast,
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
from coachwhip.trainer.matrices import multiply
from coachwhip.trainer.optimiser import adamw_step

# The output is the log-odds of the game's points, and one unit of it is this many centipawns.
CENTIPAWNS_PER_LOGIT = 160
# Beyond so many logits the points hardly change. A slight slope keeps larger leads in their order.
TAIL_START, TAIL_SLOPE, HIGHEST_SCORE = 3.0, 0.02, 2500
# Samples that go through the layers together.
BLOCK = 16
# One sample's activations, layer after layer. The spare lanes spread cache sets.
ACTIVATIONS = 2 * MAX_WIDTH + F32_LANES
WEIGHT_DECAY, MAX_WEIGHT = 0.01, 1.97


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
    result_share: Float


@kernel
def logistic(logit: Float) -> Float:
    """Kernels have no `exp`: take the series at a 64th of the argument, and square six times."""
    x = -max(-20.0, min(logit, 20.0)) / 64
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x / 120))))
    for _ in range(6):
        power *= power
    return 1 / (1 + power)


@kernel
def tail_of(logit: Float) -> Float:
    return TAIL_SLOPE * (logit - max(-TAIL_START, min(logit, TAIL_START)))


@kernel
def target_of(sample: Sample, result_share: Float) -> Float:
    logit = max(-HIGHEST_SCORE, min(sample.score, HIGHEST_SCORE)) / CENTIPAWNS_PER_LOGIT
    points = logistic(logit)
    if sample.result != SIDE_LINE:
        points += result_share * (sample.result / 2 - points)
    return points + tail_of(logit)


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
            store_vector(head.activations, start + at, left * right * (1 / FULL_SUM / FULL_SUM))
            continue
        slope = load_vector(head.slopes, start + at) * (uses / FULL_SUM)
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
    weights = onwards(head.state, layer.weights)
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
def backward(head: Head, layer: Dense, sums: Span[F32], adds: Bool) -> None:
    size, inputs, gradients = layer.neurons, layer.inputs, head.gradients
    slopes = onwards(head.slopes, layer.first_input)
    for sample in range(BLOCK):
        later = onwards(slopes, sample * ACTIVATIONS + inputs)
        for at in range(0, size, F32_LANES):
            value = load_vector(sums, sample * size + at)
            slope = keep_where_less(load_vector(later, at), broadcast(F32, 0), value)
            slope += load_vector(later, size + at) * value * 2
            slope = keep_where_less(slope, value * value, 1)
            store_vector(sums, sample * size + at, slope)
            bias = layer.biases + at
            store_vector(gradients, bias, load_vector(gradients, bias) + slope)
    activations = onwards(head.activations, layer.first_input)
    weights, transposed = (
        onwards(gradients, layer.weights),
        onwards(head.transposed, layer.weights),
    )
    multiply(weights, size, activations, 1, ACTIVATIONS, sums, size, inputs, BLOCK, size, True)
    multiply(slopes, ACTIVATIONS, sums, size, 1, transposed, inputs, BLOCK, size, inputs, adds)


@inline_kernel
def judge(head: Head, sample: Sample, start: Int) -> Float:
    """The squared error. Its slope is passed back through the output."""
    output, count = head.output, head.output.inputs
    inputs = part(head.activations, start + output.first_input, count)
    slopes = part(head.slopes, start + output.first_input, count)
    weights = part(head.state, output.weights, count)
    gradients = part(head.gradients, output.weights, count)
    total = broadcast(F32, 0)
    for at in range(0, count, F32_LANES):
        total += load_vector(inputs, at) * load_vector(weights, at)
    logit = sum_of_lanes(total) + head.state[output.biases]
    points = logistic(logit)
    error = points + tail_of(logit) - target_of(sample, head.result_share)
    slope = 2 * error * (points * (1 - points) + TAIL_SLOPE * (tail_of(logit) != 0))
    head.gradients[output.biases] += slope
    for at in range(0, count, F32_LANES):
        store_vector(gradients, at, load_vector(gradients, at) + load_vector(inputs, at) * slope)
        store_vector(slopes, at, load_vector(weights, at) * slope)
    return error * error


@kernel
def transpose_weights(head: Head) -> None:
    for index in range(head.layer_count):
        layer = head.layers[index]
        for row in range(layer.inputs):
            for neuron in range(layer.neurons):
                weight = head.state[layer.weights + row * layer.neurons + neuron]
                head.transposed[layer.weights + neuron * layer.inputs + row] = weight


@kernel
def total_loss(head: Head, first: FirstLayer, chains: Chains, places: Span[I32]) -> Float:
    """The sum of squared errors. Leaves the gradients, and the first layer's slopes."""
    transpose_weights(head)
    clear(head.gradients)
    loss = 0.0
    for done in range(0, len(places), BLOCK):
        block = part(places, done, min(BLOCK, len(places) - done))
        for index in range(len(block)):
            coming = places[min(done + index + BLOCK // 2, len(places) - 1)]
            for number in range(head.width // SLICE):
                prefetch(sums_at(first, coming, 0, number))
                prefetch(sums_at(first, coming, 1, number))
            mover = chains.samples[block[index]].flags & BLACK_TO_MOVE
            pass_first(head, first, block[index], mover, index * ACTIVATIONS, False)
        for index in range(head.layer_count):
            forward(head, head.layers[index], head.sums[index])
        for index in range(len(block)):
            loss += judge(head, chains.samples[block[index]], index * ACTIVATIONS)
        clear(onwards(head.slopes, len(block) * ACTIVATIONS))
        for index in range(head.layer_count - 1, -1, -1):
            # The output reads every small layer, so all but the first have some slope already.
            backward(head, head.layers[index], head.sums[index], index > 0)
        for index in range(len(block)):
            mover = chains.samples[block[index]].flags & BLACK_TO_MOVE
            pass_first(head, first, block[index], mover, index * ACTIVATIONS, True)
    return loss


@kernel
def learn_head(head: Head, rate: Float) -> None:
    adamw_step(head.state, head.gradients, rate, WEIGHT_DECAY, MAX_WEIGHT)
