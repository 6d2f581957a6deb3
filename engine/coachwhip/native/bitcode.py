"""numba's output for a program. It suits every CPU and system, so a wheel can carry it."""

import hashlib
import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import llvmlite

from coachwhip.errors import CompileError
from coachwhip.native.cache import cached, checked_contents
from coachwhip.native.sources import fingerprint
from coachwhip.native.variants import Variant
from coachwhip.resources import PACKAGE_FOLDER


@dataclass(frozen=True)
class Order:
    """What to compile, in plain values that can be sent to another process."""

    name: str
    """Changes with the sources, the entry points, the variant and LLVM's version."""
    entries: list[tuple[str, str]]
    """Each entry point's module and name."""
    variant: str

    @classmethod
    def of(cls, program: str, entries: Sequence[Callable[..., Any]], variant: Variant) -> Self:
        names = [(entry.__module__, entry.__name__) for entry in entries]
        return cls(f"coachwhip-{program}-{variant}-{_key_of(names)}", names, variant)

    @property
    def shipped_path(self) -> Path:
        """Where a wheel keeps the bitcode."""
        return PACKAGE_FOLDER / "data" / "bitcode" / f"{self.name}.code"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _key_of(entries: Sequence[Sequence[str]]) -> str:
    sources = fingerprint({module for module, _ in entries})
    names = [tuple(entry) for entry in entries]  # JSON makes lists of them.
    # numba's version is left out: the code calls nothing of numba's, and loads without it.
    return digest(sources, names, llvmlite.__version__.split(".")[:2])


def bitcode_for(order: Order) -> bytes:
    """From the wheel, or else from the cache, or else from numba, run in this process."""

    def run_numba() -> bytes:
        from coachwhip.native.compiler.frontend import compile_to_bitcode

        entries = [getattr(importlib.import_module(home), name) for home, name in order.entries]
        # Or else the new code would be kept under the old sources' name, and used if they return.
        if not order.name.endswith(_key_of(order.entries)):
            raise CompileError("the sources changed while Coachwhip was starting: start it again")
        bitcode: bytes = compile_to_bitcode(entries, Variant(order.variant))
        return bitcode

    return checked_contents(order.shipped_path) or cached(f"bitcode/{order.name}", run_numba)
