"""Network files. docs/training.md gives the layout."""

import struct
import zlib
from pathlib import Path
from typing import BinaryIO

from coachwhip.errors import FileError
from coachwhip.evaluation.network import MAX_LAYERS, PAWN_SCORE, Network
from coachwhip.evaluation.shape import Shape, Weights
from coachwhip.native.memory import reserve
from coachwhip.native.vectors import VECTOR_BYTES

BUILT_IN = Path(__file__).with_name("default.cwn")
SUFFIX = ".cwn"
MAGIC = b"CWHPNNUE"
VERSION, FIRST_WITH_BYTES = 4, 4

# Magic, version, and the CRC-32 of all that follows.
_SEAL = struct.Struct("<8sII")
# Width, output divisor, king buckets, whether it has threats, small layers, and even chance.
_HEADER = struct.Struct(f"<II64s?{MAX_LAYERS}sI")
# Earlier versions have only the start of it, and these values for the rest.
_HEADER_SIZES = {1: 72, 2: 76, 3: _HEADER.size, VERSION: _HEADER.size}
_PLAIN_HEADER = _HEADER.pack(0, 0, b"", False, b"", PAWN_SCORE)


def stored_form(weights: Weights) -> bytes:
    shape = weights.shape
    body = _HEADER.pack(
        shape.width,
        weights.output_divisor,
        shape.king_buckets,
        shape.has_threats,
        bytes(shape.layers),
        weights.even_chance,
    )
    body += b"".join(weights.arrays[part.name] for part in shape.parts)
    version = VERSION if shape.reads_bytes else FIRST_WITH_BYTES - 1
    return _SEAL.pack(MAGIC, version, zlib.crc32(body)) + body


def load_network(path: Path) -> Network:
    return read_weights(path).for_kernels()


def read_weights(path: Path) -> Weights:
    try:
        with path.open("rb") as stream:
            return _read(path, stream)
    except OSError as error:
        raise FileError(f"cannot read the network {path}: {error.strerror}") from error
    except ValueError as error:  # A name that the system cannot hold.
        raise FileError(f"cannot read the network {path}: {error}") from error


def _read(path: Path, stream: BinaryIO) -> Weights:
    truncated = FileError(f"the network {path} is truncated")
    seal = stream.read(_SEAL.size)
    if not seal:
        raise FileError(f"the network {path} is empty")
    if not MAGIC.startswith(seal[: len(MAGIC)]):
        raise FileError(f"{path} is not a Coachwhip network")
    if len(seal) < _SEAL.size:
        raise truncated
    _, version, checksum = _SEAL.unpack(seal)
    if version not in _HEADER_SIZES:
        raise FileError(
            f"the network {path} has format {version}; this release reads up to {VERSION}"
        )
    if len(header := stream.read(_HEADER_SIZES[version])) < _HEADER_SIZES[version]:
        raise truncated
    whole_header = header + _PLAIN_HEADER[len(header) :]
    width, divisor, king_buckets, has_threats, layers, even_chance = _HEADER.unpack(whole_header)
    sizes = tuple(filter(None, layers))
    shape = Shape(width, king_buckets, has_threats, sizes, version >= FIRST_WITH_BYTES or not sizes)
    if not (shape.is_possible and divisor and even_chance):
        raise FileError(f"the network {path} is damaged: no network has its shape")

    arrays, found = _room_for(shape), zlib.crc32(header)
    for array in arrays.values():
        if stream.readinto(array) < len(array):  # type: ignore[attr-defined]
            raise truncated
        found = zlib.crc32(array, found)
    if found != checksum:
        raise FileError(f"the network {path} is damaged: its checksum is wrong")
    return Weights(shape, divisor, arrays, even_chance)


def _room_for(shape: Shape) -> dict[str, memoryview]:
    """One block, so that huge pages can hold it, with each array starting on a cache line.

    The threats have their own, which is freed once kernels have them in their order.
    """
    threats = shape.first_parts[-1]
    memory = reserve(sum(part.size + VECTOR_BYTES for part in shape.parts if part != threats))
    arrays = {}
    for part in shape.parts:
        if part == threats and part.size:
            arrays[part.name] = reserve(part.size)
        else:
            arrays[part.name] = memory[: part.size]
            memory = memory[part.size + -part.size % VECTOR_BYTES :]
    return arrays
