"""Mapping a book into memory, and telling from a sample whether it is one."""

import mmap
import stat
from pathlib import Path

from coachwhip.book.polyglot import ENTRY
from coachwhip.errors import FileError

# The format has no signature, so this many entries at the start, and spread out, are looked at.
SAMPLED_ENTRIES = 64
FIRST_IMPOSSIBLE_MOVE = 5 << 12  # It would promote to something beyond a queen.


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


def has_only_moves(path: Path) -> bool:
    """Not so if a program keeps a header in it, under the key 0, or what it has learnt."""
    with map_book(path) as contents:
        entries = map(ENTRY.unpack, iter(lambda: contents.read(ENTRY.size), b""))
        return all(key and not learnt for key, _, _, learnt in entries)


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
