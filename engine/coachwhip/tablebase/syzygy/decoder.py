"""Reading one value from the compressed run of a Syzygy table's values.

A symbol stands for one value, or for a pair of other symbols. Symbols are written in a canonical
Huffman code, in blocks of a fixed size. A sparse index leads to a block near any value.

`header` has checked that each region lies within the file. What is in the regions is not trusted.
"""

from typing import Annotated

from coachwhip.native.intrinsics import part, signed, swap_bytes, unsigned, view_as
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, U16, U32, U64, Array, Bool, Int, Record, Span

DAMAGED = -1
LONGEST_CODE = 32  # In bits.
LONGEST_SYMBOL = 256  # In values.
NOT_A_PAIR = 0xFFF
PAIR_BYTES, SIGNPOST_BYTES = 3, 6


class Stream(Record):
    """Regions are given as offsets into the file."""

    only_value: Int  # For a stream with no symbols.
    signposts: Int  # The sparse index: the block and the place in it of each stride's middle value.
    stride_bits: Int
    block_counts: Int  # For each block, its values less one.
    counted_blocks: Int  # May include a few beyond the last real block.
    blocks: Int
    real_blocks: Int
    block_bits: Int  # The logarithm of a block's bytes.
    pairs: Int
    symbol_sizes: Span[U16]
    shortest_code: Int
    # By length: the lowest code, at the top of a word, and its symbol. Longer codes are lower.
    lowest_codes: Annotated[Array[U64], LONGEST_CODE + 1]
    first_symbols: Annotated[Array[U16], LONGEST_CODE + 1]


@kernel
def read_u16(file: Span[U8], offset: Int) -> Int:
    number: Int = view_as(U16, part(file, offset, 2))[0]
    return number


@kernel
def read_u32(file: Span[U8], offset: Int) -> Int:
    number: Int = view_as(U32, part(file, offset, 4))[0]
    return number


@kernel
def halves_of(file: Span[U8], stream: Stream, symbol: Int) -> tuple[Int, Int]:
    """Twelve bits each. The first is a value if the second is NOT_A_PAIR."""
    both = read_u32(file, stream.pairs + PAIR_BYTES * symbol)
    return both & 0xFFF, both >> 12 & 0xFFF


@kernel
def measure_symbol(file: Span[U8], stream: Stream, symbol: Int, depth: Int) -> Bool:
    """Fill in how many values it stands for. False if it is too long, or part of itself."""
    sizes = stream.symbol_sizes
    if symbol >= len(sizes) or depth > LONGEST_SYMBOL:
        return False
    if sizes[symbol] == 0:
        left, right = halves_of(file, stream, symbol)
        if right == NOT_A_PAIR:
            sizes[symbol] = 1
        elif measure_symbol(file, stream, left, depth + 1) and measure_symbol(
            file, stream, right, depth + 1
        ):
            sizes[symbol] = sizes[left] + sizes[right]
    return 0 < sizes[symbol] <= LONGEST_SYMBOL


@kernel
def measure_symbols(file: Span[U8], stream: Stream) -> Bool:
    symbol = 0
    while measure_symbol(file, stream, symbol, 0):
        symbol += 1
    return symbol == len(stream.symbol_sizes)


@kernel
def find_block(file: Span[U8], stream: Stream, index: Int) -> tuple[Int, Int]:
    """The block that has this value, or DAMAGED, and the value's place in the block."""
    stride = 1 << stream.stride_bits
    signpost = stream.signposts + SIGNPOST_BYTES * (index >> stream.stride_bits)
    block = read_u32(file, signpost)
    place = read_u16(file, signpost + 4) + (index & (stride - 1)) - stride // 2
    while place < 0 and 0 < block <= stream.counted_blocks:
        block -= 1
        place += read_u16(file, stream.block_counts + 2 * block) + 1
    while place >= 0 and block < stream.real_blocks:
        count = read_u16(file, stream.block_counts + 2 * block) + 1
        if place < count:
            return block, place
        place -= count
        block += 1
    return DAMAGED, 0


@kernel
def value_in_symbol(file: Span[U8], stream: Stream, symbol: Int, place: Int) -> Int:
    sizes = stream.symbol_sizes
    for _ in range(LONGEST_SYMBOL):
        left, right = halves_of(file, stream, symbol)
        if right == NOT_A_PAIR:
            return left
        if max(left, right) >= len(sizes):
            break
        if place < sizes[left]:
            symbol = left
        else:
            symbol, place = right, place - sizes[left]
    return DAMAGED


@kernel
def decode(file: Span[U8], stream: Stream, index: Int) -> Int:
    """The value at an index that the table has, or DAMAGED."""
    sizes = stream.symbol_sizes
    if len(sizes) == 0:
        return stream.only_value
    block, place = find_block(file, stream, index)
    if block == DAMAGED:
        return DAMAGED
    start = stream.blocks + (block << stream.block_bits)
    bits_read = 0
    while bits_read < 8 << stream.block_bits:
        word = view_as(U64, part(file, start + (bits_read >> 3), 8))[0]
        code = unsigned(swap_bytes(word) << (bits_read & 7))
        length = stream.shortest_code
        while code < stream.lowest_codes[length]:  # The longest length's lowest code is zero.
            length += 1
        symbol = stream.first_symbols[length] + signed(
            (code - stream.lowest_codes[length]) >> (64 - length)
        )
        if symbol >= len(sizes):
            break
        if place < sizes[symbol]:
            return value_in_symbol(file, stream, symbol, place)
        place -= sizes[symbol]
        bits_read += length
    return DAMAGED
