"""Compiles entry points, and all that they reach, into one portable LLVM module.

`numba.njit` optimises each function together with a copy of everything below it, and then makes
machine code and a Python wrapper of it. Here numba only infers types and emits IR, a kernel at a
time, and the backend optimises the whole program once.
"""

from collections.abc import Callable
from typing import Any, cast

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import callconv, compiler, funcdesc, lowering, postproc, targetconfig, typed_passes
from numba.core import ir as numba_ir
from numba.core.compiler_lock import global_compiler_lock

from coachwhip.errors import CompileError
from coachwhip.native.compiler.calls import define_c_function, signature_of
from coachwhip.native.compiler.contexts import TargetContext, TypingContext
from coachwhip.native.compiler.types import WORD
from coachwhip.native.kernel import Table, Tunable, symbol_of
from coachwhip.native.variants import RANGE_CHECK, RANGE_FAILURE, Variant

RANGE_CHECK_IR = f"""
declare void @{RANGE_FAILURE}(i64, i64, ptr) cold noreturn
define void @{RANGE_CHECK}(i64 %start, i64 %count, i64 %length, ptr %kernel) alwaysinline {{
  %room = sub i64 %length, %start
  %starts_outside = icmp ugt i64 %start, %length
  %ends_outside = icmp ugt i64 %count, %room
  %outside = or i1 %starts_outside, %ends_outside
  br i1 %outside, label %fail, label %pass
fail:
  call void @{RANGE_FAILURE}(i64 %start, i64 %length, ptr %kernel)
  unreachable
pass:
  ret void
}}
"""


class ModuleCollector:
    """Stands in for numba's code library, and only keeps the IR."""

    def __init__(self, target: TargetContext) -> None:
        self.create_ir_module = target.create_module
        self.modules: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(module)

    def add_linking_library(self, library: Any) -> None:
        """For the few builtins that numba compiles as functions of their own."""
        self.modules.append(library.get_llvm_str())


def separate_constants(function: Any) -> None:
    """After `kind = PAWN`, numba would allow `kind` no other value. A temporary frees it."""
    for block in function.blocks.values():
        body = []
        for statement in block.body:
            body.append(statement)
            is_assignment = isinstance(statement, numba_ir.Assign) and not statement.target.is_temp
            if is_assignment and isinstance(statement.value, numba_ir.Global | numba_ir.Const):
                temporary = block.scope.make_temp(statement.loc)
                body.append(numba_ir.Assign(temporary, statement.target, statement.loc))
                statement.target = temporary
        block.body = body


def lower_kernel(target: TargetContext, kernel: Callable[..., Any]) -> list[Any]:
    result, arguments = signature_of(kernel)
    function = compiler.run_frontend(kernel)
    separate_constants(function)
    inferred = typed_passes.type_inference_stage(
        target.typing_context, target, function, arguments, result
    )
    postproc.PostProcessor(function).run(emit_dels=False)
    description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        function, inferred.typemap, result, inferred.calltypes, target.mangler, False, False, ()
    )
    target.kernel_name = f"{kernel.__module__}.{kernel.__name__}"
    library = ModuleCollector(target)
    with target.push_code_library(library):
        lowerer = lowering.Lower(target, library, description, function, metadata={})
        lowerer.lower()
    define_c_function(target, lowerer.module, kernel, lowerer.function)
    return library.modules


def constants_module(constants: dict[str, Table | Tunable]) -> Any:
    module = ir.Module("constants")
    for name, value in constants.items():
        if isinstance(value, Table):
            contents = bytearray(bytes(value))
            initial = ir.ArrayType(ir.IntType(8), len(contents))(contents)
        else:
            initial = WORD(int(value))
        variable = ir.GlobalVariable(module, initial.type, name)
        variable.initializer = initial
        variable.global_constant = isinstance(value, Table)
        variable.align = 64
    return module


@global_compiler_lock
def compile_to_bitcode(entries: list[Callable[..., Any]], variant: Variant) -> bytes:
    typing_context = TypingContext()
    target = TargetContext(typing_context, variant)
    target.error_model = callconv.create_error_model("numpy", target)  # Division never raises.
    target.refresh()
    typing_context.refresh()
    for entry in entries:
        typing_context.callee(entry)

    modules: list[Any] = [RANGE_CHECK_IR]
    with targetconfig.ConfigStack().enter(compiler.Flags()):
        for kernel in typing_context.kernels:  # The list grows as callees are met.
            try:
                modules += lower_kernel(target, kernel)
            except Exception as error:
                raise CompileError(f"in {kernel.__module__}.{kernel.__name__}: {error}") from error
    modules.append(constants_module(target.constants))

    program = llvm.parse_assembly("")
    for module in modules:
        parsed = llvm.parse_assembly(str(module))
        parsed.triple, parsed.data_layout = "", ""
        program.link_in(parsed)
    public = {symbol_of(entry) for entry in entries}
    public |= {name for name, value in target.constants.items() if isinstance(value, Tunable)}
    for value in [*program.functions, *program.global_variables]:
        if not value.is_declaration and value.name not in public:
            value.linkage = "internal"  # Lets LLVM inline it, or drop it.
    program.verify()
    return cast(bytes, program.as_bitcode())
