"""Writing files so that nothing is lost: not to a kill, and not to a slip on the command line."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

from coachwhip.errors import FileError

HEAD_BYTES = 4096


def check_output(
    target: Path, is_ours: Callable[[Path], bool], inputs: Iterable[Path] = (), force: bool = False
) -> None:
    """Raises FileError if `target` cannot or may not be written. Call it before the work.

    An input is never replaced. Any other file is if it is empty, if `is_ours` takes it for the
    command's own earlier output, or with `force`. `is_ours` may say no by raising FileError.
    """
    if str(target) == "-" or (target.exists() and not target.is_file()):
        raise FileError(f"cannot write {target}: it is not an ordinary file")
    folder = Path(os.path.realpath(target)).parent
    if not folder.is_dir():
        raise FileError(f"cannot write {target}: there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise FileError(f"cannot write {target}: the folder {folder} is read-only")
    if not target.exists():
        return
    if any(is_same_file(target, path) for path in inputs):
        raise FileError(f"{target} is an input, which is never overwritten: name another output")
    with suppress(FileError):
        if force or not target.stat().st_size or is_ours(target):
            return
    raise FileError(
        f"{target} holds what this command would not write again: name another, or add --force"
    )


def is_same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def head_of(path: Path) -> bytes:
    """Enough of a file's start to tell what wrote it."""
    with path.open("rb") as stream:
        return stream.read(HEAD_BYTES)


def lock(file: IO[bytes], wait: bool = False) -> bool:
    """False if somebody else holds it. Closing the file lets go, and so does a kill."""
    from filelock import lock_descriptor  # Here, because a warm start takes no lock.

    try:
        return lock_descriptor(file.fileno(), blocking=wait)
    except OSError:  # Some network drives have no locks.
        return True


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """Write beside `target`, and rename over it if the block ends without an error.

    A symbolic link stays a link to the new contents, and a file keeps its permissions.
    """
    real = Path(os.path.realpath(target))
    draft = real.with_name(f".{real.name}.{os.getpid()}.part")
    try:
        _remove_abandoned_drafts(real)
        with draft.open("wb") as stream:
            lock(stream)
            with suppress(OSError):  # There is no old file, or the drive keeps no permissions.
                draft.chmod(stat.S_IMODE(real.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(real)
    except OSError as error:
        raise FileError(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_abandoned_drafts(target: Path) -> None:
    """A draft that nobody has locked was left by a kill."""
    name = re.compile(rf"\.{re.escape(target.name)}\.[0-9]+\.part")
    for draft in target.parent.glob(".*.part"):
        if name.fullmatch(draft.name):
            with suppress(OSError):
                with draft.open("rb") as stream:
                    is_abandoned = lock(stream)
                if is_abandoned:
                    draft.unlink()
