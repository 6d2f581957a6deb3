"""Brings a program's machine code into this process, from the cache or from a compile."""

import ctypes
import mmap
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from coachwhip.errors import CompileError
from coachwhip.native import backend
from coachwhip.native.bitcode import Order, digest
from coachwhip.native.cache import cached
from coachwhip.native.levels import requested_level
from coachwhip.native.memory import address_of
from coachwhip.native.variants import RANGE_FAILURE, REQUIRE_FAILURE, Variant

INTERNAL_ERROR_STATUS = 70
# What LLVM's code for Windows may call. Every Python there has both libraries.
WINDOWS_IMPORTS = {
    "vcruntime140.dll": ["memcmp", "memcpy", "memmove", "memset"],
    "ntdll.dll": ["__chkstk"],
}
# A linker frees its code when it is collected, and a bound kernel may outlive its program.
_LINKERS: list[Any] = []


@ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_char_p)  # type: ignore[untyped-decorator]
def _report_bad_index(index: int, length: int, kernel: bytes) -> None:
    _fail(kernel, f"index {index} is outside length {length}")


@ctypes.CFUNCTYPE(None, ctypes.c_char_p)  # type: ignore[untyped-decorator]
def _report_broken_requirement(kernel: bytes) -> None:
    _fail(kernel, "a requirement does not hold")


def _fail(kernel: bytes, cause: str) -> None:
    print(f"{kernel.decode()}: {cause}", file=sys.stderr, flush=True)
    os._exit(INTERNAL_ERROR_STATUS)


def checked_target() -> backend.Target:
    if os.environ.get("COACHWHIP_CPU"):
        features: dict[str, bool] = {}
        with suppress(RuntimeError):  # LLVM cannot list them on every system.
            features = llvm.get_host_cpu_features()
        requested_level({name for name, is_present in features.items() if is_present})
    return backend.host_target()


def check_code_may_run() -> None:
    """LLVM does not notice when the system forbids it, and the first call would be a crash."""
    if sys.platform == "linux":
        page = mmap.mmap(-1, mmap.PAGESIZE, flags=mmap.MAP_PRIVATE)
        address, size = ctypes.c_void_p(address_of(page)), ctypes.c_size_t(len(page))
        if ctypes.CDLL(None).mprotect(address, size, mmap.PROT_READ | mmap.PROT_EXEC):
            raise CompileError(
                "this process may not make memory executable, as under systemd's "
                "MemoryDenyWriteExecute: use Coachwhip's executable, which does not need to"
            )


def load_object_code(
    name: str, entries: Sequence[Callable[..., Any]], variant: Variant, announce: Callable[[], None]
) -> Callable[[str], int]:
    """Returns the look-up of a symbol's address."""
    check_code_may_run()
    target = checked_target()
    order = Order.of(name, entries, variant)

    def compile_now() -> bytes:
        from coachwhip.native.child import compile_in_child

        return compile_in_child(order)

    key = digest(order.name, target, llvmlite.__version__)
    code = cached(f"coachwhip-{name}-{variant}-{key}", compile_now, announce)
    return link_in_memory(code, backend.machine_for(target, jit=True))


def link_in_memory(code: bytes, machine: Any) -> Callable[[str], int]:
    for symbol, function in _outside_functions().items():
        llvm.add_symbol(symbol, ctypes.cast(function, ctypes.c_void_p).value)
    empty = llvm.parse_assembly("")
    empty.triple = machine.triple
    # llvmlite's memory manager keeps code and constants within reach of a 32-bit offset.
    linker = llvm.create_mcjit_compiler(empty, machine, use_lmm=True)
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    _LINKERS.append(linker)
    return lambda symbol: int(linker.get_global_value_address(symbol))


def _outside_functions() -> dict[str, Any]:
    """Other systems have one C library, in which LLVM finds `memcpy` and its like by itself."""
    functions = {RANGE_FAILURE: _report_bad_index, REQUIRE_FAILURE: _report_broken_requirement}
    if sys.platform == "win32":
        for library, names in WINDOWS_IMPORTS.items():
            functions |= {name: ctypes.CDLL(library)[name] for name in names}
    return functions
