"""Calling compiled kernels from Python."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_type_hints

from coachwhip.native.kernel import Tunable, symbol_of
from coachwhip.native.layout import Scalar, SpanFields, ctype_of, layout_of
from coachwhip.native.variants import chosen_variant
from coachwhip.resources import IS_EXECUTABLE

F = TypeVar("F", bound=Callable[..., Any])


class Program:
    """Entry points that are compiled together, with every kernel that they call.

    `program[entry](...)` runs the machine code, without the GIL. The first use loads it.
    """

    def __init__(self, name: str, *entries: Callable[..., Any]) -> None:
        self.name = name
        self.entries = entries
        self._address_of: Callable[[str], int] | None = None
        self._bound: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._tuned: dict[str, ctypes.c_int64] = {}
        self._loading = threading.Lock()

    def load(self, announce: Callable[[], None] = lambda: None) -> Callable[[str], int]:
        """Load now. `announce` is called first if that means waiting for a compile."""
        with self._loading:
            if self._address_of is None:
                found = self._find_code(announce)
                self._bound = {entry: _bind(entry, found) for entry in self.entries}
                self._address_of = found
        return self._address_of

    def _find_code(self, announce: Callable[[], None]) -> Callable[[str], int]:
        if IS_EXECUTABLE:
            from coachwhip.native.libraries import load_library

            return load_library(self.name, chosen_variant())
        from coachwhip.native.loader import load_object_code

        return load_object_code(self.name, self.entries, chosen_variant(), announce)

    def __getitem__(self, entry: F) -> F:
        if not self._bound:
            self.load()
        return cast(F, self._bound[entry])

    def set_tunable(self, tunable: Tunable, value: int) -> None:
        """Kernels see the change only in the `tune` variant."""
        if tunable.symbol not in self._tuned:
            address = self.load()(tunable.symbol)
            variable = ctypes.c_int64.from_address(address) if address else ctypes.c_int64()
            self._tuned[tunable.symbol] = variable
        self._tuned[tunable.symbol].value = value

    def tuned(self, tunable: Tunable) -> int:
        """The present value, for Python code that reads a tunable."""
        return self._tuned[tunable.symbol].value if tunable.symbol in self._tuned else tunable


def _passed_as(hint: Any) -> Any:
    """Inside a kernel every number is 64 bits wide, however it is annotated."""
    layout = layout_of(hint)
    if not isinstance(layout, Scalar) or layout.ctype in (ctypes.c_bool, ctypes.c_uint64):
        return ctype_of(layout)
    return ctypes.c_double if layout.ctype in (ctypes.c_float, ctypes.c_double) else ctypes.c_int64


def _bind(entry: Callable[..., Any], address_of: Callable[[str], int]) -> Callable[..., Any]:
    hints = get_type_hints(entry, include_extras=True)
    returned = hints.pop("return")
    result = None if returned is type(None) else _passed_as(returned)
    parameters = [_passed_as(hint) for hint in hints.values()]
    words: list[Any] = []
    for parameter in parameters:
        if parameter is SpanFields:
            words += [ctypes.c_void_p, ctypes.c_int64]
        elif issubclass(parameter, ctypes.Structure | ctypes.Array):
            words.append(ctypes.POINTER(parameter))
        else:
            words.append(parameter)
    function = ctypes.CFUNCTYPE(result, *words)(address_of(symbol_of(entry)))
    if SpanFields not in parameters:
        return function

    def call_with_spans(*arguments: Any) -> Any:
        passed: list[Any] = []
        for parameter, argument in zip(parameters, arguments, strict=True):
            passed += [argument.address, argument.size] if parameter is SpanFields else [argument]
        return function(*passed)

    return call_with_spans
