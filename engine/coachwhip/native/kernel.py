"""Marks what the compiler should translate. Importing a kernel never imports numba."""

import ctypes
import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self, TypeVar, overload

from coachwhip.native.layout import Array, array_of, ctype_of, layout_of

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

# Every kernel imported so far, and whether it is always inlined.
KERNELS: dict[Callable[..., Any], bool] = {}


def kernel(function: F) -> F:
    """Compile with the one signature that the annotations state."""
    KERNELS[function] = False
    return function


def inline_kernel(function: F) -> F:
    """A kernel that is copied into each caller, so that constant arguments fold away."""
    KERNELS[function] = True
    return function


def symbol_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}".replace(".", "_")


class Table:
    """Constants that are worked out at compile time and stored with the code."""

    def __init__(self, element: Any, shape: list[int], compute: Callable[..., Any]) -> None:
        self.layout = array_of(layout_of(element), shape)
        self._element = ctype_of(layout_of(element))
        self._shape = shape
        self._compute = compute

    @cached_property
    def contents(self) -> Any:
        values = [self._compute(*index) for index in itertools.product(*map(range, self._shape))]
        return ctype_of(self.layout).from_buffer((self._element * len(values))(*values))

    def __getitem__(self, index: int) -> Any:
        return self.contents[index]

    def __len__(self) -> int:
        return self._shape[0]

    def __iter__(self) -> Iterator[Any]:
        yield from self.contents

    def __bytes__(self) -> bytes:
        return ctypes.string_at(self.contents, ctypes.sizeof(self.contents))


@overload
def table(element: Any, shape: int, compute: Callable[[int], T]) -> Array[T]: ...
@overload
def table(
    element: Any, shape: tuple[int, int], compute: Callable[[int, int], T]
) -> Array[Array[T]]: ...
def table(element: Any, shape: int | tuple[int, int], compute: Callable[..., Any]) -> Any:
    """`table(Bitboard, (64, 64), between)[a][b]` is `between(a, b)`."""
    return Table(element, [shape] if isinstance(shape, int) else list(shape), compute)


def listed(element: Any, values: list[T]) -> Array[T]:
    """A table of the values given."""
    return table(element, len(values), lambda index: values[index])


class Tunable(int):
    """A constant in a release, and a variable that a tuner can set in the `tune` variant."""

    minimum: int
    maximum: int
    step: int
    symbol: str
    """Given by `named_tunables`."""

    def __new__(cls, default: int, minimum: int, maximum: int, step: int) -> Self:
        tunable = super().__new__(cls, default)
        tunable.minimum, tunable.maximum, tunable.step = minimum, maximum, step
        return tunable


def named_tunables(namespace: Mapping[str, Any]) -> dict[str, Tunable]:
    """Call it on `globals()` after a module's tunables. Each is known to the code by its name."""
    tunables = {name: value for name, value in namespace.items() if isinstance(value, Tunable)}
    for name, tunable in tunables.items():
        tunable.symbol = f"tunable_{name}"
    return tunables
