"""Code for vector arithmetic, in LLVM's portable instructions but for `target_code`'s."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from coachwhip.native import intrinsics, target_code, vectors
from coachwhip.native.compiler.memory import element_of, locate, narrow, widen
from coachwhip.native.compiler.operations import Operation, call_external, rule_for
from coachwhip.native.compiler.types import (
    LANE_INDEX,
    WORD,
    TypeName,
    VectorType,
    stored_type,
    value_type,
)
from coachwhip.native.layout import F32, I16, I32, Scalar, layout_of

# Lets LLVM fuse a multiply with an add, and sum lanes in any order.
FLOAT_FLAGS = ("contract", "reassoc", "nsz", "nnan")


def _vector_of(element: Any) -> VectorType:
    lane: Any = layout_of(element)
    return VectorType(lane)


I16_VECTOR, I32_VECTOR, F32_VECTOR = map(_vector_of, (I16, I32, F32))


def _suffix(vector: VectorType) -> str:
    return f"v{vector.machine.count}{vector.machine.element.intrinsic_name}"


def _shuffle(builder: Any, lanes: Any, order: list[int]) -> Any:
    mask = ir.VectorType(LANE_INDEX, len(order))(order)
    return builder.shuffle_vector(lanes, lanes, mask)


def _as_vector(builder: Any, vector: VectorType, value: Any) -> Any:
    if value.type == vector.machine:
        return value
    lane = narrow(builder, value, vector.lane)
    first = builder.insert_element(vector.machine(None), lane, LANE_INDEX(0))
    return _shuffle(builder, first, [0] * vector.machine.count)


def _operand(vector: VectorType, given: Any) -> Any:
    return vector if isinstance(given, VectorType) else value_type(vector.lane)


def _lane_by_lane(functions: list[Any], combine: Callable[..., Any]) -> None:
    @rule_for(*functions)
    def rule(vector: Any, other: Any) -> Operation | None:
        if not isinstance(vector, VectorType):
            return None

        def emit(builder: Any, left: Any, right: Any) -> Any:
            return combine(builder, vector, left, _as_vector(builder, vector, right))

        return Operation(vector, (vector, _operand(vector, other)), emit)


def _arithmetic(name: str) -> Callable[..., Any]:
    def combine(builder: Any, vector: VectorType, left: Any, right: Any) -> Any:
        if vector.is_float:
            return getattr(builder, f"f{name}")(left, right, flags=FLOAT_FLAGS)
        return getattr(builder, name)(left, right)

    return combine


def _compare(builder: Any, vector: VectorType, relation: str, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if vector.is_float else builder.icmp_signed)(relation, left, right)


def _extreme(relation: str) -> Callable[..., Any]:
    def combine(builder: Any, vector: VectorType, left: Any, right: Any) -> Any:
        return builder.select(_compare(builder, vector, relation, left, right), left, right)

    return combine


def _add_clipped(builder: Any, vector: VectorType, left: Any, right: Any) -> Any:
    return call_external(builder, f"llvm.sadd.sat.{_suffix(vector)}", left.type, left, right)


_lane_by_lane([vectors.add_clipped], _add_clipped)
_lane_by_lane([operator.add, operator.iadd], _arithmetic("add"))
_lane_by_lane([operator.sub, operator.isub], _arithmetic("sub"))
_lane_by_lane([operator.mul, operator.imul], _arithmetic("mul"))
_lane_by_lane([operator.truediv, operator.itruediv], _arithmetic("div"))
_lane_by_lane([operator.rshift], _arithmetic("ashr"))
_lane_by_lane([vectors.shift_unsigned], _arithmetic("lshr"))
_lane_by_lane([vectors.min_lanes], _extreme("<"))
_lane_by_lane([vectors.max_lanes], _extreme(">"))


def _vector_in(kind: Any) -> VectorType | None:
    lane = element_of(kind)
    return VectorType(lane) if isinstance(lane, Scalar) else None


def _pointer(builder: Any, kind: Any, vector: VectorType, elements: Any, start: Any) -> Any:
    """To as many elements as the vector has lanes."""
    count = vector.machine.count
    address = locate(builder, kind, elements, start, WORD(count))
    stored = ir.VectorType(stored_type(kind.layout.element), count)
    return builder.bitcast(address, stored.as_pointer())


@rule_for(vectors.load_vector)
def load_vector(kind: Any, _start: Any) -> Operation | None:
    if (vector := _vector_in(kind)) is None:
        return None

    def emit(builder: Any, elements: Any, start: Any) -> Any:
        return builder.load(_pointer(builder, kind, vector, elements, start), align=1)

    return Operation(vector, (kind, types.int64), emit)


@rule_for(vectors.store_vector)
def store_vector(kind: Any, _start: Any, _lanes: Any) -> Operation | None:
    if (vector := _vector_in(kind)) is None:
        return None

    def emit(builder: Any, elements: Any, start: Any, lanes: Any) -> None:
        builder.store(lanes, _pointer(builder, kind, vector, elements, start), align=1)

    return Operation(types.none, (kind, types.int64, vector), emit)


@rule_for(vectors.load_as)
def load_as(lane: Any, kind: Any, _start: Any) -> Operation:
    vector = VectorType(lane.layout)

    def emit(builder: Any, _lane: Any, elements: Any, start: Any) -> Any:
        stored = builder.load(_pointer(builder, kind, vector, elements, start), align=1)
        return (builder.sitofp if vector.is_float else builder.sext)(stored, vector.machine)

    return Operation(vector, (lane, kind, types.int64), emit)


def _store_narrowed(kind: Any, vector: VectorType, to_integers: Callable[..., Any]) -> Operation:
    def emit(builder: Any, elements: Any, start: Any, lanes: Any) -> None:
        pointer = _pointer(builder, kind, vector, elements, start)
        builder.store(builder.trunc(to_integers(builder, lanes), pointer.type.pointee), pointer, 1)

    return Operation(types.none, (kind, types.int64, vector), emit)


@rule_for(vectors.store_as_integers)
def store_as_integers(kind: Any, _start: Any, vector: VectorType) -> Operation:
    def rounded(builder: Any, lanes: Any) -> Any:
        if not vector.is_float:
            return lanes
        whole = call_external(builder, f"llvm.rint.{_suffix(vector)}", lanes.type, lanes)
        return builder.fptosi(whole, I32_VECTOR.machine)

    return _store_narrowed(kind, vector, rounded)


def _each_word(value: int) -> Any:
    return I32_VECTOR.machine([value] * I32_VECTOR.machine.count)


@rule_for(vectors.load_short_floats)
def load_short_floats(kind: Any, _start: Any) -> Operation:
    def emit(builder: Any, elements: Any, start: Any) -> Any:
        halves = builder.load(_pointer(builder, kind, F32_VECTOR, elements, start), align=1)
        words = builder.shl(builder.zext(halves, I32_VECTOR.machine), _each_word(16))
        return builder.bitcast(words, F32_VECTOR.machine)

    return Operation(F32_VECTOR, (kind, types.int64), emit)


@rule_for(vectors.store_short_floats)
def store_short_floats(kind: Any, _start: Any, _lanes: Any) -> Operation:
    def upper_halves(builder: Any, lanes: Any) -> Any:
        rounded = builder.add(builder.bitcast(lanes, I32_VECTOR.machine), _each_word(1 << 15))
        return builder.lshr(rounded, _each_word(16))

    return _store_narrowed(kind, F32_VECTOR, upper_halves)


@rule_for(vectors.broadcast_word)
def broadcast_word(kind: Any, _start: Any) -> Operation:
    vector = VectorType(kind.layout.element)

    def emit(builder: Any, elements: Any, start: Any) -> Any:
        count = vector.machine.count // I32_VECTOR.machine.count
        address = locate(builder, kind, elements, start, WORD(count))
        word = builder.load(builder.bitcast(address, LANE_INDEX.as_pointer()), align=1)
        return builder.bitcast(_as_vector(builder, I32_VECTOR, word), vector.machine)

    return Operation(vector, (kind, types.int64), emit)


@rule_for(vectors.nonzero_words)
def nonzero_words(vector: VectorType) -> Operation:
    def emit(builder: Any, lanes: Any) -> Any:
        words = builder.bitcast(lanes, I32_VECTOR.machine)
        flags = builder.icmp_signed("!=", words, _each_word(0))
        return builder.zext(builder.bitcast(flags, ir.IntType(words.type.count)), WORD)

    return Operation(types.uint64, (vector,), emit)


@rule_for(vectors.broadcast)
def broadcast(lane: TypeName, _value: Any) -> Operation | None:
    if not isinstance(lane.layout, Scalar):
        return None
    vector = VectorType(lane.layout)
    arguments = (lane, value_type(lane.layout))
    return Operation(vector, arguments, lambda b, _, value: _as_vector(b, vector, value))


@rule_for(vectors.keep_where_less)
def keep_where_less(vector: VectorType, _left: Any, other: Any) -> Operation:
    def emit(builder: Any, lanes: Any, left: Any, right: Any) -> Any:
        is_less = _compare(builder, vector, "<", left, _as_vector(builder, vector, right))
        return builder.select(is_less, lanes, vector.machine(None))

    return Operation(vector, (vector, vector, _operand(vector, other)), emit)


def _left_to_target(name: str, result: Any, machine_type: Any, *arguments: Any) -> Operation:
    def emit(builder: Any, *values: Any) -> Any:
        return call_external(builder, name, machine_type, *values)

    return Operation(result, arguments, emit)


@rule_for(vectors.multiply_pairs)
def multiply_pairs(*operands: VectorType) -> Operation:
    return _left_to_target(target_code.MULTIPLY_PAIRS, I32_VECTOR, I32_VECTOR.machine, *operands)


@rule_for(vectors.add_byte_products)
def add_byte_products(*operands: VectorType) -> Operation:
    return _left_to_target(target_code.ADD_BYTE_PRODUCTS, I32_VECTOR, I32_VECTOR.machine, *operands)


@rule_for(vectors.vector_registers)
def vector_registers() -> Operation:
    return _left_to_target(target_code.VECTOR_REGISTERS, types.int64, WORD)


@rule_for(vectors.floor_lanes)
def floor_lanes(vector: VectorType) -> Operation:
    def emit(builder: Any, lanes: Any) -> Any:
        return call_external(builder, f"llvm.floor.{_suffix(vector)}", lanes.type, lanes)

    return Operation(vector, (vector,), emit)


def _reduction(vector: VectorType, name: str) -> Operation:
    def emit(builder: Any, lanes: Any) -> Any:
        lane = vector.machine.element
        start = [lane(0)] if vector.is_float else []
        intrinsic = f"llvm.vector.reduce.{name}.{_suffix(vector)}"
        total = call_external(builder, intrinsic, lane, *start, lanes)
        if vector.is_float:
            total.fastmath.add("reassoc")
        return widen(builder, total, vector.lane)

    return Operation(value_type(vector.lane), (vector,), emit)


@rule_for(vectors.sum_of_lanes)
def sum_of_lanes(vector: VectorType) -> Operation:
    return _reduction(vector, "fadd" if vector.is_float else "add")


@rule_for(vectors.largest_lane)
def largest_lane(vector: VectorType) -> Operation | None:
    return None if vector.is_float else _reduction(vector, "smax")


@rule_for(intrinsics.square_root)
def square_root(vector: Any) -> Operation | None:
    def emit(builder: Any, lanes: Any) -> Any:
        return call_external(builder, f"llvm.sqrt.{_suffix(vector)}", lanes.type, lanes)

    return Operation(vector, (vector,), emit) if isinstance(vector, VectorType) else None


@rule_for(vectors.rough_inverse_root)
def rough_inverse_root(_lanes: Any) -> Operation:
    """A float's bits are nearly its logarithm, so halving and negating them does it."""

    def emit(builder: Any, lanes: Any) -> Any:
        half = builder.lshr(builder.bitcast(lanes, I32_VECTOR.machine), _each_word(1))
        return builder.bitcast(builder.sub(_each_word(0x5F37_642F), half), lanes.type)

    return Operation(F32_VECTOR, (F32_VECTOR,), emit)
