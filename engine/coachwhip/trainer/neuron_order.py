"""Puts the first layer's neurons in the order that lets the engine skip the most.

The engine skips a block of four products only if all of them are zero. So products that are zero in
the same positions belong side by side. No score changes.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from coachwhip.board.position import Position
from coachwhip.datagen.samples import Sample, unpack
from coachwhip.datagen.shard_sets import Samples
from coachwhip.evaluation.accumulator import Accumulators, start_from
from coachwhip.evaluation.layers import BLOCK, multiply_halves
from coachwhip.evaluation.network import BYTE_PRODUCT_SHIFT, OUTPUT_BUCKETS, Network
from coachwhip.evaluation.shape import Weights
from coachwhip.native.intrinsics import local, part
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import I16, Span
from coachwhip.native.memory import allocate, span_of
from coachwhip.native.program import Program

MOST_SAMPLES = 1 << 14


@kernel
def find_products(
    accumulators: Accumulators, network: Network, samples: Span[Sample], products: Span[I16]
) -> None:
    position, half = local(Position), network.width // 2
    for index in range(len(samples)):
        unpack(samples[index], position)
        start_from(accumulators, network, position)
        sums = accumulators.stack[0].sums[index & 1]
        multiply_halves(part(products, index * half, half), sums, BYTE_PRODUCT_SHIFT)


ORDERING = Program("ordering", find_products)


def zero_products(weights: Weights, samples: Samples) -> NDArray[np.bool_]:
    """By product and sample, for one side or the other."""
    samples = samples[:: -(-len(samples) // MOST_SAMPLES)].copy()
    products = np.empty((len(samples), weights.shape.width // 2), np.int16)
    spans = span_of(samples.view(np.uint8)), span_of(products)
    ORDERING[find_products](allocate(Accumulators), weights.for_kernels(), *spans)
    return np.equal(products.T, 0)


def best_order(are_zero: NDArray[np.bool_]) -> list[int]:
    """Greedily: each place in a block takes the product that keeps it zero most often."""
    bits, order = np.packbits(are_zero, axis=1), list[int]()
    left = list(range(len(bits)))
    while left:
        still_zero = np.full_like(bits[0], 255)
        for _ in range(BLOCK):
            order.append(left.pop(np.bitwise_count(bits[left] & still_zero).sum(axis=1).argmax()))
            still_zero &= bits[order[-1]]
    return order


def reordered(weights: Weights, samples: Samples) -> Weights:
    """As suits these samples. A network with no sparse layer is left as it is."""
    shape = weights.shape
    if not (shape.layers and shape.reads_bytes):
        return weights
    order = np.array(best_order(zero_products(weights, samples)))
    # The second half holds each neuron's partner, and in the next layer the other side's products.
    order, arrays = np.concatenate([order, order + len(order)]), dict(weights.arrays)
    for first in shape.first_parts:
        rows = np.frombuffer(arrays[first.name], first.element).reshape(first.dimensions)
        arrays[first.name] = rows.take(order, axis=1).tobytes()
    reader = shape.layer_parts[1]
    stored = np.frombuffer(arrays[reader.name], reader.element)
    blocks = stored.reshape(OUTPUT_BUCKETS, -1, shape.layers[0], BLOCK).swapaxes(2, 3)
    moved = blocks.reshape(reader.dimensions)[:, order].reshape(blocks.shape)
    arrays[reader.name] = moved.swapaxes(2, 3).tobytes()
    return replace(weights, arrays=arrays)
