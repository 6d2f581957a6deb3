"""Writes a file beside its target and renames it, so that a kill leaves the old one whole.

This asks no questions. A file that a user may have written goes through `outputs.Output`.
"""

import os
import re
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from coachwhip.errors import FileError
from coachwhip.files.locks import lock

FRESH_SECONDS = 600


@contextmanager
def replacing(
    target: Path, rename: Callable[[Path, Path], object] = Path.replace
) -> Iterator[BinaryIO]:
    """If the block ends without an error, `rename` puts the draft in the target's place.

    A symbolic link stays a link to the new contents, and a file keeps its permissions.
    """
    real = Path(os.path.realpath(target))
    draft = real.with_name(f".{real.name}.{int.from_bytes(os.urandom(4))}.part")
    try:
        _remove_abandoned_drafts(real)
        with draft.open("xb") as stream:
            lock(stream)
            with suppress(OSError):  # There is no old file, or the drive keeps no permissions.
                draft.chmod(stat.S_IMODE(real.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        rename(draft, real)
    except OSError as error:
        raise FileError(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def claim_name(folder: Path, stem: str, ending: str) -> Path:
    """Makes an empty file that no other run has: `STEM.pgn`, or else `STEM-2.pgn` and so on."""
    path, numbers = folder / f"{stem}{ending}", count(2)
    while True:
        try:
            path.touch(exist_ok=False)
            return path
        except FileExistsError:
            path = folder / f"{stem}-{next(numbers)}{ending}"


def _remove_abandoned_drafts(target: Path) -> None:
    """A draft that nobody has locked was left by a kill, unless it is being opened or renamed."""
    name = re.compile(rf"\.{re.escape(target.name)}\.[0-9]+\.part")
    for draft in target.parent.glob(".*.part"):
        with suppress(OSError):
            if name.fullmatch(draft.name) and time.time() - draft.stat().st_mtime > FRESH_SECONDS:
                with draft.open("rb") as stream:
                    is_abandoned = lock(stream)
                if is_abandoned:
                    draft.unlink()
