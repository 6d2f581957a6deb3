"""Coachwhip, a UCI chess engine in Python. docs/python.md describes what is exported here."""

# `typing` is slow to import, and until `main` runs, Ctrl-C would print a traceback.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coachwhip.driver.control import Control
    from coachwhip.driver.limits import Limits
    from coachwhip.driver.reports import Line, Progress, Result, Score
    from coachwhip.engine import Engine
    from coachwhip.errors import CoachwhipError, PositionError
    from coachwhip.version import __version__

__all__ = [
    "CoachwhipError",
    "Control",
    "Engine",
    "Limits",
    "Line",
    "PositionError",
    "Progress",
    "Result",
    "Score",
    "__version__",
]

# Imported on first use, so that a host gets its `uciok` before the engine is loaded.
_HOMES = {
    **dict.fromkeys(["CoachwhipError", "PositionError"], "errors"),
    "__version__": "version",
    "Control": "driver.control",
    "Engine": "engine",
    "Limits": "driver.limits",
    **dict.fromkeys(["Line", "Progress", "Result", "Score"], "driver.reports"),
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'coachwhip' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module(f"coachwhip.{_HOMES[name]}"), name)
