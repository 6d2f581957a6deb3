"""Arithmetic on 64 bytes at a time. LLVM splits a vector to suit the CPU's registers."""

from typing import Any, Protocol

from coachwhip.native.intrinsics import kernels_only
from coachwhip.native.layout import Array

VECTOR_BYTES = 64
I16_LANES = VECTOR_BYTES // 2
I32_LANES = F32_LANES = VECTOR_BYTES // 4


class Vector(Protocol):
    """Lanes of I16, I32 or F32. A scalar operand applies to every lane; integers wrap."""

    def __add__(self, other: "Vector | float", /) -> "Vector": ...
    def __sub__(self, other: "Vector | float", /) -> "Vector": ...
    def __mul__(self, other: "Vector | float", /) -> "Vector": ...
    def __truediv__(self, other: "Vector | float", /) -> "Vector": ...


def load_vector(elements: Array[Any], start: int) -> Vector:
    kernels_only()


def store_vector(elements: Array[Any], start: int, lanes: Vector) -> None:
    kernels_only()


def broadcast(element: Any, value: float) -> Vector:
    """`broadcast(I32, 0)` is sixteen zeros."""
    kernels_only()


def min_lanes(left: Vector, right: Vector | float) -> Vector:
    kernels_only()


def max_lanes(left: Vector, right: Vector | float) -> Vector:
    kernels_only()


def keep_where_less(lanes: Vector, left: Vector, right: Vector | float) -> Vector:
    """`lanes` where `left < right`, and zero elsewhere."""
    kernels_only()


def multiply_pairs(left: Vector, right: Vector) -> Vector:
    """Multiply I16 lanes into I32, and add each pair of neighbours."""
    kernels_only()


def sum_of_lanes(lanes: Vector) -> Any:
    kernels_only()


def largest_lane(lanes: Vector) -> int:
    """Of an integer vector."""
    kernels_only()
