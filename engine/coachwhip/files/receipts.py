"""Remembers the outputs that were written in formats that have no room for a checksum.

A file that nobody has touched since is ours to replace, whatever the next inputs are.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from coachwhip.native.cache import cache_folder


def keep_receipt(path: Path) -> None:
    with suppress(OSError):  # Without one, the file is judged by its contents.
        _receipt_of(path).parent.mkdir(parents=True, exist_ok=True)
        _receipt_of(path).write_bytes(_stamp_of(path))


def is_as_written(path: Path) -> bool:
    with suppress(OSError):
        return _receipt_of(path).read_bytes() == _stamp_of(path)
    return False


def was_edited(path: Path) -> bool:
    """False also where there is no receipt to tell by."""
    with suppress(OSError):
        return _receipt_of(path).read_bytes() != _stamp_of(path)
    return False


def _receipt_of(path: Path) -> Path:
    return cache_folder() / "receipts" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def _stamp_of(path: Path) -> bytes:
    status = path.stat()
    return b"%d %d" % (status.st_size, status.st_mtime_ns)
