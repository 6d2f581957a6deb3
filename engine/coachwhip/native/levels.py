"""The levels of x86-64 that code may be compiled for."""

import os
from collections.abc import Set

from coachwhip.errors import SettingError

# The levels of the x86-64 ABI, slowest first, each with what it adds, as LLVM names it.
LEVELS = {
    "x86-64-v2": {"cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3"},
    "x86-64-v3": {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"},
    "x86-64-v4": {"avx512bw", "avx512cd", "avx512dq", "avx512f", "avx512vl"},
}


def supported_levels(features: Set[str]) -> list[str]:
    supported = []
    for level, added in LEVELS.items():
        if not added <= features:
            break
        supported.append(level)
    return supported


def requested_level(features: Set[str]) -> str | None:
    """COACHWHIP_CPU, if it is set. Code that this CPU cannot run would end the process."""
    level = os.environ.get("COACHWHIP_CPU")
    supported = supported_levels(features)
    if level and level not in supported:
        remedy = f"use one of {', '.join(supported)}" if supported else "unset it"
        raise SettingError(f"COACHWHIP_CPU is {level!r}, which this CPU cannot run: {remedy}")
    return level or None
