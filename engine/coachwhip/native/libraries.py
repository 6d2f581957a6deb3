"""The executable's machine code: a shared library for each program and instruction set."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from coachwhip.errors import CompileError, SettingError
from coachwhip.native.cpuid import usable_features
from coachwhip.native.levels import requested_level, supported_levels
from coachwhip.native.variants import Variant
from coachwhip.resources import PACKAGE_FOLDER

LIBRARY_FOLDER = PACKAGE_FOLDER / "data" / "libraries"
SUFFIX = ".dll" if sys.platform == "win32" else ".so"
PROBE = f"cpuid{SUFFIX}"


def library_path(name: str, variant: Variant, level: str) -> Path:
    """Relative to LIBRARY_FOLDER."""
    return Path(variant, f"{name}-{level}{SUFFIX}")


def _open(path: Path) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        cause = "damaged" if path.exists() else "missing"
        raise CompileError(f"{path} is {cause}: unpack the archive again") from error


def probed_features(probe_path: Path) -> set[str]:
    probe = _open(probe_path)
    probe.cpuid.argtypes = [ctypes.c_uint32, ctypes.c_uint32]
    probe.cpuid.restype = probe.read_xcr0.restype = ctypes.c_uint32
    return usable_features(probe.cpuid, probe.read_xcr0)


@cache
def chosen_level() -> str:
    features = probed_features(LIBRARY_FOLDER / PROBE)
    if not (supported := supported_levels(features)):
        raise CompileError("this CPU is older than x86-64-v2: install Coachwhip with pip instead")
    return requested_level(features) or supported[-1]


def symbols_of(path: Path) -> Callable[[str], int]:
    """Returns the look-up of a symbol's address, which is 0 if there is no such symbol."""
    library = _open(path)
    return lambda symbol: ctypes.cast(getattr(library, symbol, 0), ctypes.c_void_p).value or 0


def load_library(name: str, variant: Variant) -> Callable[[str], int]:
    level = chosen_level()
    if not (LIBRARY_FOLDER / variant).is_dir():
        raise SettingError(f"this executable has no {variant} variant: unset COACHWHIP_VARIANT")
    return symbols_of(LIBRARY_FOLDER / library_path(name, variant, level))
