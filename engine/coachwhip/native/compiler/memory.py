"""Code for fields, elements and whole blocks of memory."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from coachwhip.native import intrinsics
from coachwhip.native.compiler.operations import Operation, call_external, rule_for
from coachwhip.native.compiler.scalars import is_integer
from coachwhip.native.compiler.types import (
    ADDRESS,
    ADDRESS_AND_SIZE,
    BYTE,
    LANE_INDEX,
    WORD,
    Reference,
    TypeName,
    byte_size,
    make_span,
    stored_type,
    value_type,
)
from coachwhip.native.layout import Layout, RecordType, Scalar, Sequence
from coachwhip.native.variants import RANGE_CHECK
from coachwhip.native.vectors import VECTOR_BYTES

NOT_VOLATILE = ir.IntType(1)(0)


def _describe(builder: Any, access: Any, field: str | None) -> None:
    """Tag a load or store for LLVM's type-based alias analysis."""
    if field is not None:
        node = builder.module.add_metadata
        kind = node([field, node(["fields"]), WORD(0)])
        access.set_metadata("tbaa", node([kind, kind, WORD(0)]))


def read(builder: Any, address: Any, layout: Layout, field: str | None) -> Any:
    if not isinstance(layout, Scalar):
        if not Reference(layout).is_span:
            return address
        span = builder.bitcast(address, ADDRESS_AND_SIZE.as_pointer())
        words = [builder.load(cgutils.gep_inbounds(builder, span, 0, word)) for word in (0, 1)]
        for word in words:
            _describe(builder, word, field)
        return make_span(builder, *words)
    stored = stored_type(layout)
    pointer = builder.bitcast(address, stored.as_pointer())
    if layout.atomic:
        value = builder.load_atomic(pointer, "monotonic", byte_size(layout))
    else:
        value = builder.load(pointer, align=1)
    _describe(builder, value, field)
    return widen(builder, value, layout)


def widen(builder: Any, value: Any, scalar: Scalar) -> Any:
    if value_type(scalar) == types.boolean:
        return builder.trunc(value, ir.IntType(1))
    if value_type(scalar) == types.float64:
        return builder.fpext(value, ir.DoubleType())
    is_signed = scalar.ctype(-1).value < 0
    return builder.sext(value, WORD) if is_signed else builder.zext(value, WORD)


def narrow(builder: Any, value: Any, scalar: Scalar) -> Any:
    if value_type(scalar) == types.boolean:
        return builder.zext(value, BYTE)
    if value_type(scalar) == types.float64:
        return builder.fptrunc(value, stored_type(scalar))
    return builder.trunc(value, stored_type(scalar))


def write(builder: Any, address: Any, layout: Layout, field: str | None, value: Any) -> None:
    if Reference(layout).is_span:
        builder.store(value, builder.bitcast(address, ADDRESS_AND_SIZE.as_pointer()))
    elif not isinstance(layout, Scalar):
        size = WORD(byte_size(layout))
        name = "llvm.memcpy.p0.p0.i64"
        call_external(builder, name, ir.VoidType(), address, value, size, NOT_VOLATILE)
    else:
        pointer = builder.bitcast(address, stored_type(layout).as_pointer())
        value = narrow(builder, value, layout)
        if layout.atomic:
            store = builder.store_atomic(value, pointer, "monotonic", byte_size(layout))
        else:
            store = builder.store(value, pointer, align=1)
        _describe(builder, store, field)


def _field(owner: Any, name: str) -> tuple[int, Layout, str] | None:
    """A record field's offset, layout and full name."""
    record: Any = owner.layout if isinstance(owner, Reference) else None
    if not isinstance(record, RecordType) or name not in record.layouts:
        return None
    full_name = f"{record.__module__}.{record.__name__}.{name}"
    return getattr(record, name).offset, record.layouts[name], full_name


def read_field(owner: Any, name: str) -> Operation | None:
    if (found := _field(owner, name)) is None:
        return None
    offset, layout, field = found

    def emit(builder: Any, record: Any) -> Any:
        return read(builder, builder.gep(record, [WORD(offset)], inbounds=True), layout, field)

    return Operation(value_type(layout, field), (owner,), emit)


def write_field(owner: Any, name: str) -> Operation | None:
    if (found := _field(owner, name)) is None:
        return None
    offset, layout, field = found

    def emit(builder: Any, record: Any, value: Any) -> None:
        write(builder, builder.gep(record, [WORD(offset)], inbounds=True), layout, field, value)

    return Operation(types.none, (owner, value_type(layout)), emit)


def element_of(kind: Any) -> Layout | None:
    is_sequence = isinstance(kind, Reference) and isinstance(kind.layout, Sequence)
    return kind.layout.element if is_sequence else None


def _extent(builder: Any, kind: Reference, value: Any) -> tuple[Any, Any]:
    """The first byte's address, and the size in bytes."""
    if kind.is_span:
        return builder.extract_value(value, 0), builder.extract_value(value, 1)
    return value, WORD(byte_size(kind.layout))


def _length(builder: Any, kind: Any, value: Any) -> Any:
    return builder.udiv(_extent(builder, kind, value)[1], WORD(byte_size(kind.layout.element)))


def locate(builder: Any, kind: Any, value: Any, index: Any, count: Any) -> Any:
    """The address of `count` elements. A negative index does not wrap: it is out of range."""
    if builder.module.checks_ranges:
        length = _length(builder, kind, value)
        kernel = builder.module.get_global("kernel_name").bitcast(ADDRESS)
        call_external(builder, RANGE_CHECK, ir.VoidType(), index, count, length, kernel)
    element = ir.ArrayType(BYTE, byte_size(kind.layout.element))
    first = builder.bitcast(_extent(builder, kind, value)[0], element.as_pointer())
    return builder.bitcast(builder.gep(first, [index], inbounds=True), ADDRESS)


@rule_for(operator.getitem)
def read_element(kind: Any, index: Any) -> Operation | None:
    if (element := element_of(kind)) is None or not is_integer(index):
        return None

    def emit(builder: Any, elements: Any, place: Any) -> Any:
        return read(builder, locate(builder, kind, elements, place, WORD(1)), element, kind.field)

    return Operation(value_type(element, kind.field), (kind, types.int64), emit)


@rule_for(operator.setitem)
def write_element(kind: Any, index: Any, _value: Any) -> Operation | None:
    if (element := element_of(kind)) is None or not is_integer(index):
        return None

    def emit(builder: Any, elements: Any, place: Any, value: Any) -> None:
        write(builder, locate(builder, kind, elements, place, WORD(1)), element, kind.field, value)

    return Operation(types.none, (kind, types.int64, value_type(element)), emit)


@rule_for(len)
def length(kind: Any) -> Operation | None:
    if element_of(kind) is None:
        return None
    return Operation(types.int64, (kind,), lambda builder, value: _length(builder, kind, value))


@rule_for(intrinsics.part)
def part(kind: Any, _start: Any, _count: Any) -> Operation | None:
    if (element := element_of(kind)) is None:
        return None

    def emit(builder: Any, elements: Any, start: Any, count: Any) -> Any:
        size = builder.mul(count, WORD(byte_size(element)))
        return make_span(builder, locate(builder, kind, elements, start, count), size)

    return Operation(Reference(Sequence(element, None)), (kind, types.int64, types.int64), emit)


@rule_for(intrinsics.view_as)
def view_as(element: TypeName, kind: Reference) -> Operation | None:
    result = Reference(Sequence(element.layout, None))
    return Operation(result, (element, kind), lambda _, __, span: span) if kind.is_span else None


@rule_for(intrinsics.local)
def local(record: TypeName) -> Operation:
    def emit(builder: Any, _record: Any) -> Any:
        with builder.goto_entry_block():
            slot = builder.alloca(ir.ArrayType(BYTE, byte_size(record.layout)))
        slot.align = VECTOR_BYTES if byte_size(record.layout) % VECTOR_BYTES == 0 else 16
        return builder.bitcast(slot, ADDRESS)

    return Operation(Reference(record.layout), (record,), emit)


@rule_for(intrinsics.copy)
def copy(target: Reference, source: Reference) -> Operation | None:
    def emit(builder: Any, address: Any, value: Any) -> None:
        write(builder, address, target.layout, None, value)

    fits = target.layout == source.layout and not target.is_span
    return Operation(types.none, (target, source), emit) if fits else None


@rule_for(intrinsics.clear)
def clear(kind: Reference) -> Operation:
    def emit(builder: Any, value: Any) -> None:
        address, size = _extent(builder, kind, value)
        name = "llvm.memset.p0.i64"
        call_external(builder, name, ir.VoidType(), address, BYTE(0), size, NOT_VOLATILE)

    return Operation(types.none, (kind,), emit)


@rule_for(intrinsics.prefetch)
def prefetch(kind: Reference) -> Operation:
    def emit(builder: Any, value: Any) -> None:
        for_reading, keep_close, is_data = LANE_INDEX(0), LANE_INDEX(3), LANE_INDEX(1)
        address = _extent(builder, kind, value)[0]
        name = "llvm.prefetch.p0"
        call_external(builder, name, ir.VoidType(), address, for_reading, keep_close, is_data)

    return Operation(types.none, (kind,), emit)
