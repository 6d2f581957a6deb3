"""Mapping a book into memory, and telling from a sample whether it is one."""

import mmap
import stat
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

from coachwhip.book.polyglot import ENTRY, MAX_WEIGHT
from coachwhip.errors import FileError

# The format has no signature, so this many entries at the start, and spread out, are looked at.
SAMPLED_ENTRIES = 64
FIRST_IMPOSSIBLE_MOVE = 5 << 12  # It would promote to something beyond a queen.
# Keys are hashes, so a book's first entries are a fair sample of it.
JUDGED_ENTRIES = 4096
MOST_LOST_SHARE = 0.1
GROWN_BEST_WEIGHT = 1000


def map_book(path: Path) -> mmap.mmap:
    """Takes the same time whatever the size. Raises FileError."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(f"the book {path} is not a file")
        if not status.st_size:
            raise FileError(f"the book {path} is empty")
        with path.open("rb") as file:
            contents = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise FileError(f"cannot read the book {path}: {cause}") from error
    if not _looks_like_book(contents):
        contents.close()
        raise FileError(f"{path} is not a Polyglot book")
    if len(contents) % ENTRY.size:
        contents.close()
        raise FileError(f"the book {path} is truncated: it ends inside an entry")
    return contents


def is_grown_book(path: Path) -> bool:
    """Nearly every position's best move has the weight that `book grow` gives it."""
    best = {key: weight for key, _, weight, _ in reversed(_first_entries(path))}
    others = sum(weight != GROWN_BEST_WEIGHT for weight in best.values())
    return others <= MOST_LOST_SHARE * len(best)


def is_our_book(path: Path) -> bool:
    """The format names no author, so this knows our habits: no header, no learning data, and each
    position's moves by weight, then by square. Raises FileError if it is no book."""
    entries = _first_entries(path)
    scaled = {key for key, _, weight, _ in entries if weight == MAX_WEIGHT}  # That makes new ties.
    order = [(key, -weight, key in scaled or move) for key, move, weight, _ in entries]
    is_plain = all(key and not learnt for key, _, _, learnt in entries)
    return is_plain and (order == sorted(order) or is_grown_book(path))


def is_drawn_from(
    path: Path, books: Iterable[Path], plays: Iterable[Iterable[tuple[int, ...]]] = ()
) -> bool:
    """Whether nearly all its moves are in the books, or else in the batches of (key, move)."""
    missing = {entry[:2] for entry in _first_entries(path)}
    last_key, most_lost = max(missing)[0], MOST_LOST_SHARE * len(missing)
    starts = (takewhile(lambda entry: entry[0] <= last_key, _entries(book)) for book in books)
    for batch in chain(starts, plays):
        missing.difference_update(entry[:2] for entry in batch)
        if len(missing) <= most_lost:
            return True
    return False


def _entries(path: Path) -> Iterator[tuple[int, ...]]:
    with map_book(path) as contents:
        yield from map(ENTRY.unpack, iter(lambda: contents.read(ENTRY.size), b""))


def _first_entries(path: Path) -> list[tuple[int, ...]]:
    return list(islice(_entries(path), JUDGED_ENTRIES))


def _looks_like_book(contents: mmap.mmap) -> bool:
    start = contents[: SAMPLED_ENTRIES * ENTRY.size]
    is_text = start.isascii() and b"\0" not in start
    if not (count := len(contents) // ENTRY.size) or is_text:
        return False
    spread = range(count - 1, 0, -max(1, count // SAMPLED_ENTRIES))
    indices = sorted({*range(min(count, SAMPLED_ENTRIES)), *spread})
    sample = [ENTRY.unpack_from(contents, index * ENTRY.size) for index in indices]
    keys = [key for key, *_ in sample]
    # Some programs keep a header under the key 0.
    moves = [move for key, move, *_ in sample if key]
    return keys == sorted(keys) and bool(moves) and max(moves) < FIRST_IMPOSSIBLE_MOVE
