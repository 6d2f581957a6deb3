"""The small layers that follow the first.

Most of the first layer's products are zero. So the layer that reads them takes them as bytes, four
at a time, and skips each four that are all zero. The others are dense, in 16 bits.
"""

from typing import Annotated

from coachwhip.evaluation.network import (
    BYTE_PRODUCT_SHIFT,
    FRACTION_BITS,
    FULL_SUM,
    MAX_NEURONS,
    MAX_WIDTH,
    ONE,
    Layer,
)
from coachwhip.native.intrinsics import local, part, popcount, view_as
from coachwhip.native.kernel import inline_kernel, table
from coachwhip.native.layout import I8, I16, I32, U8, U64, Array, Int, Record, Span
from coachwhip.native.vectors import (
    I16_LANES,
    I32_LANES,
    VECTOR_BYTES,
    add_byte_products,
    broadcast,
    broadcast_word,
    load_vector,
    max_lanes,
    min_lanes,
    multiply_pairs,
    nonzero_words,
    shift_unsigned,
    store_as_integers,
    store_vector,
)

# So many bytes in a row are a block, which one instruction weighs for sixteen neurons.
BLOCK = 4
EVERY_BYTE = 0x0101_0101_0101_0101
# For each eight bits, the numbers of those that are set, a byte each.
SET_BITS = table(
    U64, 256, lambda bits: int.from_bytes(bytes(n for n in range(8) if bits >> n & 1), "little")
)


class Neurons(Record):
    sums: Annotated[Array[I32], MAX_NEURONS]


class Products(Record):
    """Both sides' products as bytes, and the numbers of the blocks that are not zero."""

    values: Annotated[Array[I8], MAX_WIDTH]
    blocks: Annotated[Array[U8], MAX_WIDTH // BLOCK + 8]
    count: Int


class Totals(Record):
    """Two sets take turns, so that no addition waits for the last."""

    by_turn: Annotated[Array[Array[I32]], 2, MAX_NEURONS]


@inline_kernel
def multiply_halves(products: Span[I16], sums: Span[I16], shift: Int) -> None:
    half = len(products)
    for at in range(0, half, I16_LANES):
        left = min_lanes(max_lanes(load_vector(sums, at), 0), FULL_SUM)
        right = min_lanes(max_lanes(load_vector(sums, half + at), 0), FULL_SUM)
        store_vector(products, at, shift_unsigned(left * right, shift))


@inline_kernel
def list_products(products: Products, our_sums: Span[I16], their_sums: Span[I16]) -> None:
    half = len(our_sums) // 2
    for turn in range(2):
        sums = their_sums if turn else our_sums
        for at in range(0, half, I16_LANES):
            left = min_lanes(max_lanes(load_vector(sums, at), 0), FULL_SUM)
            right = min_lanes(max_lanes(load_vector(sums, half + at), 0), FULL_SUM)
            product = shift_unsigned(left * right, BYTE_PRODUCT_SHIFT)
            store_as_integers(products.values, turn * half + at, product)
    count = 0
    for at in range(0, 2 * half, VECTOR_BYTES):
        nonzero = nonzero_words(load_vector(products.values, at))
        for first in range(0, VECTOR_BYTES // BLOCK, 8):
            bits = nonzero >> first & 255
            numbers = SET_BITS[bits] + (at // BLOCK + first) * EVERY_BYTE
            view_as(U64, part(products.blocks, count, 8))[0] = numbers
            count += popcount(bits)
    products.count = count


@inline_kernel
def add_block(totals: Span[I32], weights: Span[I8], products: Products, index: Int) -> None:
    first, size = products.blocks[index] * BLOCK, len(totals)
    inputs = broadcast_word(products.values, first)
    for at in range(0, size, I32_LANES):
        row = load_vector(weights, first * size + at * BLOCK)
        store_vector(totals, at, add_byte_products(load_vector(totals, at), inputs, row))


@inline_kernel
def weigh_sparse(result: Neurons, layer: Layer, bucket: Int, products: Products, size: Int) -> None:
    """`size` is `layer.neurons`."""
    totals, count = local(Totals), layer.inputs * size
    one, other = part(totals.by_turn[0], 0, size), part(totals.by_turn[1], 0, size)
    weights = part(layer.byte_weights, bucket * count, count)
    for at in range(0, size, I32_LANES):
        store_vector(one, at, load_vector(layer.biases, bucket * size + at))
        store_vector(other, at, broadcast(I32, 0))
    for index in range(0, products.count - 1, 2):
        add_block(one, weights, products, index)
        add_block(other, weights, products, index + 1)
    if products.count & 1:
        add_block(one, weights, products, products.count - 1)
    for at in range(0, size, I32_LANES):
        store_vector(result.sums, at, load_vector(one, at) + load_vector(other, at))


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
            one += multiply_pairs(broadcast_word(pairs, 0), load_vector(weights, row))
            two += multiply_pairs(broadcast_word(pairs, 2), load_vector(weights, row + 2 * size))
            three += multiply_pairs(broadcast_word(pairs, 4), load_vector(weights, row + 4 * size))
            four += multiply_pairs(broadcast_word(pairs, 6), load_vector(weights, row + 6 * size))
        store_vector(result.sums, at, one + two + three + four)


@inline_kernel
def activate(activations: Span[I16], neurons: Neurons, shift: Int) -> None:
    """The clipped sums, and after them the clipped squares. `shift` brings a sum of 1 to ONE."""
    count = len(activations) // 2
    for at in range(0, count, I32_LANES):
        value = min_lanes(max_lanes(load_vector(neurons.sums, at) >> shift, -ONE), ONE)
        store_as_integers(activations, at, max_lanes(value, 0))
        store_as_integers(activations, count + at, value * value >> FRACTION_BITS)
