"""Networks of any shape, with random weights that keep most neurons between their limits."""

import struct
import zlib

import numpy as np

from coachwhip.evaluation.network_file import stored_form
from coachwhip.evaluation.shape import Shape, Weights

KING_BUCKETS = bytes([0, 1, 2, 2, 2, 2, 1, 0] * 2 + [3] * 48)
SHAPES = {
    "plain": Shape(64, KING_BUCKETS),
    "threats": Shape(64, KING_BUCKETS, True),
    "one layer": Shape(448, KING_BUCKETS, False, (48,)),
    "two layers": Shape(128, KING_BUCKETS, True, (32, 32)),
    "format 3": Shape(128, KING_BUCKETS, True, (16, 32), reads_bytes=False),
    "three layers": Shape(192, KING_BUCKETS, False, (16, 32, 64)),
}


def write_network(path, shape):
    random, arrays = np.random.default_rng(1), {}
    for part in shape.parts:
        spread = 0.08 if part in shape.first_parts else min(part.dimensions[1] ** -0.5 * 2, 0.4)
        values = random.normal(0.3 * (part.name == "first_biases"), spread, part.dimensions)
        arrays[part.name] = (values * part.scale).astype(part.element).tobytes()
    path.write_bytes(stored_form(Weights(shape, round(shape.output_parts[0].scale / 320), arrays)))
    return path


def write_version_1(path):
    """With no help from the package, which writes a later version."""
    body = struct.pack("<II64s8i", 64, 900, KING_BUCKETS, *range(-40_000, 40_000, 10_000))
    body += scattered(64 * (1 + 4 * 768 + 16), "<i2")
    return write_sealed(path, 1, body)


def write_version_2_or_3(path, version):
    """With threats, and small layers of 16 and 32. Only version 3 has a scale."""
    body = struct.pack("<II64s4B", 64, 300, KING_BUCKETS, True, 16, 32, 0)
    body += struct.pack("<I", 250) * (version == 3)
    body += scattered(8, "<i4", 1000) + scattered(64 * (1 + 4 * 768), "<i2")
    body += scattered(64 * 54_800, "i1")
    for inputs, neurons in [(64, 16), (32, 32)]:
        body += scattered(8 * neurons, "<i4", 10_000) + scattered(8 * inputs * neurons, "<i2", 20)
    return write_sealed(path, version, body + scattered(8 * 96, "<i2", 10))


def scattered(count, kind, step=1):
    """No random generator, whose numbers may change with numpy's version."""
    return ((np.arange(count) ** 2 % 251 % 61 - 27) * step).astype(kind).tobytes()


def write_sealed(path, version, body):
    path.write_bytes(b"CWHPNNUE" + struct.pack("<II", version, zlib.crc32(body)) + body)
    return path
