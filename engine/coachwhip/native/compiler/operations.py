"""The register of operations that this package adds to numba's own."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from llvmlite import ir


@dataclass(frozen=True)
class Operation:
    """One typed use of a function or operator. numba converts the arguments before `emit`."""

    result: Any
    arguments: tuple[Any, ...]
    emit: Callable[..., Any]
    """Takes an IR builder and the argument values, and returns the result's value."""


# A rule takes the argument types, and returns None if it does not apply to them.
Rule = Callable[..., Operation | None]
R = TypeVar("R", bound=Rule)

RULES: defaultdict[Any, list[Rule]] = defaultdict(list)


def rule_for(*functions: Any) -> Callable[[R], R]:
    def register(rule: R) -> R:
        for function in functions:
            RULES[function].append(rule)
        return rule

    return register


def call_external(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call an LLVM intrinsic, or a function that the link will supply."""
    function = builder.module.globals.get(name)
    if function is None:
        prototype = ir.FunctionType(result, [argument.type for argument in arguments])
        function = ir.Function(builder.module, prototype, name)
    return builder.call(function, arguments)
