"""Finds the package's programs, so that no list of them has to be kept."""

import importlib
import re
from collections.abc import Container

from coachwhip.native.program import Program
from coachwhip.resources import PACKAGE_FOLDER

_DEFINITION = re.compile(rb"^\w+(?:: \w+)? = Program\(", re.MULTILINE)


def find_programs(among: Container[str] | None = None) -> list[Program]:
    """Those that any module defines at its top level, or that the modules named do."""
    programs: dict[Program, None] = {}
    for path in sorted(PACKAGE_FOLDER.rglob("*.py")):
        parts = path.relative_to(PACKAGE_FOLDER.parent).with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        if (among is None or module in among) and _DEFINITION.search(path.read_bytes()):
            values = vars(importlib.import_module(module)).values()
            programs |= {value: None for value in values if isinstance(value, Program)}
    return list(programs)
