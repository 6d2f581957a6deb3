"""Code for the intrinsics on numbers."""

from typing import Any

from llvmlite import ir
from numba.core import types

from coachwhip.native import intrinsics
from coachwhip.native.compiler.operations import Operation, call_external, rule_for
from coachwhip.native.compiler.types import ADDRESS, WORD
from coachwhip.native.variants import REQUIRE_FAILURE

ZERO_IS_UNDEFINED = ir.IntType(1)(1)
DOUBLE_WORD = ir.IntType(128)
SIGNED, UNSIGNED = types.int64, types.uint64


def _multiply_high(builder: Any, left: Any, right: Any) -> Any:
    product = builder.mul(builder.zext(left, DOUBLE_WORD), builder.zext(right, DOUBLE_WORD))
    return builder.trunc(builder.lshr(product, DOUBLE_WORD(64)), WORD)


def _on_integers(function: Any, result: Any, arguments: tuple[Any, ...], emit: Any) -> None:
    @rule_for(function)
    def rule(*given: Any) -> Operation | None:
        fits = len(given) == len(arguments) and all(map(is_integer, given))
        return Operation(result, arguments, emit) if fits else None


def is_integer(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


for _definition in [
    (intrinsics.popcount, SIGNED, (UNSIGNED,), lambda b, bits: b.ctpop(bits)),
    (intrinsics.lowest_bit, SIGNED, (UNSIGNED,), lambda b, bits: b.cttz(bits, ZERO_IS_UNDEFINED)),
    (
        intrinsics.highest_bit,
        SIGNED,
        (UNSIGNED,),
        lambda b, bits: b.xor(b.ctlz(bits, ZERO_IS_UNDEFINED), WORD(63)),
    ),
    (intrinsics.swap_bytes, UNSIGNED, (UNSIGNED,), lambda b, bits: b.bswap(bits)),
    (intrinsics.multiply_high, SIGNED, (UNSIGNED, UNSIGNED), _multiply_high),
    (intrinsics.divide, SIGNED, (SIGNED, SIGNED), lambda b, left, right: b.sdiv(left, right)),
    (intrinsics.unsigned, UNSIGNED, (UNSIGNED,), lambda _, bits: bits),
    (intrinsics.signed, SIGNED, (SIGNED,), lambda _, bits: bits),
]:
    _on_integers(*_definition)


def _extreme(function: Any, name: str) -> None:
    """numba compiles `min` and `max` as functions of their own, which is slow to do."""

    @rule_for(function)
    def rule(*given: Any) -> Operation | None:
        if not all(isinstance(kind, types.Number | types.Boolean) for kind in given):
            return None
        if not all(map(is_integer, given)):
            common, intrinsic = types.float64, f"llvm.{name}num.f64"
        elif UNSIGNED in given:
            common, intrinsic = UNSIGNED, f"llvm.u{name}.i64"
        else:
            common, intrinsic = SIGNED, f"llvm.s{name}.i64"

        def emit(builder: Any, best: Any, *others: Any) -> Any:
            for other in others:
                best = call_external(builder, intrinsic, best.type, best, other)
            return best

        return Operation(common, (common,) * len(given), emit)


_extreme(min, "min")
_extreme(max, "max")


def next_in_range(target: Any, signature: Any) -> Operation:
    """A plain comparison, as in C. numba's own loops divide first, to count their turns."""

    def emit(builder: Any, iterator: Any) -> Any:
        state = target.make_helper(builder, signature.args[0], iterator)
        value = builder.load(state.iter)
        builder.store(builder.add(value, state.step, flags=["nsw"]), state.iter)
        rises = builder.icmp_signed(">", state.step, WORD(0))
        below, above = (builder.icmp_signed(sign, value, state.stop) for sign in "<>")
        pair = target.make_helper(builder, signature.return_type)
        pair.first, pair.second = value, builder.select(rises, below, above)
        return pair._getvalue()

    return Operation(signature.return_type, signature.args, emit)


@rule_for(intrinsics.require)
def require(_condition: Any) -> Operation:
    def emit(builder: Any, holds: Any) -> None:
        if builder.module.checks_ranges:
            with builder.if_then(builder.not_(holds), likely=False):
                kernel = builder.module.get_global("kernel_name").bitcast(ADDRESS)
                call_external(builder, REQUIRE_FAILURE, ir.VoidType(), kernel)

    return Operation(types.none, (types.boolean,), emit)


@rule_for(int)
def truncate(value: Any) -> Operation:
    if is_integer(value):
        return Operation(SIGNED, (SIGNED,), lambda _, number: number)
    return Operation(SIGNED, (types.float64,), lambda builder, number: builder.fptosi(number, WORD))


@rule_for(float)
def to_float(_value: Any) -> Operation:
    return Operation(types.float64, (types.float64,), lambda _, number: number)


@rule_for(intrinsics.square_root)
def square_root(value: Any) -> Operation | None:
    def emit(builder: Any, number: Any) -> Any:
        return call_external(builder, "llvm.sqrt.f64", number.type, number)

    is_number = isinstance(value, types.Number)
    return Operation(types.float64, (types.float64,), emit) if is_number else None
