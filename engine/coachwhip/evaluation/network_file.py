"""Network files. docs/training.md gives the layout."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

from coachwhip.errors import FileError
from coachwhip.evaluation.network import (
    INPUTS,
    MAX_KING_BUCKETS,
    MAX_WIDTH,
    OUTPUTS,
    WIDTH_STEP,
    Network,
)
from coachwhip.files import replacing
from coachwhip.native.memory import reserve, span_of

BUILT_IN = Path(__file__).with_name("default.cwn")
SUFFIX = ".cwn"
MAGIC = b"CWHPNNUE"
VERSION = 1

# Magic, version, and the CRC-32 of all that follows.
_SEAL = struct.Struct("<8sII")
# Width, output divisor, king buckets and output biases. Three arrays of int16 come after.
_SHAPE = struct.Struct(f"<II64s{OUTPUTS}i")


@dataclass(frozen=True)
class Weights:
    """A quantised network. The arrays are little-endian int16, laid out as in `Network`."""

    output_divisor: int
    king_buckets: bytes
    output_biases: list[int]
    hidden_biases: bytes
    input_weights: bytes
    output_weights: bytes


def save_network(path: Path, weights: Weights) -> None:
    width = len(weights.hidden_biases) // 2
    body = _SHAPE.pack(width, weights.output_divisor, weights.king_buckets, *weights.output_biases)
    body += weights.hidden_biases + weights.input_weights + weights.output_weights
    with replacing(path) as stream:
        stream.write(_SEAL.pack(MAGIC, VERSION, zlib.crc32(body)) + body)


def load_network(path: Path) -> Network:
    try:
        with path.open("rb") as stream:
            header = stream.read(_SEAL.size + _SHAPE.size)
            network, sizes, checksum = _read_header(path, header)
            arrays = reserve(sum(sizes))
            if stream.readinto(arrays) < len(arrays):
                raise FileError(f"the network {path} is truncated")
    except OSError as error:
        raise FileError(f"cannot read the network {path}: {error.strerror}") from error
    except ValueError as error:  # A name that the system cannot hold.
        raise FileError(f"cannot read the network {path}: {error}") from error
    if zlib.crc32(arrays, zlib.crc32(header[_SEAL.size :])) != checksum:
        raise FileError(f"the network {path} is damaged: its checksum is wrong")
    network.hidden_biases = span_of(arrays[: sizes[0]])
    network.input_weights = span_of(arrays[sizes[0] : -sizes[2]])
    network.output_weights = span_of(arrays[-sizes[2] :])
    return network


def _read_header(path: Path, header: bytes) -> tuple[Network, list[int], int]:
    """A network without its arrays, their sizes in bytes, and the checksum."""
    if not header:
        raise FileError(f"the network {path} is empty")
    if not MAGIC.startswith(header[: len(MAGIC)]):
        raise FileError(f"{path} is not a Coachwhip network")
    if len(header) < _SEAL.size + _SHAPE.size:
        raise FileError(f"the network {path} is truncated")
    _, version, checksum = _SEAL.unpack_from(header)
    if version != VERSION:
        raise FileError(f"the network {path} has format {version}; this release reads {VERSION}")
    width, divisor, king_buckets, *output_biases = _SHAPE.unpack_from(header, _SEAL.size)
    buckets = max(king_buckets) + 1
    if (
        not (0 < width <= MAX_WIDTH and divisor and buckets <= MAX_KING_BUCKETS)
        or width % WIDTH_STEP
    ):
        raise FileError(f"the network {path} is damaged: no network has its shape")
    network = Network(
        width=width,
        output_divisor=divisor,
        king_buckets=tuple(king_buckets),
        output_biases=tuple(output_biases),
    )
    return network, [2 * width * rows for rows in (1, buckets * INPUTS, 2 * OUTPUTS)], checksum
