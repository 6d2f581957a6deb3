"""Compiles programs into the shared libraries that `coachwhip.native.libraries` loads."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import llvmlite.binding as llvm

from coachwhip.errors import CompileError
from coachwhip.native.backend import Target, emit_object, machine_for
from coachwhip.native.bitcode import Order, bitcode_for, digest
from coachwhip.native.cache import cached
from coachwhip.native.kernel import symbol_of
from coachwhip.native.levels import LEVELS
from coachwhip.native.libraries import PROBE, library_path
from coachwhip.native.loader import WINDOWS_IMPORTS
from coachwhip.native.program import Program
from coachwhip.native.variants import Variant

# Windows comes with no linker, and Zig's package is the one way to get LLVM's through pip.
LINKER = [sys.executable, "-m", "ziglang", "lld-link"] if sys.platform == "win32" else ["ld"]

# The two instructions that `coachwhip.native.cpuid` needs, and that Python cannot issue.
PROBE_IR = """
define i32 @cpuid(i32 %leaf, i32 %register) {
  %answer = call {i32, i32, i32, i32} asm "cpuid", "={ax},={bx},={cx},={dx},0,2"(i32 %leaf, i32 0)
  %registers = alloca {i32, i32, i32, i32}
  store {i32, i32, i32, i32} %answer, ptr %registers
  %place = getelementptr i32, ptr %registers, i32 %register
  %value = load i32, ptr %place
  ret i32 %value
}
define i32 @read_xcr0() {
  %answer = call {i32, i32} asm sideeffect "xgetbv", "={ax},={dx},{cx}"(i32 0)
  %low = extractvalue {i32, i32} %answer, 0
  ret i32 %low
}
"""
# On Windows, code with floating point refers to this marker, which a C runtime would define.
FLOAT_MARKER_IR = "@_fltused = global i32 0"


def object_for(order: Order, target: Target) -> bytes:
    def compile_now() -> bytes:
        print(f"Compiling {order.name} for {target.cpu}", flush=True)
        return emit_object(bitcode_for(order), target)

    return cached(f"objects/coachwhip-{digest(order.name, target)}", compile_now)


def baseline_object(assembly: str) -> bytes:
    """Runs on any x86-64."""
    target = Target(llvm.get_process_triple(), "x86-64")
    llvm.initialize_native_target()
    llvm.initialize_native_asmparser()
    return emit_object(llvm.parse_assembly(assembly).as_bitcode(), target)


def link(code: bytes, exports: Iterable[str], library: Path) -> None:
    if not shutil.which(LINKER[0]):
        raise CompileError(f"the linker {LINKER[0]} is not on the PATH: install binutils")
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:

        def run_linker(*arguments: str) -> None:
            subprocess.run([*LINKER, *arguments], cwd=scratch, check=True)

        Path(scratch, "code.o").write_bytes(code)
        if sys.platform == "win32":
            marker = llvm.parse_assembly(FLOAT_MARKER_IR)
            machine = machine_for(Target(llvm.get_process_triple(), "x86-64"))
            Path(scratch, "marker.o").write_bytes(machine.emit_object(marker))
            for name, functions in WINDOWS_IMPORTS.items():
                definition = "\n".join([f"LIBRARY {name}", "EXPORTS", *functions])
                Path(scratch, "imports.def").write_text(definition)
                run_linker("/machine:x64", "/def:imports.def", f"/out:{name}.lib")
            inputs = ["code.o", "marker.o", *(f"{name}.lib" for name in WINDOWS_IMPORTS)]
            flags = ["/dll", "/noentry", "/nodefaultlib", "/brepro", f"/out:{library.name}"]
            run_linker(*flags, *inputs, *(f"/export:{symbol}" for symbol in exports))
        else:  # All is exported, and `memcpy` is found in the C library that Python has loaded.
            run_linker("-shared", "-z", "noexecstack", "-z", "now", "-o", library.name, "code.o")
        shutil.copyfile(Path(scratch, library.name), library)


def build_probe(folder: Path) -> None:
    link(baseline_object(PROBE_IR), ["cpuid", "read_xcr0"], folder / PROBE)


def build_libraries(program: Program, variant: Variant, folder: Path) -> None:
    order = Order.of(program.name, program.entries, variant)
    exports = [symbol_of(entry) for entry in program.entries]
    if variant is Variant.TUNE:
        variables = llvm.parse_bitcode(bitcode_for(order)).global_variables
        exports += [f"{each.name},DATA" for each in variables if each.linkage.name == "external"]
    for level in LEVELS:
        code = object_for(order, Target(llvm.get_process_triple(), level))
        link(code, exports, folder / library_path(program.name, variant, level))
