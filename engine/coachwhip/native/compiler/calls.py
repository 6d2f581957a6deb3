"""Calls between kernels. Each is a C function known by its annotations, so order is free."""

from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

from llvmlite import ir
from numba.core import cgutils, types

from coachwhip.native.compiler.operations import Operation, call_external
from coachwhip.native.compiler.types import ADDRESS_AND_SIZE, BYTE, annotated_type, make_span
from coachwhip.native.kernel import KERNELS, symbol_of

BIT = ir.IntType(1)


@cache
def signature_of(kernel: Callable[..., Any]) -> tuple[Any, tuple[Any, ...]]:
    """The result's type, and the arguments'."""
    hints = get_type_hints(kernel, include_extras=True)
    result = annotated_type(hints.pop("return"))
    return result, tuple(map(annotated_type, hints.values()))


def _c_result(target: Any, result: Any) -> Any:
    if result == types.none:
        return ir.VoidType()
    return BYTE if result == types.boolean else target.get_value_type(result)


def call_of(target: Any, kernel: Callable[..., Any]) -> Operation:
    result, arguments = signature_of(kernel)

    def emit(builder: Any, *values: Any) -> Any:
        words = []
        for value in values:
            # A span travels as two words: systems differ in how they pass a struct.
            is_span = value.type == ADDRESS_AND_SIZE
            words += [builder.extract_value(value, i) for i in (0, 1)] if is_span else [value]
        value = call_external(builder, symbol_of(kernel), _c_result(target, result), *words)
        return builder.trunc(value, BIT) if result == types.boolean else value

    return Operation(result, arguments, emit)


def define_c_function(target: Any, module: Any, kernel: Callable[..., Any], body: Any) -> None:
    """Wrap numba's `status = body(&result, &exception, ...)` as `result = kernel(...)`."""
    result, arguments = signature_of(kernel)
    values = [target.get_value_type(argument) for argument in arguments]
    words = [word for v in values for word in (v.elements if v == ADDRESS_AND_SIZE else [v])]
    function = module.globals.get(symbol_of(kernel))  # Declared already if it calls itself.
    if function is None:
        prototype = ir.FunctionType(_c_result(target, result), words)
        function = ir.Function(module, prototype, symbol_of(kernel))
    function.attributes.add("nounwind")
    if KERNELS[kernel]:
        function.attributes.add("alwaysinline")
    body.linkage = "internal"
    body.attributes.add("alwaysinline")

    builder = ir.IRBuilder(function.append_basic_block())
    given = iter(function.args)
    passed = [
        make_span(builder, next(given), next(given)) if value == ADDRESS_AND_SIZE else next(given)
        for value in values
    ]
    status, value = target.call_conv.call_function(builder, body, result, arguments, passed)
    with cgutils.if_unlikely(builder, status.is_error):
        call_external(builder, "llvm.trap", ir.VoidType())
    if result == types.none:
        builder.ret_void()
    else:
        builder.ret(builder.zext(value, BYTE) if result == types.boolean else value)
