"""Streams of blocks (see blocks.py): read from files, merged, and written as a book."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO

from coachwhip.book.blocks import (
    OUT_OF_ORDER,
    Counts,
    Written,
    merge_blocks,
    read_entries,
    write_entries,
)
from coachwhip.book.book_file import map_book
from coachwhip.book.polyglot import ENTRY
from coachwhip.book.program import BOOKS
from coachwhip.book.tallies import Tally
from coachwhip.errors import FileError
from coachwhip.files.texts import Advance
from coachwhip.native.layout import size_of
from coachwhip.native.memory import span_of

Blocks = Iterator[memoryview]
Read = Callable[[int, int], bytearray]  # Takes an offset and a size.

TALLY_BYTES = size_of(Tally)
KEY_BYTES = 8
# The least is far more than one position has moves.
LEAST_BLOCK_RECORDS, BLOCK_RECORDS = 1 << 11, 1 << 14


def read_from(file: IO[bytes]) -> Read:
    """Several streams may share the file."""

    def read(start: int, size: int) -> bytearray:
        file.seek(start)
        return bytearray(file.read(size))

    return read


def whole_positions(
    read: Read, start: int, end: int, record_bytes: int, block_records: int = BLOCK_RECORDS
) -> Blocks:
    """Of records that start with a key. Raises ValueError if the source is damaged."""
    while start < end:
        size = min(end - start, block_records * record_bytes)
        if len(records := read(start, size)) < size:
            raise ValueError("it was cut short while it was being read")
        if start + size < end:
            last_key = records[-record_bytes:][:KEY_BYTES]
            while size and records.startswith(last_key, size - record_bytes):
                size -= record_bytes
            if not size:
                raise ValueError(f"one position has over {block_records} moves")
        yield memoryview(records)[:size]
        start += size


def book_blocks(path: Path, advance: Advance) -> Blocks:
    with map_book(path) as contents:
        size = len(contents)
    last_key = b""
    try:
        with path.open("rb") as file:
            for entries in whole_positions(read_from(file), 0, size, ENTRY.size):
                block = memoryview(bytearray(len(entries) // ENTRY.size * TALLY_BYTES))
                count = BOOKS[read_entries](span_of(entries), span_of(block))
                if count == OUT_OF_ORDER or bytes(entries[:KEY_BYTES]) <= last_key:
                    raise ValueError("its entries are out of order")
                last_key = bytes(entries[-ENTRY.size :][:KEY_BYTES])
                advance(len(entries))
                yield block[: count * TALLY_BYTES]
    except ValueError as error:
        raise FileError(f"the book {path} is damaged: {error}") from error


def merged(streams: Sequence[Blocks], prefers_first: bool = False) -> Blocks:
    """As a knock-out tournament, so each tally is copied once a round."""
    if len(streams) == 1:
        return streams[0]
    half = len(streams) // 2
    left, right = merged(streams[:half], prefers_first), merged(streams[half:], prefers_first)
    return _merged_pair(filter(None, left), filter(None, right), prefers_first)


def _merged_pair(lefts: Blocks, rights: Blocks, prefers_left: bool) -> Blocks:
    left, right = next(lefts, None), next(rights, None)
    while left and right:
        block, counts = memoryview(bytearray(len(left) + len(right))), Counts()
        BOOKS[merge_blocks](span_of(left), span_of(right), prefers_left, span_of(block), counts)
        yield block[: counts.merged * TALLY_BYTES]
        left = left[counts.left * TALLY_BYTES :] or next(lefts, None)
        right = right[counts.right * TALLY_BYTES :] or next(rights, None)
    if rest := left or right:
        yield rest
        yield from lefts if left else rights


def write_blocks(blocks: Blocks, output: IO[bytes]) -> Written:
    written = Written()
    for block in blocks:
        entries = bytearray(len(block) // TALLY_BYTES * ENTRY.size)
        BOOKS[write_entries](span_of(block), span_of(entries), written)
        output.write(entries)
    return written
