"""A run's inputs. They may be compressed, or be pipes that it must read more than once."""

import io
import shutil
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from coachwhip.files.receipts import Input, checksum_of

STANDARD_INPUT = Path("-")
COMPRESSED_SUFFIXES = (".bz2", ".gz", ".xz", ".zip", ".zst")
HEAD_BYTES = 4096


@dataclass(frozen=True)
class Source:
    file: Path
    is_copy: bool

    @property
    def identity(self) -> Input:
        """For `Output`."""
        return str(checksum_of(self.file)) if self.is_copy else self.file

    def name_beside(self, output: Path) -> str:
        """For the heading of the output's journal. It lasts when the output's folder is moved."""
        if self.is_copy:
            return f"pipe {zlib.crc32(head_of(self.file)):08x}"
        return str(self.file.resolve()).removeprefix(str(output.resolve().parent))


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path


def head_of(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(HEAD_BYTES)


def source_of(given: Path | bytes, scratch: Path) -> Source:
    """A pipe, or a file's contents, is copied to the folder `scratch`."""
    pipe: BinaryIO
    if isinstance(given, bytes):
        copy, pipe = scratch / f"text {zlib.crc32(given):08x}", io.BytesIO(given)
    elif given == STANDARD_INPUT:
        copy, pipe = scratch / "standard input", open(0, "rb", closefd=False)  # noqa: SIM115
    elif given.is_fifo():
        copy, pipe = scratch / f"pipe {given.name}", given.open("rb")
    else:
        return Source(given, is_copy=False)
    with pipe, copy.open("ab") as stream:
        shutil.copyfileobj(pipe, stream)
    return Source(copy, is_copy=True)
