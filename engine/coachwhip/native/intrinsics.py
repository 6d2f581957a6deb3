"""Operations that the compiler turns into single instructions.

Where one has a Python body, that body is its definition, and tables may call it.
"""

from typing import Any, NoReturn, TypeVar

from coachwhip.native.layout import Array, Record, Span

T = TypeVar("T")
R = TypeVar("R", bound=Record)

ALL_BITS = 2**64 - 1


def kernels_only() -> NoReturn:
    raise TypeError("this operation exists only in compiled code: call it through a Program")


def require(condition: bool) -> None:
    """An invariant. The `checked` variant tests it, and the others pay nothing for it."""
    assert condition


def popcount(bits: int) -> int:
    return bits.bit_count()


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit. There must be one."""
    return (bits & -bits).bit_length() - 1


def highest_bit(bits: int) -> int:
    """The index of the highest set bit. There must be one."""
    return bits.bit_length() - 1


def swap_bytes(bits: int) -> int:
    return int.from_bytes(bits.to_bytes(8, "little"), "big")


def multiply_high(left: int, right: int) -> int:
    """The upper half of the unsigned 128-bit product: maps a hash onto `range(right)`."""
    return left * right >> 64


def divide(dividend: int, divisor: int) -> int:
    """Rounds towards zero, so that a score and its negation stay equal in size."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def unsigned(bits: int) -> int:
    return bits & ALL_BITS


def signed(bits: int) -> int:
    return (bits + 2**63 & ALL_BITS) - 2**63


def square_root(value: T) -> T:
    """Of a float, or of each lane of a float vector."""
    kernels_only()


def prefetch(memory: Record | Array[Any]) -> None:
    """Start to bring the first cache line in."""
    kernels_only()


def local(record: type[R]) -> R:
    """A record on the stack, gone when the kernel returns. Its fields start as garbage."""
    kernels_only()


def copy(target: T, source: T) -> None:
    """Copy a whole record or array."""
    kernels_only()


def clear(memory: Record | Array[Any]) -> None:
    """Zero a whole record, array or span."""
    kernels_only()


def part(elements: Array[T], start: int, length: int) -> Span[T]:
    """`elements[start : start + length]`, without a copy."""
    kernels_only()


def view_as(element: Any, memory: Span[Any]) -> Span[Any]:
    """The same bytes as scalars of another type: `view_as(U32, part(data, offset, 4))[0]`."""
    kernels_only()
