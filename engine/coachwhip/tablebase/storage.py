"""Table files: a header, and then the packed table as a zlib stream."""

import struct
import zlib
from pathlib import Path

from coachwhip.errors import FileError, SettingError
from coachwhip.tablebase.endings import Ending, ending_named
from coachwhip.tablebase.index import lineup_of
from coachwhip.tablebase.packed_table import packed_size_range

SUFFIX = ".cwtb"
MAGIC = b"CWTB"
VERSION = 1
# Magic, version, the ending's name, the packed table's size, the stream's size and its CRC-32.
HEADER = struct.Struct("<4sI8sIII")


def path_of(folder: Path, ending: Ending) -> Path:
    return folder / f"{ending}{SUFFIX}"


def stored_form(ending: Ending, packed: bytes) -> bytes:
    stream, name = zlib.compress(packed), str(ending).encode()
    return HEADER.pack(MAGIC, VERSION, name, len(packed), len(stream), zlib.crc32(stream)) + stream


def ending_in(path: Path) -> Ending:
    """What the file's name promises."""
    try:
        return ending_named(path.stem)
    except SettingError:
        raise FileError(f"{path} is not named after an ending of three or four pieces") from None


def read_table(path: Path) -> bytes:
    """The packed table, or a FileError that names the file and the cause."""
    ending = ending_in(path)
    sizes = packed_size_range(2 * lineup_of(ending).side_size)
    try:
        if path.exists() and not path.is_file():
            raise FileError(f"{path} is not a file")
        with path.open("rb") as file:
            contents = file.read(min(path.stat().st_size, sizes.stop))
        return _unwrap(contents, ending, sizes)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from error
    except ValueError as error:
        raise FileError(f"{path} {error}") from error


def _unwrap(contents: bytes, ending: Ending, sizes: range) -> bytes:
    if not contents:
        raise ValueError("is empty")
    if not MAGIC.startswith(contents[: len(MAGIC)]):
        raise ValueError("is not a Coachwhip table")
    if len(contents) < HEADER.size:
        raise ValueError("is truncated")
    _, version, name, size, stream_size, checksum = HEADER.unpack_from(contents)
    stream = memoryview(contents)[HEADER.size :]
    if version != VERSION:
        raise ValueError(f"has format version {version}, and this release reads {VERSION}")
    if name.rstrip(b"\0") != str(ending).encode():
        raise ValueError(f"does not hold the table of {ending}")
    if len(stream) < stream_size:
        raise ValueError("is truncated")
    if len(stream) > stream_size or zlib.crc32(stream) != checksum or size not in sizes:
        raise ValueError("is damaged: its checksum or its size is wrong")
    inflater = zlib.decompressobj()
    try:
        packed = inflater.decompress(stream, size + 1)
    except zlib.error as error:
        raise ValueError(f"is damaged: {error}") from error
    if len(packed) != size or not inflater.eof:
        raise ValueError("is damaged: its size is wrong")
    return packed
