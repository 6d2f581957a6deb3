"""Machine types. mypy reads each as a plain Python type; ctypes and numba read its exact layout."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Protocol,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

T = TypeVar("T")


@dataclass(frozen=True)
class Scalar:
    """A number in memory. Kernels widen it to 64 bits on a read and narrow it on a write."""

    ctype: Any
    atomic: bool = False


Int = Annotated[int, Scalar(ctypes.c_int64)]
I32 = Annotated[int, Scalar(ctypes.c_int32)]
I16 = Annotated[int, Scalar(ctypes.c_int16)]
I8 = Annotated[int, Scalar(ctypes.c_int8)]
U64 = Annotated[int, Scalar(ctypes.c_uint64)]
U32 = Annotated[int, Scalar(ctypes.c_uint32)]
U16 = Annotated[int, Scalar(ctypes.c_uint16)]
U8 = Annotated[int, Scalar(ctypes.c_uint8)]
Bool = Annotated[bool, Scalar(ctypes.c_bool)]
Float = Annotated[float, Scalar(ctypes.c_double)]
F32 = Annotated[float, Scalar(ctypes.c_float)]

# For cells that threads share. LLVM hoists a plain read out of a loop, and would never see `stop`.
AtomicInt = Annotated[int, Scalar(ctypes.c_int64, atomic=True)]
AtomicU64 = Annotated[int, Scalar(ctypes.c_uint64, atomic=True)]
AtomicU16 = Annotated[int, Scalar(ctypes.c_uint16, atomic=True)]


class Array(Protocol[T]):
    """Elements in a row. `Annotated[Array[Array[I16]], 2, 64]` is C's `int16_t[2][64]`."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class Span(Array[T], Protocol[T]):
    """An array whose length is known only at run time: an address and a size."""


class SpanFields(ctypes.Structure):
    """A span in memory. Kernels read two words; the third keeps the buffer alive."""

    _fields_ = (
        ("address", ctypes.c_void_p),
        ("size", ctypes.c_int64),
        ("owner", ctypes.py_object),
    )


@dataclass(frozen=True)
class Sequence:
    """The layout of an `Array`, or of a `Span` if it has no length."""

    element: "Layout"
    length: int | None

    @property
    def ctype(self) -> Any:
        return SpanFields if self.length is None else ctype_of(self.element) * self.length


class RecordType(type(ctypes.Structure)):  # type: ignore[misc]
    """Gives a class of annotations a C layout."""

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        hints = get_type_hints(cls, include_extras=True)
        cls.layouts = {field: layout_of(hint) for field, hint in hints.items()}
        if hints:
            cls._fields_ = [(field, ctype_of(layout)) for field, layout in cls.layouts.items()]


if TYPE_CHECKING:

    class Record:
        """Named fields, zero at first, that Python and kernels both read and write.

        Kernels receive a record as a bare pointer. Assigning one to a field copies it.
        """

        def __init__(self, **fields: Any) -> None: ...

else:
    Record = RecordType("Record", (ctypes.Structure,), {})

Layout = Scalar | Sequence | RecordType


def layout_of(hint: Any) -> Layout:
    if isinstance(hint, RecordType):
        return hint
    if get_origin(hint) is Span:
        return Sequence(layout_of(get_args(hint)[0]), None)
    if get_origin(hint) is Annotated:
        annotated, *details = get_args(hint)
        if get_origin(annotated) is not Array:
            return next(detail for detail in details if isinstance(detail, Scalar))
        for _ in details:
            (annotated,) = get_args(annotated)
        return array_of(layout_of(annotated), details)
    raise TypeError(f"{hint} has no machine layout: use a type from coachwhip.native.layout")


def array_of(element: Layout, shape: list[int]) -> Layout:
    for length in reversed(shape):
        element = Sequence(element, length)
    return element


def ctype_of(layout: Layout) -> Any:
    return layout if isinstance(layout, RecordType) else layout.ctype


def size_of(hint: Any) -> int:
    """The bytes that a record, a scalar or an array takes."""
    return ctypes.sizeof(ctype_of(layout_of(hint)))
