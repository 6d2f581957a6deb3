import platform
import shutil
import sys

import llvmlite.binding as llvm
import pytest

from coachwhip.driver.program import ENGINE
from coachwhip.errors import SettingError
from coachwhip.native import cpuid
from coachwhip.native.catalogue import find_programs
from coachwhip.native.levels import LEVELS, requested_level, supported_levels
from coachwhip.native.libraries import PROBE, probed_features
from shipping.linker import build_probe

ALL_FEATURES = set().union(*LEVELS.values())


@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64") or not shutil.which("ld"),
    reason="needs Linux on x86-64, and ld",
)
def test_the_executable_sees_the_same_cpu_as_llvm(tmp_path):
    build_probe(tmp_path)
    known = llvm.get_host_cpu_features()
    assert probed_features(tmp_path / PROBE) == {name for name in ALL_FEATURES if known[name]}


@pytest.mark.parametrize(
    ("highest_leaf", "xcr0", "best"),
    [
        (13, 0xE7, "x86-64-v4"),
        (13, 0x07, "x86-64-v3"),
        (13, 0x03, "x86-64-v2"),
        (6, 0xE7, "x86-64-v2"),
    ],
)
def test_a_level_needs_the_operating_system_and_a_leaf_that_exists(highest_leaf, xcr0, best):
    def answer(leaf, register):
        return highest_leaf if leaf == 0 else 0xFFFF_FFFF

    assert supported_levels(cpuid.usable_features(answer, lambda: xcr0))[-1] == best


def test_xcr0_is_not_read_where_that_would_fault():
    def answer(leaf, register):
        return 0xFFFF_FFFF & ~(1 << cpuid.SYSTEM_USES_XSAVE)

    assert supported_levels(cpuid.usable_features(answer, pytest.fail)) == ["x86-64-v2"]


@pytest.mark.parametrize("level", ["x86-64-v4", "abacus"])
def test_a_level_that_cannot_run_is_refused(monkeypatch, level):
    monkeypatch.setenv("COACHWHIP_CPU", level)
    with pytest.raises(SettingError, match=r"use one of x86-64-v2, x86-64-v3$"):
        requested_level(ALL_FEATURES - {"avx512bw"})


def test_every_program_is_found_and_has_its_own_name():
    names = [program.name for program in find_programs()]
    assert {"engine", "books", "tablebase", "labelling"} <= set(names)
    assert len(set(names)) == len(names)
    assert find_programs(among={"coachwhip.driver.program"}) == [ENGINE]
