"""A table in memory: packed, yet any value can be read at once.

A row is the 64 values that differ only in the last piece's square. Few of them are distinct, so a
row is stored as a palette of values, after a bitboard for each bit of a place in that palette.

A packed table starts with a 32-bit word for each row. Its low three bits count the bitboards. The
rest is the row's offset in the table or, if there are no bitboards, the row's only value.
"""

from typing import Annotated

from coachwhip.board.bitboards import bit
from coachwhip.native.intrinsics import clear, highest_bit, local, part, view_as
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, U32, U64, Array, Int, Record, Span
from coachwhip.tablebase.values import DRAW, NO_VALUE, Value

ROW = 64
WORD_BYTES = 4


class Palette(Record):
    size: Int
    values: Annotated[Array[U8], ROW]
    place_of: Annotated[Array[U8], 256]


def packed_size_range(values: int) -> range:
    """At worst a row needs six bitboards and a full palette."""
    rows = values // ROW
    return range(rows * WORD_BYTES, rows * (WORD_BYTES + 6 * 8 + ROW) + 1)


@kernel
def read_value(packed: Span[U8], index: Int) -> Value:
    """An offset that leads outside the table gives NO_VALUE."""
    word = view_as(U32, packed)[index >> 6]
    width, offset = word & 7, word >> 3
    if width == 0:
        return int(offset & 255)
    palette = offset + 8 * width
    if palette > len(packed):
        return NO_VALUE
    bitboards = view_as(U64, part(packed, offset, 8 * width))
    place = palette
    for level in range(width):
        place += int(bitboards[level] >> (index & 63) & 1) << level
    return packed[place] if place < len(packed) else NO_VALUE


@kernel
def mix_palette(row: Span[U8], palette: Palette) -> None:
    """In rising order. Illegal positions are never read, so they share the first place."""
    clear(palette)
    palette.values[0] = DRAW
    highest = 0
    for square in range(ROW):
        if row[square] != NO_VALUE:
            palette.place_of[row[square]] = 1
            highest = max(highest, row[square])
    for value in range(highest + 1):
        if palette.place_of[value]:
            palette.place_of[value] = palette.size
            palette.values[palette.size] = value
            palette.size += 1


@kernel
def pack(values: Span[U8], packed: Span[U8]) -> Int:
    """Returns the bytes used. `packed` starts as zeros, with room for the worst case."""
    palette = local(Palette)
    words = view_as(U32, packed)
    used = len(values) // ROW * WORD_BYTES
    for number in range(len(values) // ROW):
        row = part(values, number * ROW, ROW)
        mix_palette(row, palette)
        if palette.size <= 1:
            words[number] = palette.values[0] << 3
            continue
        width = highest_bit(palette.size - 1) + 1
        words[number] = used << 3 | width
        for level in range(width):
            squares = 0
            for square in range(ROW):
                squares |= bit(square) * (palette.place_of[row[square]] >> level & 1)
            view_as(U64, part(packed, used, 8))[0] = squares
            used += 8
        for place in range(palette.size):
            packed[used + place] = palette.values[place]
        used += palette.size
    return used
