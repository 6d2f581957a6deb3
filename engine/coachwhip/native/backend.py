"""Portable LLVM bitcode to an object file for one CPU. Needs llvmlite, but not numba."""

import os
from dataclasses import dataclass
from typing import Any, cast

import llvmlite.binding as llvm

from coachwhip.errors import CompileError
from coachwhip.native.levels import LEVELS
from coachwhip.native.target_code import definitions_for
from coachwhip.native.variants import RANGE_FAILURE, REQUIRE_FAILURE

# The loader reserves writable memory only for an object that has writable data, and then needs a
# few words of it for the addresses of outside functions such as memcpy.
WRITABLE_WORD_IR = "@coachwhip_writable_word = global i64 1"

# A search outgrows the CPU's caches of code, and many of its branches cannot be foreseen. So a loop
# is unrolled only where that removes it, and a conditional move never becomes a branch.
UNWANTED = ["unroll-runtime", "unroll-allow-partial", "x86-cmov-converter"]


@dataclass(frozen=True)
class Target:
    triple: str
    cpu: str
    features: str = ""

    @property
    def abilities(self) -> set[str]:
        """The features that it names, and those that its architecture or its level implies."""
        named = {each[1:] for each in self.features.split(",") if each.startswith("+")}
        if self.triple.startswith(("aarch64", "arm64")):
            return named | {"neon"} | ({"dotprod"} if self.cpu.startswith("apple") else set())
        levels = list(LEVELS)[: list(LEVELS).index(self.cpu) + 1] if self.cpu in LEVELS else []
        return named.union(*(LEVELS[level] for level in levels))


def host_target() -> Target:
    """This machine, or the level in COACHWHIP_CPU, such as x86-64-v2."""
    if cpu := os.environ.get("COACHWHIP_CPU"):
        return Target(llvm.get_process_triple(), cpu)
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system; the name then implies them.
        features = ""
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


def machine_for(target: Target, *, jit: bool = False) -> Any:
    """With `jit`, objects are in the format that llvmlite's loader reads on this system."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    triple = target.triple + ("-elf" if jit and "windows" in target.triple else "")
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=target.cpu, features=target.features, opt=3, reloc="pic", codemodel="small"
    )


def optimise(bitcode: bytes, target: Target, machine: Any) -> Any:
    module = llvm.parse_bitcode(bitcode)
    module.link_in(llvm.parse_assembly(WRITABLE_WORD_IR + definitions_for(target.abilities)))
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.slp_vectorization = True
    options.loop_vectorization = False  # Kernels that gain from vectors ask for them.
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    for value in [*module.functions, *module.global_variables]:
        is_known = value.name.startswith("llvm.") or value.name in (RANGE_FAILURE, REQUIRE_FAILURE)
        if value.is_declaration and not is_known:
            raise CompileError(f"a kernel needs {value.name}, which only numba's runtime has")
    return module


def emit_object(bitcode: bytes, target: Target, *, jit: bool = False) -> bytes:
    """Only for a process of its own: it changes LLVM's options, which are global."""
    for option in UNWANTED:
        llvm.set_option("coachwhip", f"-{option}=false")
    machine = machine_for(target, jit=jit)
    return cast(bytes, machine.emit_object(optimise(bitcode, target, machine)))
