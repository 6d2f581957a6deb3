"""Makes a book from games, or from other books."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from coachwhip.book.blocks import Written, keep_proven
from coachwhip.book.counter import PlayCounter
from coachwhip.book.pgn_feed import PgnFiles
from coachwhip.book.program import BOOKS
from coachwhip.book.streams import TALLY_BYTES, book_blocks, merged, write_blocks
from coachwhip.errors import FileError
from coachwhip.files.outputs import Output
from coachwhip.files.texts import Advance
from coachwhip.native.memory import span_of

MAX_MERGED_BOOKS = 200  # Each is an open file, of which some systems allow 256.


def make_book(games: PgnFiles, output: Output, least_games: int, memory_bytes: int) -> Written:
    def proven(block: memoryview) -> memoryview:
        return block[: BOOKS[keep_proven](span_of(block), least_games) * TALLY_BYTES]

    # The system's temporary folder is often small, or kept in memory.
    with output.writing() as book, tempfile.TemporaryFile(dir=output.path.parent) as spill:
        counter = PlayCounter(memory_bytes, spill)
        for plays in games.batches():
            counter.add(plays)
        written = write_blocks(map(proven, counter.finish()), book)
        if not written.moves:
            raise FileError(
                f"{output.path} is not written: {games.counts.used} of {games.counts.read} games"
                " could be used, and no move scored in them and was played in"
                f" {least_games} or more"
            )
    return written


def merge_books(
    books: Sequence[Path], output: Output, prefers_first: bool, advance: Advance
) -> Written:
    if len(books) > MAX_MERGED_BOOKS:
        raise FileError(f"at most {MAX_MERGED_BOOKS} books can be merged at once, not {len(books)}")
    with output.writing() as book:
        streams = [book_blocks(path, advance) for path in books]
        return write_blocks(merged(streams, prefers_first), book)
