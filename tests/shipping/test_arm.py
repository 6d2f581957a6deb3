"""The search on ARM, under QEMU. There is no Python there, so it runs from an image of memory."""

import ctypes
import subprocess

import chess
import numpy as np
import pytest

from coachwhip.benchmark import POSITIONS
from coachwhip.board.conversion import position_from
from coachwhip.driver.program import ENGINE
from coachwhip.evaluation.network_file import BUILT_IN, read_weights
from coachwhip.evaluation.threat_rows import THREAT_ROWS
from coachwhip.native.backend import Target, emit_object
from coachwhip.native.bitcode import Order, bitcode_for
from coachwhip.native.kernel import symbol_of
from coachwhip.native.memory import address_of, reserve, span_of
from coachwhip.native.variants import Variant
from tests.reference import peer_program
from tests.shipping.bare_search import BARE_SEARCH, Bench, count_nodes

TRIPLE, BASE = "aarch64-unknown-linux-gnu", 0x1000_0000
# It prints the count's eight bytes. These two functions are all that the code needs of a C library.
START = f"""
    .text
    .global _start, memcpy, memmove, memset
_start:
    mov x0, {BASE}
    bl {symbol_of(count_nodes)}
    str x0, [sp, -16]!
    mov x0, 1; mov x1, sp; mov x2, 8; mov x8, 64; svc 0
    mov x0, 0; mov x8, 93; svc 0
memcpy:
memmove:
    mov x4, 0
1:  cmp x4, x2; b.eq 2f; ldrb w3, [x1, x4]; strb w3, [x0, x4]; add x4, x4, 1; b 1b
2:  ret
memset:
    cbz x2, 2b; sub x2, x2, 1; strb w1, [x0, x2]; b memset
    .section .image, "aw"
    .incbin "image"
"""


def image_of_a_bench():
    """The record and then the network, in one block."""
    weights = read_weights(BUILT_IN)
    sizes = [ctypes.sizeof(Bench), *(part.size for part in weights.shape.parts)]
    sizes.append(THREAT_ROWS * weights.shape.width)
    starts = np.cumsum([0, *(size + -size % 64 for size in sizes)])
    image = reserve(int(starts[-1]))
    for part, start in zip(weights.shape.parts, starts[1:], strict=False):
        image[start : start + part.size] = weights.arrays[part.name]
        weights.arrays[part.name] = image[start : start + part.size]
    bench = Bench.from_buffer(image)
    network, by_row = weights.for_kernels(), span_of(image[starts[-2] :])
    ctypes.memmove(by_row.address, network.threat_weights.address, by_row.size)
    network.threat_weights = by_row
    bench.games.shared.network = network
    bench.games.shared.table.buckets = span_of(bench.table)
    for index, fen in enumerate(POSITIONS):
        bench.positions[index] = position_from(chess.Board(fen), ENGINE)
    return image, bench


@pytest.mark.parametrize("features", ["", "+dotprod"])
def test_arm_searches_the_nodes_that_this_machine_does(features, tmp_path):
    tools = [peer_program(f"aarch64-linux-gnu-{name}") for name in ("as", "ld")]
    image, bench = image_of_a_bench()
    moved, shared = np.frombuffer(image, "u8").copy(), bench.games.shared
    first = (ctypes.addressof(shared) - address_of(image)) // 8
    words = moved[first : first + ctypes.sizeof(shared) // 8]
    words[words - np.uint64(address_of(image)) <= len(image)] -= np.uint64(address_of(image) - BASE)
    moved.tofile(tmp_path / "image")
    bitcode = bitcode_for(Order.of(BARE_SEARCH.name, BARE_SEARCH.entries, Variant.RELEASE))
    (tmp_path / "code.o").write_bytes(emit_object(bitcode, Target(TRIPLE, "generic", features)))
    subprocess.run([tools[0], "-o", "start.o"], input=START, text=True, cwd=tmp_path, check=True)
    link = [tools[1], f"--section-start=.image={BASE:#x}", "start.o", "code.o"]
    subprocess.run(link, cwd=tmp_path, check=True)
    printed = subprocess.check_output([peer_program("qemu-aarch64"), tmp_path / "a.out"])
    assert int.from_bytes(printed, "little") == BARE_SEARCH[count_nodes](bench) > 20_000
