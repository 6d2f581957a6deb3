import ctypes
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coachwhip.native.memory import span_of
from tests.native import samples
from tests.native.samples import SAMPLES

WORDS = st.integers(1, 2**64 - 1)
NUMBERS = st.integers(-(2**62), 2**62)


def run_in_variant(variant, code):
    return subprocess.run(
        [sys.executable, "-c", f"from tests.native.samples import *; {code}"],
        env={**os.environ, "COACHWHIP_VARIANT": variant},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )


@given(WORDS, NUMBERS)
def test_unsigned_wins_over_signed_up_to_bit_63(bits, number):
    total = (bits - 1 ^ number) % 2**64
    assert SAMPLES[samples.mix_signs](bits, number) == (total >> 60 if total > 5 else total)


@given(WORDS)
def test_bit_intrinsics_agree_with_text_arithmetic(bits):
    facts = np.zeros(5, np.uint64)
    SAMPLES[samples.bit_facts](bits, span_of(facts))
    digits = f"{bits:064b}"[::-1]
    swapped = int(np.uint64(bits).byteswap())
    expected = [digits.count("1"), digits.find("1"), digits.rfind("1"), swapped, bits * 1000 >> 64]
    assert facts.tolist() == expected


@given(st.integers(-999, 999), st.integers(-99, 99).filter(bool))
def test_division_rounds_down_and_divide_towards_zero(left, right):
    assert SAMPLES[samples.quotient](left, right, True) == left // right
    assert SAMPLES[samples.quotient](left, right, False) == int(left / right)


@given(st.integers(-40, 40), st.integers(-40, 40), st.integers(-9, 9).filter(bool))
def test_a_loop_runs_over_what_pythons_range_holds(start, stop, step):
    numbers, expected = np.full(81, 99), [start - 1, *range(start, stop, step)]
    assert SAMPLES[samples.list_range](start, stop, step, span_of(numbers)) == expected[-1]
    assert numbers[numbers != 99].tolist() == expected[1:]


def test_kernels_may_call_each_other_in_a_circle():
    assert [SAMPLES[samples.is_even](n) for n in range(4)] == [True, False, True, False]


def test_python_and_kernels_see_the_same_fields():
    sheet = samples.Sheet(extra=span_of(bytes([1, 2, 4, 8])))
    assert SAMPLES[samples.fill](sheet) == 300 % 256 + 2 + 4
    points = [(point.x, point.is_set, point.weight) for point in sheet.points]
    assert points == [(0, False, 0), (-12, True, 1.5), (-12, True, 1.5)]


def test_a_word_is_read_at_any_offset():
    assert SAMPLES[samples.word_at](span_of(b"\0\1\2\3\xff"), 1) == 0xFF030201


def test_another_thread_stops_a_running_kernel():
    sheet = samples.Sheet()
    SAMPLES.load()
    threading.Timer(0.05, setattr, [sheet, "stop", 1]).start()
    assert SAMPLES[samples.spin](sheet) > 1


def test_integer_vectors_agree_with_numpy():
    left, right = np.random.default_rng(1).integers(-30000, 30000, (2, 96), dtype=np.int16)
    expected = left.clip(0, 255).astype(int) @ right
    assert SAMPLES[samples.clipped_dot](span_of(left), span_of(right)) == expected


def test_float_vectors_agree_with_numpy():
    values = np.arange(16, dtype=np.float32)
    expected = np.where(values < 9, np.sqrt(values) / 2, 0)
    assert SAMPLES[samples.root_of_small](span_of(values), 9.0) == pytest.approx(expected.sum())
    assert values == pytest.approx(expected)


@pytest.mark.parametrize("offset", [-1, 2, 6])
def test_the_checked_variant_names_the_kernel_with_a_bad_index(offset):
    code = f"from coachwhip.native.memory import *; SAMPLES[word_at](span_of(bytes(5)), {offset})"
    result = run_in_variant("checked", code)
    assert result.returncode == 70
    assert f"samples.word_at: index {offset} is outside length 5" in result.stderr


def test_only_the_checked_variant_tests_a_requirement():
    code = "[print(SAMPLES[half_of_even](number), flush=True) for number in (4, 7)]"
    checked = run_in_variant("checked", code)
    assert (checked.returncode, checked.stdout.split()) == (70, ["2"])
    assert "samples.half_of_even: a requirement does not hold" in checked.stderr
    assert run_in_variant("release", code).stdout.split() == ["2", "3"]


@pytest.mark.parametrize(("variant", "expected"), [("tune", "3"), ("release", "7")])
def test_only_the_tune_variant_can_change_a_tunable(variant, expected):
    result = run_in_variant(variant, "SAMPLES.set_tunable(BONUS, 3); print(SAMPLES[bonus]())")
    assert result.stdout.strip() == expected


def test_narrow_numbers_reach_an_entry_point_and_come_back():
    assert SAMPLES[samples.scaled_by](1.5, -3) == -4.5
    with pytest.raises(ctypes.ArgumentError):
        SAMPLES[samples.scaled_by](1.5, 2.5)


def test_a_tunables_symbol_is_its_name_whatever_was_imported_first():
    assert samples.BONUS.symbol == "tunable_BONUS"
