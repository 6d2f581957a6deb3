"""The one rule for replacing a file.

Without `--force`, a file is replaced only if its receipt proves that it is exactly what the same
command wrote from the same inputs' paths. Every command that writes does this:

    output = Output(path, "book make", inputs, force)  # Refuses now, before the work.
    ...
    with output.writing() as stream:  # Checks again, just before the rename.
        stream.write(book)
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from coachwhip.errors import FileError, SettingError
from coachwhip.files.drafts import claim_name, replacing
from coachwhip.files.locks import sole_writer_of
from coachwhip.files.receipts import Input, Receipt, checksum_of
from coachwhip.files.sources import unpacked_name


class Output:
    """A file that `command` may write. Raises FileError if it may not.

    Neither `inputs` nor the files that are `also_read` are ever replaced, even by force. And
    `force` is for the file as it is now, not for what somebody saves there later.
    """

    def __init__(
        self,
        path: Path,
        command: str,
        inputs: Sequence[Input] = (),
        force: bool = False,
        also_read: Iterable[Path] = (),
    ) -> None:
        check_writable(path)
        for each in inputs:  # Or a slip in its name would be answered with advice to force.
            if isinstance(each, Path) and not each.exists():
                raise FileError(f"cannot read {each}: No such file or directory")
        if any(
            isinstance(each, Path) and is_same_file(path, each) for each in [*inputs, *also_read]
        ):
            raise FileError(f"{path} is an input, which is never overwritten: name another output")
        self.path = path
        self._file = path.resolve()
        self._receipt = Receipt(self._file, command, inputs)
        self.checksum = checksum_of(path)
        """Of the file as it was found, or as it was last written. None if there is none."""
        if self.checksum and not force and (doubt := self._receipt.doubt_about(self.checksum)):
            raise FileError(f"{path} {doubt}: name another output, or add --force to replace it")

    def writing(self) -> AbstractContextManager[BinaryIO]:
        """If somebody has changed the file meanwhile, both are kept, and FileError says where."""
        return replacing(self.path, self._rename)

    def write(self, contents: bytes) -> None:
        with self.writing() as stream:
            stream.write(contents)

    def _rename(self, draft: Path, file: Path) -> None:
        written = checksum_of(draft)
        with sole_writer_of(file):
            found = checksum_of(file)
            is_changed = found not in (None, self.checksum, written)
            if found and is_changed and self._receipt.doubt_about(found):
                stem, dot, ending = file.name.partition(".")
                kept = draft.replace(claim_name(file.parent, f"{stem}-new", dot + ending))
                raise FileError(
                    f"{self.path} was changed during the run, so it is left as it is:"
                    f" the new one is {kept}"
                )
            self._receipt.add(written)  # First, so that a kill cannot cost the proof.
            draft.replace(file)
        self.checksum = written


def check_writable(path: Path) -> None:
    real = Path(os.path.realpath(path))
    if str(path) == "-" or real.is_symlink() or (path.exists() and not path.is_file()):
        raise FileError(f"cannot write {path}: it is not an ordinary file")
    if unpacked_name(path) != path:
        raise SettingError(f"cannot write {path}: what Coachwhip writes is not compressed")
    folder = real.parent
    if not folder.is_dir():
        raise FileError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise FileError(f"cannot write {path}: the folder {folder} is read-only")
    # A rename would not heed the file's permissions, and to root `access` allows anything.
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise FileError(f"cannot write {path}: it is write-protected")


def is_same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)
