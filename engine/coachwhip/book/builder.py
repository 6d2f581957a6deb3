"""Makes a book from games, or from other books."""

import struct
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from coachwhip.book.blocks import Written, keep_proven
from coachwhip.book.counter import PlayCounter
from coachwhip.book.pgn_feed import PgnFiles, Selection
from coachwhip.book.plays import Play
from coachwhip.book.program import BOOKS
from coachwhip.book.streams import TALLY_BYTES, book_blocks, merged, write_blocks
from coachwhip.errors import FileError
from coachwhip.files.outputs import replacing
from coachwhip.files.texts import Advance
from coachwhip.native.layout import size_of
from coachwhip.native.memory import span_of

MAX_MERGED_BOOKS = 200  # Each is an open file, of which some systems allow 256.


def make_book(
    games: PgnFiles,
    output: Path,
    least_games: int,
    memory_bytes: int,
    check: Callable[[Path], None] = lambda _: None,
) -> Written:
    """`check` is shown the new book, and may raise to keep the old one."""

    def proven(block: memoryview) -> memoryview:
        return block[: BOOKS[keep_proven](span_of(block), least_games) * TALLY_BYTES]

    # The system's temporary folder is often small, or kept in memory.
    with replacing(output) as book, tempfile.TemporaryFile(dir=output.parent) as spill:
        counter = PlayCounter(memory_bytes, spill)
        for plays in games.batches():
            counter.add(plays)
        written = write_blocks(map(proven, counter.finish()), book)
        if not written.moves:
            raise FileError(
                f"{output} is not written: {games.counts.used} of {games.counts.read} games could "
                f"be used, and no move scored in them and was played in {least_games} or more"
            )
        book.flush()
        check(Path(book.name))
    return written


def every_play(paths: Sequence[Path], encoding: str | None) -> Iterator[Iterator[tuple[int, ...]]]:
    """Batches of (key, move): all that any flags could take from games that can be read again."""
    games = PgnFiles(list(filter(Path.is_file, paths)), Selection(), lambda _: None, None, encoding)
    for batch in games.batches():
        yield struct.iter_unpack(f"QH{size_of(Play) - struct.calcsize('QH')}x", batch)


def merge_books(
    books: Sequence[Path], output: Path, prefers_first: bool, advance: Advance
) -> Written:
    """`output` may be one of the books."""
    if len(books) > MAX_MERGED_BOOKS:
        raise FileError(f"at most {MAX_MERGED_BOOKS} books can be merged at once, not {len(books)}")
    with replacing(output) as book:
        streams = [book_blocks(path, advance) for path in books]
        return write_blocks(merged(streams, prefers_first), book)
