"""Locks that keep two runs out of one file. Closing the file lets go, and so does a kill."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO


def lock(file: IO[bytes], wait: bool = False) -> bool:
    """False if somebody else holds it."""
    from filelock import lock_descriptor  # Here, because a warm start takes no lock.

    try:
        return lock_descriptor(file.fileno(), blocking=wait)
    except OSError:  # Some network drives have no locks.
        return True


def open_locked(path: Path, wait: bool = False) -> BinaryIO:
    """To read and to append to. Raises BlockingIOError if somebody else holds it."""
    while True:
        file = path.open("a+b")
        if not lock(file, wait):
            file.close()
            raise BlockingIOError
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                return file
        file.close()  # Its last holder has removed it, or put another in its place.


def remove_locked(file: BinaryIO) -> None:
    """It goes while it is held, so that nobody gets a file that is about to vanish."""
    if sys.platform == "win32":  # There an open file cannot be removed, which serves as well.
        file.close()
    with file, suppress(OSError):
        Path(file.name).unlink()


@contextmanager
def sole_writer_of(path: Path, wait: bool = True) -> Iterator[None]:
    """Keeps other runs from the file. The lock is beside it, so the file may be replaced."""
    real = path.resolve()
    guard = open_locked(real.with_name(f".{real.name.lstrip('.')}.lock"), wait)
    try:
        yield
    finally:
        remove_locked(guard)
