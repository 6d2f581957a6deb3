"""Reading a Stockfish 19 network file, `.nnue`, into the layout of our own networks."""

import hashlib
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coachwhip.datagen.stockfish import input_rows
from coachwhip.datagen.stockfish.nnue_eval import DIGIT_BITS, DIGITS, NEURONS, SHARE_COLUMNS
from coachwhip.errors import FileError
from coachwhip.evaluation.network import OUTPUT_BUCKETS, Layer, Network
from coachwhip.evaluation.shape import WIDTHS
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import I32, U8, Bool, Span
from coachwhip.native.memory import reserve, span_of
from coachwhip.native.program import Program

SUFFIX = ".nnue"
MAX_BYTES = 256 << 20
FORMAT = 0x6A44_8AFA
# The first layer's label is this with twice its width XORed in. Other inputs give another.
INPUTS_LABEL = 0xCB68_5B13
PACKED_MARK = b"COMPRESSED_LEB128"

Numbers = NDArray[Any]


@kernel
def unpack_numbers(packed: Span[U8], numbers: Span[I32]) -> Bool:
    """Signed LEB128: seven bits a byte, low bits first. False unless the sizes agree exactly."""
    count = value = bits = 0
    for index in range(len(packed)):
        if count == len(numbers) or bits > 32:
            return False
        value |= (packed[index] & 127) << bits
        bits += 7
        if packed[index] < 128:
            numbers[count] = value << 64 - bits >> 64 - bits
            count, value, bits = count + 1, 0, 0
    return count == len(numbers)


UNPACKING = Program("unpacking", unpack_numbers)


class _Reader:
    """Its errors are ValueErrors that read on from the file's name."""

    def __init__(self, contents: bytes) -> None:
        self.rest = memoryview(contents)

    def plain(self, element: str, *dimensions: int) -> Numbers:
        size = int(np.prod(dimensions)) * np.dtype(element).itemsize
        if size > len(self.rest):
            raise ValueError("is truncated")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return np.frombuffer(taken, element).reshape(dimensions)

    def word(self) -> int:
        return int(self.plain("<u4"))

    def packed(self, *dimensions: int) -> Numbers:
        numbers = np.empty(dimensions, np.int32)
        is_marked = bytes(self.plain("u1", len(PACKED_MARK))) == PACKED_MARK
        if not is_marked or not UNPACKING[unpack_numbers](
            span_of(self.plain("u1", self.word())), span_of(numbers)
        ):
            raise ValueError("is damaged: a block of packed weights cannot be read")
        return numbers


def load_teacher(path: Path) -> tuple[Network, str]:
    """The network, and the name that Stockfish would give its file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"is over {MAX_BYTES >> 20} MB, and so no Stockfish 19 network")
        contents = path.read_bytes()
        network = _parse(_Reader(contents))
        name = f"nn-{hashlib.sha256(contents).hexdigest()[:12]}{SUFFIX}"
        if re.fullmatch(r"nn-[0-9a-f]{12}", path.stem) and path.stem != Path(name).stem:
            raise ValueError("is damaged: its SHA-256 is not the one in its name")
    except OSError as error:
        raise FileError(f"cannot read the teacher {path}: {error.strerror}") from error
    except ValueError as error:
        raise FileError(f"the teacher {path} {error}") from error
    return network, name


def _parse(reader: _Reader) -> Network:
    if reader.word() != FORMAT:
        raise ValueError("is not a network in the format of Stockfish 19")
    whole_label = reader.word()
    reader.plain("u1", reader.word())  # A description.
    first_label = reader.word()
    width = (first_label ^ INPUTS_LABEL) // 2
    if width not in WIDTHS:
        raise ValueError("has another shape than Stockfish 19's: its inputs or its width differ")

    biases = reader.packed(1, width)
    threats = reader.plain("i1", input_rows.THREAT_ROWS, width)
    threat_shares = reader.packed(input_rows.THREAT_ROWS, OUTPUT_BUCKETS)
    pairs = reader.plain("i1", input_rows.PAIR_ROWS, width)
    pair_shares = reader.packed(input_rows.PAIR_ROWS, OUTPUT_BUCKETS)
    pieces = reader.packed(input_rows.BUCKETS * input_rows.PIECE_ROWS_PER_BUCKET, width)
    piece_shares = reader.packed(len(pieces), OUTPUT_BUCKETS)
    inputs, input_shares = (
        np.vstack([threats, pairs]),
        np.vstack([threat_shares, pair_shares]),
    )
    piece_rows, threat_rows = input_rows.rows_of_pieces(), input_rows.rows_of_threats()

    network = Network(
        width=width + SHARE_COLUMNS,
        king_buckets=tuple(input_rows.KING_BUCKETS),
        first_biases=_first_layer(np.int16, biases, np.zeros((1, OUTPUT_BUCKETS), int), [0]),
        piece_weights=_first_layer(np.int16, pieces, piece_shares, piece_rows),
        threat_weights=_first_layer(np.int8, inputs, input_shares, threat_rows),
    )
    _parse_buckets(reader, network, width, whole_label ^ first_label)
    return network


def _parse_buckets(reader: _Reader, network: Network, width: int, label: int) -> None:
    sizes = {"first": (NEURONS, width), "second": (NEURONS, 2 * NEURONS), "last": (1, 4 * NEURONS)}
    fields: list[Any] = [("label", "<u4")]
    for name, size in sizes.items():
        fields += [(f"{name} biases", "<i4", size[:1]), (name, "i1", size)]
    record = np.dtype(fields)
    buckets = reader.plain("u1", OUTPUT_BUCKETS * record.itemsize).view(record)
    if len(reader.rest) or (buckets["label"] != label).any():
        raise ValueError("has another shape than Stockfish 19's: its later layers differ")

    def layer(name: str, kind: str, element: Any) -> Layer:
        run = 4 // np.dtype(element).itemsize
        by_run = buckets[name].reshape(OUTPUT_BUCKETS, NEURONS, -1, run).swapaxes(1, 2)
        arrays = {"biases": _aligned(np.int32, buckets[f"{name} biases"])}
        arrays[kind] = _aligned(element, by_run)
        return Layer(inputs=sizes[name][1], neurons=NEURONS, **arrays)

    network.layers[0] = layer("first", "byte_weights", np.int8)
    network.layers[1] = layer("second", "weights", np.int16)
    network.output_biases = _aligned(np.int32, buckets["last biases"])
    network.output_weights = _aligned(np.int16, buckets["last"])


def _first_layer(element: Any, weights: Numbers, shares: Numbers, rows: list[int]) -> Span[Any]:
    """Each share becomes its digits, of which only the last has a sign."""
    digits = shares[rows, :, np.newaxis] >> DIGIT_BITS * np.arange(DIGITS)
    digits[..., :-1] &= (1 << DIGIT_BITS) - 1
    columns = [weights[rows], digits.reshape(len(rows), -1)]
    return _aligned(element, np.hstack(columns, dtype=element, casting="unsafe"))


def _aligned(element: Any, numbers: Numbers) -> Span[Any]:
    memory = reserve(numbers.size * np.dtype(element).itemsize)
    np.frombuffer(memory, element).reshape(numbers.shape)[:] = numbers
    return span_of(memory)
