"""numba's typing and target contexts, taught about kernels, tables and records."""

import importlib
import operator
from collections.abc import Callable
from typing import Annotated, Any, get_origin

from llvmlite import ir
from numba.core import cgutils, cpu, types, typing
from numba.extending import models, register_model

from coachwhip.native.compiler import calls, memory
from coachwhip.native.compiler.operations import RULES, Operation
from coachwhip.native.compiler.scalars import is_integer, next_in_range
from coachwhip.native.compiler.types import ADDRESS, BYTE, WORD, Reference, TypeName
from coachwhip.native.kernel import KERNELS, Table, Tunable, symbol_of
from coachwhip.native.layout import RecordType, layout_of
from coachwhip.native.variants import Variant

importlib.import_module("coachwhip.native.compiler.vectors")  # Registers its rules.

# numba makes a float or a signed number of `uint64` with `int64`, which ruins a bitboard or a key.
# These operators follow C's rule instead: if either side is unsigned, both are.
_ARITHMETIC = ["add", "sub", "mul", "floordiv", "mod", "and", "or", "xor"]
_IN_PLACE = [f"i{name}" for name in _ARITHMETIC]
_OPERATORS = [*_ARITHMETIC, *_IN_PLACE, "eq", "ne", "lt", "le", "gt", "ge"]
UNSIGNED_WINS = {getattr(operator, f"__{name}__") for name in _OPERATORS}


class Callee(types.Callable, types.Opaque):
    """A kernel, an intrinsic or an operator. Our rules come first, and then numba's."""

    def __init__(self, function: Any, name: str, builtin: Any) -> None:
        self.function = function
        self.builtin = builtin
        self.signatures: dict[tuple[Any, ...], Any] = {}
        self.operations: dict[tuple[Any, ...], Operation] = {}
        super().__init__(name)

    def get_call_type(self, context: "TypingContext", given: Any, keywords: Any) -> Any:
        if keywords:
            raise TypeError("a call in a kernel takes no keyword arguments")
        given = tuple(map(types.unliteral, given))
        if given not in self.signatures:
            self.signatures[given] = self._resolve(context, given)
        return self.signatures[given]

    def _resolve(self, context: "TypingContext", given: tuple[Any, ...]) -> Any:
        if self.function in KERNELS:
            operation: Operation | None = calls.call_of(context.target, self.function)
        else:
            operation = next(filter(None, (rule(*given) for rule in RULES[self.function])), None)
        if operation and context.accepts(operation.arguments, given):
            self.operations[operation.arguments] = operation
            return typing.signature(operation.result, *operation.arguments)
        if self.function in UNSIGNED_WINS and types.uint64 in given and all(map(is_integer, given)):
            given = (types.uint64, types.uint64)
        return self.builtin and self.builtin.get_call_type(context, given, {})

    def get_call_signatures(self) -> Any:
        return (), False

    def get_impl_key(self, _signature: Any) -> Any:
        return self.function


register_model(Callee)(models.OpaqueModel)


class TypingContext(typing.Context):
    """Works out types, and notes each kernel that it meets so that it is compiled too."""

    def __init__(self) -> None:
        super().__init__()
        self.target: Any = None
        self.kernels: list[Callable[..., Any]] = []
        self._callees: dict[Any, Callee] = {}

    def accepts(self, wanted: tuple[Any, ...], given: tuple[Any, ...]) -> bool:
        return len(wanted) == len(given) and all(
            self.can_convert(old, new) and not (isinstance(old, types.Float) and is_integer(new))
            for old, new in zip(given, wanted, strict=True)
        )

    def callee(self, function: Any) -> Callee | None:
        if not callable(function) or isinstance(function, types.Type):
            return None
        if function not in self._callees:
            if function in KERNELS:
                self.kernels.append(function)
            elif function not in RULES and function not in UNSIGNED_WINS:
                return None
            builtin = self._lookup_global(function)
            self._callees[function] = Callee(function, symbol_of(function), builtin)
        return self._callees[function]

    def resolve_value_type(self, value: Any) -> Any:
        if isinstance(value, Table):
            return Reference(value.layout)
        if isinstance(value, Tunable):
            return types.int64
        if isinstance(value, RecordType) or get_origin(value) is Annotated:
            return TypeName(layout_of(value))
        return self.callee(value) or super().resolve_value_type(value)

    def resolve_function_type(self, function: Any, given: Any, keywords: Any) -> Any:
        callee = function if isinstance(function, Callee) else self.callee(function)
        if callee:
            return callee.get_call_type(self, given, keywords)
        return super().resolve_function_type(function, given, keywords)

    def resolve_getattr(self, owner: Any, name: str) -> Any:
        field = memory.read_field(owner, name)
        return field.result if field else super().resolve_getattr(owner, name)

    def resolve_setattr(self, owner: Any, name: str, value: Any) -> Any:
        field = memory.write_field(owner, name)
        if field and self.accepts(field.arguments, (owner, value)):
            return typing.signature(field.result, *field.arguments)
        return None

    def resolve_setitem(self, owner: Any, index: Any, value: Any) -> Any:
        return self.resolve_function_type(operator.setitem, (owner, index, value), {})

    def unify_pairs(self, first: Any, second: Any) -> Any:
        pair = (types.unliteral(first), types.unliteral(second))
        if types.uint64 in pair and all(map(is_integer, pair)):
            return types.uint64
        return super().unify_pairs(first, second)


class TargetContext(cpu.CPUContext):
    """Emits LLVM IR that holds no address of this process and calls no runtime."""

    allow_dynamic_globals = False
    enable_nrt = False

    def __init__(self, typing_context: TypingContext, variant: Variant) -> None:
        super().__init__(typing_context)
        typing_context.target = self
        self.variant = variant
        self.constants: dict[str, Table | Tunable] = {}
        self.kernel_name = ""

    def load_additional_registries(self) -> None:
        """Numbers, ranges and tuples are all that a kernel uses; the rest is slow to load."""
        for name in ["builtins", "iterators", "numbers", "rangeobj", "tupleobj"]:
            importlib.import_module(f"numba.cpython.{name}")

    def post_lowering(self, _module: Any, _library: Any) -> None:
        """numba would link its reference counting in here."""

    def create_module(self, name: str) -> Any:
        module = super().create_module(name)
        module.checks_ranges = self.variant == Variant.CHECKED
        if module.checks_ranges:
            text = cgutils.make_bytearray(self.kernel_name.encode() + b"\0")
            cgutils.global_constant(module, "kernel_name", text)
        return module

    def get_function(self, function: Any, signature: Any, _firstcall: bool = True) -> Any:
        callee = function if isinstance(function, Callee) else self.typing_context.callee(function)
        if callee and (operation := callee.operations.get(tuple(signature.args))):
            return self._implementation(operation)
        if function == "iternext" and signature.args[0] == types.range_iter64_type:
            return self._implementation(next_in_range(self, signature))
        if isinstance(function, Callee):
            function = function.builtin
        return super().get_function(function, signature, _firstcall)

    def _implementation(self, operation: Operation) -> Callable[..., Any]:
        def implement(builder: Any, values: Any, loc: Any = None) -> Any:
            value = operation.emit(builder, *values)
            return self.get_dummy_value() if operation.result == types.none else value

        return implement

    def get_getattr(self, owner: Any, name: str) -> Any:
        if field := memory.read_field(owner, name):
            return lambda _context, builder, _owner, record, _name: field.emit(builder, record)
        if isinstance(owner, types.Module):
            kind, value = (
                self.typing_context.resolve_getattr(owner, name),
                getattr(owner.pymod, name),
            )
            return lambda _context, builder, *_: self.get_constant_generic(builder, kind, value)
        return super().get_getattr(owner, name)

    def get_setattr(self, name: str, signature: Any) -> Any:
        field = memory.write_field(signature.args[0], name)
        return field and self._implementation(field)

    def get_constant_generic(self, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, Callee | TypeName):
            return self.get_dummy_value()
        if isinstance(value, Table):
            known = (name for name, table in self.constants.items() if table is value)
            name = next(known, f"table_{len(self.constants)}")
            return self._external(builder, name, value, BYTE).bitcast(ADDRESS)
        if isinstance(value, Tunable):
            if self.variant == Variant.TUNE:
                return builder.load(self._external(builder, value.symbol, value, WORD))
            return WORD(int(value))
        return super().get_constant_generic(builder, kind, value)

    def _external(self, builder: Any, name: str, value: Table | Tunable, machine: Any) -> Any:
        self.constants[name] = value
        return builder.module.globals.get(name) or ir.GlobalVariable(builder.module, machine, name)
