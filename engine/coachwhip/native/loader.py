"""Brings a program's machine code into this process, from the cache or from a compile."""

import ctypes
import hashlib
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from coachwhip.native import backend
from coachwhip.native.cache import cached
from coachwhip.native.sources import fingerprint
from coachwhip.native.variants import RANGE_FAILURE, Variant
from coachwhip.resources import PACKAGE_FOLDER

INTERNAL_ERROR_STATUS = 70


@ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_char_p)  # type: ignore[untyped-decorator]
def _report_bad_index(index: int, length: int, kernel: bytes) -> None:
    print(f"{kernel.decode()}: index {index} is outside length {length}", file=sys.stderr)
    sys.stderr.flush()
    os._exit(INTERNAL_ERROR_STATUS)


def bitcode_path(name: str, entries: Sequence[Callable[..., Any]], variant: Variant) -> Path:
    """Where a wheel keeps numba's output for exactly these sources."""
    sources = fingerprint({entry.__module__ for entry in entries})
    return PACKAGE_FOLDER / "data" / "bitcode" / f"{name}-{variant}-{sources}.bc"


def load_object_code(
    name: str, entries: Sequence[Callable[..., Any]], variant: Variant, announce: Callable[[], None]
) -> Callable[[str], int]:
    """Returns the look-up of a symbol's address, which keeps the code alive."""
    target = backend.host_target()
    bitcode = bitcode_path(name, entries, variant)
    names = [(entry.__module__, entry.__name__) for entry in entries]

    def compile_now() -> bytes:
        from coachwhip.native.child import Order, compile_in_child

        return compile_in_child(Order(names, variant, str(bitcode)))

    # numba's version is left out: the code calls nothing of numba's, and must load without it.
    identity = repr((bitcode.name, names, target, llvmlite.__version__))
    key = hashlib.sha256(identity.encode()).hexdigest()[:24]
    code = cached(f"coachwhip-{name}-{variant}-{key}", compile_now, announce)

    machine = backend.machine_for(target, jit=True)
    llvm.add_symbol(RANGE_FAILURE, ctypes.cast(_report_bad_index, ctypes.c_void_p).value)
    empty = llvm.parse_assembly("")
    empty.triple = machine.triple
    linker = llvm.create_mcjit_compiler(empty, machine)
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    return lambda symbol: int(linker.get_global_value_address(symbol))
