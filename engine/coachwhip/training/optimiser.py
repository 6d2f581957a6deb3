"""AdamW, one pass over the weights for each batch."""

from coachwhip.native.intrinsics import part, square_root
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import F32, Float, Int, Record, Span
from coachwhip.native.vectors import (
    F32_LANES,
    broadcast,
    load_vector,
    max_lanes,
    min_lanes,
    store_vector,
)

MOMENTUM, VARIANCE_MEMORY = 0.9, 0.999
# Gradients are sums over a batch. This damps the steps of inputs that are seldom seen.
EPSILON = 0.004
# A bucket's own weights are pulled towards zero, or they would learn the games by heart.
BUCKET_DECAY, SHARED_DECAY, OTHER_DECAY = 0.15, 0.02, 0.01
# Keeps a quantised sum of 32 men, each with two parameters, and a bias inside 16 bits.
MAX_WEIGHT = 1.97
# Added to each gradient, so that an idle weight's averages never sink into slow denormal numbers.
GRADIENT_FLOOR = 1e-12


class Adam(Record):
    """A weight is its own parameter plus, for input weights, one that all king buckets share.

    Rare buckets then learn from common ones.
    """

    weights: Span[F32]
    # One block of `len(weights)` for each thread.
    gradients: Span[F32]
    # The weights' own parameters, and after them the shared ones.
    parameters: Span[F32]
    means: Span[F32]
    variances: Span[F32]
    buckets: Int
    rate: Float


@kernel
def descend(adam: Adam, start: Int, gradient: Span[F32], decay: Float) -> None:
    rate, count = adam.rate, len(gradient)
    parameters = part(adam.parameters, start, count)
    means, variances = part(adam.means, start, count), part(adam.variances, start, count)
    for at in range(0, count, F32_LANES):
        slope = load_vector(gradient, at) + GRADIENT_FLOOR
        mean = load_vector(means, at) * MOMENTUM + slope * (1 - MOMENTUM)
        variance = load_vector(variances, at) * VARIANCE_MEMORY
        variance += slope * slope * (1 - VARIANCE_MEMORY)
        value = load_vector(parameters, at) * (1 - rate * decay)
        value -= mean * rate / (square_root(variance) + EPSILON)
        store_vector(means, at, mean)
        store_vector(variances, at, variance)
        store_vector(parameters, at, min_lanes(max_lanes(value, -MAX_WEIGHT), MAX_WEIGHT))


@kernel
def publish(adam: Adam) -> None:
    """Work the weights out from the parameters, and zero the first block of gradients."""
    weights, parameters, gradients = adam.weights, adam.parameters, adam.gradients
    count = len(weights)
    shared = len(parameters) - count
    for bucket in range(adam.buckets):
        for at in range(0, shared, F32_LANES):
            own = load_vector(parameters, bucket * shared + at)
            value = own + load_vector(parameters, count + at)
            store_vector(weights, bucket * shared + at, value)
    for at in range(adam.buckets * shared, count, F32_LANES):
        store_vector(weights, at, load_vector(parameters, at))
    for at in range(0, count, F32_LANES):
        store_vector(gradients, at, broadcast(F32, 0))


@kernel
def gather(gradients: Span[F32], size: Int, blocks: Int) -> None:
    """Add later blocks into the first, and zero them."""
    for block in range(1, blocks):
        for at in range(0, size, F32_LANES):
            total = load_vector(gradients, at) + load_vector(gradients, block * size + at)
            store_vector(gradients, at, total)
            store_vector(gradients, block * size + at, broadcast(F32, 0))


@kernel
def take_step(adam: Adam) -> None:
    count = len(adam.weights)
    shared = len(adam.parameters) - count
    gather(adam.gradients, count, len(adam.gradients) // count)
    inputs = shared * adam.buckets
    descend(adam, 0, part(adam.gradients, 0, inputs), BUCKET_DECAY)
    descend(adam, inputs, part(adam.gradients, inputs, count - inputs), OTHER_DECAY)
    gather(adam.gradients, shared, adam.buckets)
    descend(adam, count, part(adam.gradients, 0, shared), SHARED_DECAY)
    publish(adam)
