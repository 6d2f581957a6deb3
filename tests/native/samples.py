"""Kernels that use each feature of the compiler."""

from typing import Annotated

from coachwhip.native import intrinsics as op
from coachwhip.native import vectors as vec
from coachwhip.native.kernel import Tunable, kernel, named_tunables, table
from coachwhip.native.layout import (
    F32,
    I16,
    I32,
    U8,
    U32,
    U64,
    Array,
    AtomicInt,
    Bool,
    Float,
    Int,
    Record,
    Span,
)
from coachwhip.native.program import Program

PRODUCTS = table(I16, (4, 5), lambda row, column: -row * column)
BONUS = Tunable(7, 0, 10, 1)
named_tunables(globals())


class Point(Record):
    x: I16
    is_set: Bool
    weight: F32


class Sheet(Record):
    points: Annotated[Array[Point], 3]
    grid: Annotated[Array[Array[U8]], 2, 4]
    extra: Span[U8]
    stop: AtomicInt


@kernel
def mix_signs(bits: U64, number: Int) -> U64:
    total = 0
    total |= (bits - 1) ^ number
    return total >> 60 if total > 5 else total


@kernel
def scaled_by(value: F32, factor: I16) -> F32:
    return value * factor


@kernel
def bit_facts(bits: U64, facts: Span[U64]) -> None:
    facts[0] = op.popcount(bits)
    facts[1] = op.lowest_bit(bits)
    facts[2] = op.highest_bit(bits)
    facts[3] = op.swap_bytes(bits)
    facts[4] = op.multiply_high(bits, 1000)


@kernel
def both_quotients(left: Int, right: Int) -> tuple[Int, Int]:
    return left // right, op.divide(left, right)


@kernel
def quotient(left: Int, right: Int, rounds_down: Bool) -> Int:
    floored, truncated = both_quotients(left, right)
    return floored if rounds_down else truncated


@kernel
def is_even(number: Int) -> Bool:
    return number == 0 or is_odd(number - 1)


@kernel
def is_odd(number: Int) -> Bool:
    return number != 0 and is_even(number - 1)


@kernel
def total_of(values: Span[U8]) -> Int:
    total = 0
    for index in range(len(values) - 1, -1, -1):
        total += values[index]
    return total


@kernel
def list_range(start: Int, stop: Int, step: Int, numbers: Span[Int]) -> Int:
    """Returns the last number, or `start` less one."""
    number = start - 1
    for number in range(start, stop, step):
        numbers[(number - start) // step] = number
    return number


@kernel
def fill(sheet: Sheet) -> Int:
    point = op.local(Point)
    op.clear(point)
    point.x = max(PRODUCTS[3][4], -100, -abs(-50))
    point.is_set = not point.is_set
    point.weight = op.square_root(float(BONUS + 2)) / 2
    sheet.points[1] = point
    op.copy(sheet.points[2], point)
    sheet.grid[1][2] += 300
    op.prefetch(sheet)
    return total_of(sheet.grid[1]) + total_of(op.part(sheet.extra, 1, int(point.weight) + 1))


@kernel
def word_at(data: Span[U8], offset: Int) -> Int:
    return op.view_as(U32, op.part(data, offset, 4))[0]


@kernel
def spin(sheet: Sheet) -> Int:
    rounds = 1
    while not sheet.stop:
        rounds += 1
    return rounds


@kernel
def clipped_dot(left: Span[I16], right: Span[I16]) -> Int:
    total = vec.broadcast(I32, 0)
    for start in range(0, len(left), vec.I16_LANES):
        clipped = vec.min_lanes(vec.max_lanes(vec.load_vector(left, start), 0), 255)
        total += vec.multiply_pairs(clipped, vec.load_vector(right, start))
    return vec.sum_of_lanes(total)


@kernel
def root_of_small(values: Span[F32], limit: Float) -> Float:
    lanes = vec.load_vector(values, 0)
    vec.store_vector(values, 0, vec.keep_where_less(op.square_root(lanes) / 2, lanes, limit))
    return vec.sum_of_lanes(vec.load_vector(values, 0))


@kernel
def bonus() -> Int:
    return BONUS


@kernel
def half_of_even(number: Int) -> Int:
    op.require(number % 2 == 0)
    return number // 2


SAMPLES = Program(
    "samples",
    *(mix_signs, scaled_by, bit_facts, quotient, is_even, fill, word_at, spin),
    *(clipped_dot, root_of_small, bonus, half_of_even, list_range),
)
