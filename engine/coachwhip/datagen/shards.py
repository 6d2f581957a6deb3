"""Shard files: whole games of samples, with a note of what labelled them. See docs/training.md."""

import hashlib
import json
import struct
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
import zstandard

from coachwhip.datagen.samples import Sample
from coachwhip.errors import FileError
from coachwhip.files.drafts import claim_name, replacing
from coachwhip.files.receipts import checksum_of
from coachwhip.native.layout import size_of

SUFFIX = ".cwd"
MAGIC = b"CWHPDATA"
VERSION = 2
SAMPLE_BYTES = size_of(Sample)
# By version. A sample of the first is the start of today's, with no hints.
_STORED_BYTES = {1: 32, VERSION: SAMPLE_BYTES}
MAX_SAMPLES = 1 << 24
MAX_NOTE_BYTES = 1 << 16

# Magic, version, samples, note bytes, compressed bytes, and the CRC-32 of note and samples.
_HEADER = struct.Struct("<8s5I")


def digest(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()


@dataclass(frozen=True)
class Origin:
    teacher: str
    limit: str
    lines: int
    seed: int
    number: int
    games: int

    @property
    def first_roll(self) -> int:
        """The state of the dice that decide its games."""
        return int.from_bytes(digest(self.seed, self.number)[:8], "little")


@dataclass(frozen=True)
class Shard:
    path: Path
    origin: Origin
    count: int
    checksum: int
    version: int


def write_shard(path: Path, origin: Origin, samples: bytes) -> None:
    note = json.dumps(asdict(origin)).encode()
    packed = zstandard.compress(samples, 1)
    checksum = zlib.crc32(samples, zlib.crc32(note))
    sizes = (len(samples) // SAMPLE_BYTES, len(note), len(packed))
    with replacing(path, _rename) as stream:
        stream.write(_HEADER.pack(MAGIC, VERSION, *sizes, checksum) + note + packed)


def _rename(draft: Path, file: Path) -> None:
    """A shard is made again to the byte, so any other file of its name is set aside."""
    if (found := checksum_of(file)) and found != checksum_of(draft):
        file.replace(claim_name(file.parent, file.name, ".damaged"))
    draft.replace(file)


def _read_start(path: Path, stream: BinaryIO) -> tuple[Shard, bytes]:
    header = stream.read(_HEADER.size)
    if not MAGIC.startswith(header[: len(MAGIC)]):
        raise FileError(f"{path} is not a Coachwhip data shard")
    if len(header) < _HEADER.size:
        raise FileError(f"{path} is truncated")
    _, version, count, note_bytes, packed_bytes, checksum = _HEADER.unpack(header)
    if version not in _STORED_BYTES:
        raise FileError(f"{path} has format version {version}; this release reads up to {VERSION}")
    if path.stat().st_size < _HEADER.size + note_bytes + packed_bytes:
        raise FileError(f"{path} is truncated")
    note = stream.read(min(note_bytes, MAX_NOTE_BYTES))
    if count > MAX_SAMPLES:
        raise FileError(f"{path} claims {count} positions; a shard holds {MAX_SAMPLES} at most")
    try:
        return Shard(path, Origin(**json.loads(note)), count, checksum, version), note
    except (ValueError, TypeError):
        raise FileError(f"{path} is damaged: its header cannot be read") from None


def open_shard(path: Path) -> Shard:
    """Reads the header only."""
    try:
        with path.open("rb") as stream:
            return _read_start(path, stream)[0]
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error


def read_samples(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            shard, note = _read_start(path, stream)
            reader = zstandard.ZstdDecompressor().stream_reader(stream)
            samples = reader.read(shard.count * _STORED_BYTES[shard.version])
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    except zstandard.ZstdError:
        raise FileError(f"{path} is damaged: it does not decompress") from None
    if zlib.crc32(samples, zlib.crc32(note)) != shard.checksum:
        raise FileError(f"{path} is damaged: its checksum is wrong")
    if (size := _STORED_BYTES[shard.version]) < SAMPLE_BYTES:
        return np.frombuffer(samples, f"V{size}").astype(f"V{SAMPLE_BYTES}").tobytes()
    return samples
