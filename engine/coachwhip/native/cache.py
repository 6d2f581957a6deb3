"""The per-user store of compiled code. Anything wrong with it costs time and nothing else."""

import errno
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from coachwhip.errors import FileError
from coachwhip.files import replacing

CHECKSUM_BYTES = 4
UNUSED_LIFETIME = 30 * 24 * 3600  # Seconds.


def cache_folder() -> Path:
    if chosen := os.environ.get("COACHWHIP_CACHE"):
        return Path(chosen)
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home() raises if there is none.
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home) / "coachwhip" / "cache"
    if sys.platform == "darwin":
        return home / "Library" / "Caches" / "coachwhip"
    return Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache") / "coachwhip"


def is_cache_writable() -> bool:
    return cache_folder().is_dir() and os.access(cache_folder(), os.W_OK)


def cached(
    name: str, make: Callable[[], bytes], announce: Callable[[], None] = lambda: None
) -> bytes:
    """The entry, made if need be. One process makes it, and any others wait for that one."""
    entry = cache_folder() / f"{name}.code"
    if code := _read(entry):
        return code
    announce()
    with _lock(entry.with_suffix(".lock")):
        if code := _read(entry):
            return code
        code = make()
        with suppress(FileError), replacing(entry) as stream:
            stream.write(with_checksum(code))
    _remove_unused(entry.parent)
    return code


def _checksum(code: bytes) -> bytes:
    return zlib.crc32(code).to_bytes(CHECKSUM_BYTES, "little")


def with_checksum(code: bytes) -> bytes:
    return _checksum(code) + code


def checked_contents(entry: Path) -> bytes | None:
    """What `with_checksum` was given, or None if the file is absent or damaged."""
    try:
        stored = entry.read_bytes()
    except OSError:
        return None
    code = stored[CHECKSUM_BYTES:]
    return code if stored[:CHECKSUM_BYTES] == _checksum(code) else None


def _read(entry: Path) -> bytes | None:
    with suppress(OSError):
        os.utime(entry)  # Marks it as in use.
    return checked_contents(entry)


def _remove_unused(folder: Path) -> None:
    with suppress(OSError):
        for entry in folder.glob("coachwhip-*.code"):
            if time.time() - entry.stat().st_mtime > UNUSED_LIFETIME:
                entry.unlink()
                entry.with_suffix(".lock").unlink(missing_ok=True)


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """The operating system's lock, which a kill releases. Skipped where there can be none."""
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            _wait_for_lock(stack.enter_context(path.open("ab")))
        yield


def _wait_for_lock(stream: BinaryIO) -> None:
    if sys.platform == "win32":
        import msvcrt

        while True:
            try:
                return msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
            except OSError as error:
                if error.errno != errno.EACCES:
                    raise
                time.sleep(0.05)
    else:
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX)
