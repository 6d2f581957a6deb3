"""The header of a Syzygy file: how its positions are numbered, and where its regions lie."""

import struct
from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import comb
from mmap import mmap
from typing import Any, cast

from coachwhip.board.pieces import PAWN, Piece, colour_of, kind_of, piece_of
from coachwhip.native.memory import span_of
from coachwhip.tablebase.syzygy.decoder import LONGEST_CODE, PAIR_BYTES, SIGNPOST_BYTES, Stream
from coachwhip.tablebase.syzygy.position_index import (
    LEADING_PLACINGS,
    PAWN_SQUARES,
    Numbering,
    pawn_placings_below,
)
from coachwhip.tablebase.syzygy.wdl_probe import Section

MAGIC_BYTES = 4
CHECKSUM_BYTES = 16  # They end the file, so a read of a whole word in the last block is safe.
BLOCK_ALIGNMENT = 64
HAS_BOTH_SIDES, HAS_PAWNS = 1, 2
HAS_MAPS, HAS_WIDE_MAPS, HAS_ONE_VALUE = 2, 16, 128  # Flags of a section.
MAPS = 4  # One for each result but a draw.


class HeaderError(ValueError):
    """Its message follows the file's name."""


def require(condition: bool) -> None:
    if not condition:
        raise HeaderError("has a damaged header")


class Cursor:
    def __init__(self, file: mmap) -> None:
        self._file = file
        self.offset = MAGIC_BYTES

    def skip(self, size: int) -> int:
        """Returns the offset of the region passed over."""
        self.offset += size
        if self.offset > len(self._file) - CHECKSUM_BYTES:
            raise HeaderError("is truncated, or has a damaged header")
        return self.offset - size

    def read(self, layout: str) -> tuple[int, ...]:
        return struct.unpack_from(
            f"<{layout}", self._file, self.skip(struct.calcsize(f"<{layout}"))
        )

    def align(self, size: int) -> None:
        self.skip(-self.offset % size)


def group_sizes(pieces: list[Piece]) -> list[int]:
    """Pieces of one sort stand together, and pawns stand first."""
    runs = [len(list(run)) for _, run in groupby(pieces)]
    is_pawn = [kind_of(piece) == PAWN for piece in pieces]
    require(len(runs) == len(set(pieces)) and is_pawn == sorted(is_pawn, reverse=True))
    if is_pawn[0]:
        return runs
    leaders = min(runs.count(1), 3)
    require(runs[:leaders] == [1] * leaders)
    return [leaders, *runs[leaders:]]


def fill_numbering(numbering: Numbering, pieces: list[Piece], places: list[int], file: int) -> int:
    """Returns the number of indices.

    `places` says where the first one or two groups' digits stand, from the least significant.
    """
    sizes = group_sizes(pieces)
    if kind_of(pieces[0]) == PAWN:
        radices = [pawn_placings_below(sizes[0], 56 + file)]
    else:
        radices = [LEADING_PLACINGS[sizes[0]]]
    for group in range(1, len(sizes)):
        placed = sum(sizes[:group])
        squares = PAWN_SQUARES if kind_of(pieces[placed]) == PAWN else 64
        radices.append(comb(squares - placed, sizes[group]))

    require(len(set(places)) == len(places) and max(places) < len(sizes))
    others = iter(range(len(places), len(sizes)))
    weight = 1
    for place in range(len(sizes)):
        group = places.index(place) if place in places else next(others)
        numbering.weights[group], numbering.group_sizes[group] = weight, sizes[group]
        weight *= radices[group]
    numbering.count, numbering.groups = len(pieces), len(sizes)
    for slot, piece in enumerate(pieces):
        numbering.pieces[slot] = piece
    return weight


def fill_code(stream: Stream, cursor: Cursor) -> int:
    """Returns the section's flags."""
    (flags,) = cursor.read("B")
    if flags & HAS_ONE_VALUE:
        (stream.only_value,) = cursor.read("B")
        return flags
    stream.block_bits, stream.stride_bits, spare_blocks, stream.real_blocks = cursor.read("BBBI")
    stream.counted_blocks = stream.real_blocks + spare_blocks
    longest, shortest = cursor.read("BB")
    require(0 < shortest <= longest <= LONGEST_CODE)
    require(stream.block_bits <= 16 and 0 < stream.stride_bits <= 32)
    stream.shortest_code = shortest
    firsts = dict(enumerate(cursor.read(f"{longest - shortest + 1}H"), shortest))
    lowest = 0
    for length in range(longest, shortest - 1, -1):
        if length < longest:  # The codes that are a bit longer use up this many prefixes.
            lowest = (lowest + firsts[length] - firsts[length + 1]) // 2
        require(0 <= lowest < 1 << length)
        stream.lowest_codes[length] = lowest << 64 - length
        stream.first_symbols[length] = firsts[length]
    (symbols,) = cursor.read("H")
    require(symbols > 0)
    stream.pairs = cursor.skip(PAIR_BYTES * symbols)
    stream.symbol_sizes = span_of(array("H", bytes(2 * symbols)))
    cursor.align(2)
    return flags


def skip_maps(cursor: Cursor, section_flags: list[int]) -> None:
    """A section of distances may store places in a short list, rather than the distances."""
    for flags in section_flags:
        width = 2 if flags & HAS_WIDE_MAPS else 1
        for _ in range(MAPS if flags & HAS_MAPS else 0):
            cursor.align(width)
            (length,) = cursor.read("H" if width == 2 else "B")
            cursor.skip(width * length)
    cursor.align(2)


def piece_coded(code: int) -> Piece:
    """The kinds count from one, and eight is added for Black."""
    return piece_of(code >> 3, (code & 7) - 1)


def count_sections(pieces: Sequence[Piece]) -> tuple[int, int]:
    """The files of the board that a leading pawn can have, and the sides that are stored."""
    files = 4 if any(kind_of(piece) == PAWN for piece in pieces) else 1
    return files, 1 if Counter(pieces) == Counter(piece ^ 1 for piece in pieces) else 2


def read_header(file: mmap, named: Sequence[Piece], has_distances: bool) -> Any:
    """An array of the sections, for the pieces in the file's name. Raises HeaderError."""
    cursor = Cursor(file)
    files, sides = count_sections(named)
    (flags,) = cursor.read("B")
    require(bool(flags & HAS_PAWNS) == (files > 1))
    require(has_distances or bool(flags & HAS_BOTH_SIDES) == (sides == 2))
    sides = 1 if has_distances else sides  # The other side's distances take a search of one ply.
    sections = (cast(Any, Section) * (files * sides))()
    placed_groups = max(1, len({colour_of(piece) for piece in named if kind_of(piece) == PAWN}))

    sizes: list[int] = []
    first: list[Piece] = []
    for leader_file in range(files):
        both_sides = cursor.read(f"{placed_groups + len(named)}B")
        for side in range(sides):
            codes = [byte >> 4 * side & 15 for byte in both_sides]
            places, pieces = codes[:placed_groups], [*map(piece_coded, codes[placed_groups:])]
            numbering = sections[len(sizes)].numbering
            # A few files hold the colours the other way round from their names.
            if sorted(pieces) not in (sorted(named), sorted(piece ^ 1 for piece in named)):
                raise HeaderError("does not hold the ending of its name")
            first = first or pieces
            require(sorted(pieces) == sorted(first) and (files == 1 or pieces[0] == first[0]))
            sizes.append(fill_numbering(numbering, pieces, places, leader_file))
    cursor.align(2)

    streams = [section.stream for section in sections]
    section_flags = [fill_code(stream, cursor) for stream in streams]
    if has_distances:
        skip_maps(cursor, section_flags)
    for stream, size in zip(streams, sizes, strict=True):
        strides = -(-size >> stream.stride_bits) if stream.stride_bits else 0
        stream.signposts = cursor.skip(SIGNPOST_BYTES * strides)
    for stream in streams:
        stream.block_counts = cursor.skip(2 * stream.counted_blocks)
    for stream in streams:
        cursor.align(BLOCK_ALIGNMENT)
        stream.blocks = cursor.skip(stream.real_blocks << stream.block_bits)
    return sections
