"""Arithmetic on 64 bytes at a time. LLVM splits a vector to suit the CPU's registers."""

from typing import Any, Protocol

from coachwhip.native.intrinsics import kernels_only
from coachwhip.native.layout import I16, Array

VECTOR_BYTES = 64
I16_LANES = VECTOR_BYTES // 2
I32_LANES = F32_LANES = VECTOR_BYTES // 4


class Vector(Protocol):
    """Lanes of I8, I16, I32 or F32. A scalar operand applies to every lane; integers wrap."""

    def __add__(self, other: "Vector | float", /) -> "Vector": ...
    def __sub__(self, other: "Vector | float", /) -> "Vector": ...
    def __mul__(self, other: "Vector | float", /) -> "Vector": ...
    def __truediv__(self, other: "Vector | float", /) -> "Vector": ...
    def __rshift__(self, bits: int, /) -> "Vector": ...


def load_vector(elements: Array[Any], start: int) -> Vector:
    kernels_only()


def store_vector(elements: Array[Any], start: int, lanes: Vector) -> None:
    kernels_only()


def load_as(element: Any, elements: Array[Any], start: int) -> Vector:
    """From narrower integers: `load_as(F32, shorts, 0)` is the first sixteen, as floats."""
    kernels_only()


def store_as_integers(elements: Array[Any], start: int, lanes: Vector) -> None:
    """Into narrower integers, which must have room. Floats are rounded to the nearest."""
    kernels_only()


def load_short_floats(elements: Array[I16], start: int) -> Vector:
    """A short float, or bfloat16, is the upper half of an F32: the same range, with 8 bits kept."""
    kernels_only()


def store_short_floats(elements: Array[I16], start: int, lanes: Vector) -> None:
    kernels_only()


def broadcast_word(elements: Array[Any], start: int) -> Vector:
    """The elements in four bytes, sixteen times over."""
    kernels_only()


def broadcast(element: Any, value: float) -> Vector:
    """`broadcast(I32, 0)` is sixteen zeros."""
    kernels_only()


def add_clipped(left: Vector, right: Vector) -> Vector:
    """Of integers: a sum that would wrap stops at the limit."""
    kernels_only()


def min_lanes(left: Vector, right: Vector | float) -> Vector:
    kernels_only()


def max_lanes(left: Vector, right: Vector | float) -> Vector:
    kernels_only()


def keep_where_less(lanes: Vector, left: Vector, right: Vector | float) -> Vector:
    """`lanes` where `left < right`, and zero elsewhere."""
    kernels_only()


def shift_unsigned(lanes: Vector, bits: int) -> Vector:
    """To the right, filling with zeros where `>>` would copy the sign."""
    kernels_only()


def nonzero_words(lanes: Vector) -> int:
    """A bit for each four bytes, set unless all of them are zero."""
    kernels_only()


def multiply_pairs(left: Vector, right: Vector) -> Vector:
    """Multiply I16 lanes into I32, and add each pair of neighbours."""
    kernels_only()


def add_byte_products(total: Vector, left: Vector, right: Vector) -> Vector:
    """Multiply I8 lanes, and add each four neighbours to an I32 lane. `left` is never negative."""
    kernels_only()


def floor_lanes(lanes: Vector) -> Vector:
    """Of floats."""
    kernels_only()


def vector_registers() -> int:
    """How many vectors this CPU's registers hold. It is a constant to the compiler."""
    kernels_only()


def sum_of_lanes(lanes: Vector) -> Any:
    kernels_only()


def largest_lane(lanes: Vector) -> int:
    """Of an integer vector."""
    kernels_only()


def rough_inverse_root(lanes: Vector) -> Vector:
    """One over the square root of positive floats, to within 4%, at a twentieth of the cost."""
    kernels_only()
