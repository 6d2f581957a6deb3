"""numba's view of the machine types: records and arrays are bare pointers."""

import ctypes
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba.core import types
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model

from coachwhip.native.layout import Layout, Scalar, Sequence, ctype_of, layout_of
from coachwhip.native.vectors import VECTOR_BYTES

BYTE = ir.IntType(8)
LANE_INDEX = ir.IntType(32)
WORD = ir.IntType(64)
ADDRESS = BYTE.as_pointer()
ADDRESS_AND_SIZE = ir.LiteralStructType([ADDRESS, WORD])


class Reference(types.Type):
    """A record, an array or a span.

    `field` names the record field that an array lies in. Different fields never overlap, and
    LLVM keeps more in registers when it is told so.
    """

    def __init__(self, layout: Layout, field: str | None = None) -> None:
        self.layout = layout
        self.field = field
        super().__init__(f"{layout}@{field}")

    @property
    def is_span(self) -> bool:
        return isinstance(self.layout, Sequence) and self.layout.length is None

    def can_convert_to(self, _context: Any, other: Any) -> Any:
        if not isinstance(other, Reference) or other.field is not None:
            return None
        fits_span = isinstance(self.layout, Sequence) and other.layout == Sequence(
            self.layout.element, None
        )
        return Conversion.safe if fits_span or other.layout == self.layout else None

    def unify(self, _context: Any, other: Any) -> Any:
        is_alike = isinstance(other, Reference) and other.layout == self.layout
        return Reference(self.layout) if is_alike else None


class VectorType(types.Type):
    def __init__(self, lane: Scalar) -> None:
        self.lane = lane
        self.is_float = isinstance(stored_type(lane), ir.FloatType)
        self.machine = ir.VectorType(stored_type(lane), VECTOR_BYTES // byte_size(lane))
        super().__init__(f"vector of {lane}")


class TypeName(types.Dummy):
    """A machine type used as an argument, as in `local(MoveList)`."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        super().__init__(f"type {layout}")


@register_model(Reference)
class ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        super().__init__(manager, reference, ADDRESS_AND_SIZE if reference.is_span else ADDRESS)


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.machine)


register_model(TypeName)(models.OpaqueModel)


@lower_cast(Reference, Reference)
def convert_reference(_: Any, builder: Any, old: Reference, new: Reference, value: Any) -> Any:
    if new.is_span and not old.is_span:
        return make_span(builder, value, WORD(byte_size(old.layout)))
    return value


def make_span(builder: Any, address: Any, size: Any) -> Any:
    span = builder.insert_value(ADDRESS_AND_SIZE(ir.Undefined), address, 0)
    return builder.insert_value(span, size, 1)


def byte_size(layout: Layout) -> int:
    return ctypes.sizeof(ctype_of(layout))


def stored_type(scalar: Scalar) -> Any:
    floats = {ctypes.c_float: ir.FloatType(), ctypes.c_double: ir.DoubleType()}
    return floats.get(scalar.ctype) or ir.IntType(8 * byte_size(scalar))


def value_type(layout: Layout, field: str | None = None) -> Any:
    """What a read gives. Narrow numbers are widened, so that no arithmetic overflows early."""
    if not isinstance(layout, Scalar):
        is_array = isinstance(layout, Sequence) and layout.length is not None
        return Reference(layout, field if is_array else None)
    special = {
        ctypes.c_bool: types.boolean,
        ctypes.c_uint64: types.uint64,
        ctypes.c_float: types.float64,
        ctypes.c_double: types.float64,
    }
    return special.get(layout.ctype, types.int64)


def annotated_type(hint: Any) -> Any:
    if hint is type(None):
        return types.none
    if get_origin(hint) is tuple:
        return types.Tuple([annotated_type(member) for member in get_args(hint)])
    return value_type(layout_of(hint))
