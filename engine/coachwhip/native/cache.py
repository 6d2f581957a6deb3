"""The per-user store of compiled code. Anything wrong with it costs time and nothing else."""

import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from coachwhip.errors import FileError
from coachwhip.files.drafts import replacing
from coachwhip.files.locks import lock

CHECKSUM_BYTES = 4
UNUSED_LIFETIME = 30 * 24 * 3600  # Seconds.


def cache_folder() -> Path:
    """By hand, because importing platformdirs would delay every `readyok`."""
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
    with _turn(entry.with_suffix(".lock")):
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
def _turn(path: Path) -> Iterator[None]:
    """Waits for whoever is making the entry. Skipped where there can be no lock file."""
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            lock(stack.enter_context(path.open("ab")), wait=True)
        yield
