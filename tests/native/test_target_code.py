"""The recipes for CPUs that this machine may lack."""

import re

import llvmlite.binding as llvm
import pytest

from coachwhip.native.backend import Target, machine_for
from coachwhip.native.target_code import definitions_for

X86, ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"


@pytest.mark.parametrize(
    ("target", "instruction"),
    [
        (Target(X86, "x86-64-v2"), r"\tpmaddubsw\t%xmm"),
        (Target(X86, "x86-64-v3"), r"vpmaddubsw\t%ymm"),
        (Target(X86, "x86-64-v3", "+avxvnni"), r"\{vex\}\s+vpdpbusd\t%ymm"),
        (Target(X86, "x86-64-v4"), r"vpmaddubsw\t%zmm"),
        (Target(X86, "x86-64-v4", "+avx512vnni"), r"vpdpbusd\t%zmm"),
        (Target(ARM, "generic"), r"smull2\tv\d+\.8h"),
        (Target(ARM, "generic", "+dotprod"), "sdot"),
    ],
)
def test_each_cpu_multiplies_bytes_with_its_own_instruction(target, instruction):
    module = llvm.parse_assembly(definitions_for(target.abilities))
    module.triple = target.triple
    assert re.search(instruction, machine_for(target).emit_assembly(module))
