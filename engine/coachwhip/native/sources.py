"""Fingerprints the source files that a program is compiled from."""

import hashlib
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from coachwhip.resources import PACKAGE_FOLDER

# `from coachwhip.a import b`, where b may be a module too. Imports inside functions do not count:
# a kernel can use only its module's globals. A search for `^` would take five times as long.
_IMPORT = re.compile(r"\nfrom coachwhip((?:\.\w+)*) import (\([^)]*|.*)")


@cache  # Most modules are imported many times, and every start waits for this.
def _module_file(dotted: str) -> Path | None:
    path = PACKAGE_FOLDER / f"{dotted.lstrip('.').replace('.', '/')}.py"
    return path if path.is_file() else None


def _imported_files(source: str) -> Iterable[Path]:
    for dotted, names in _IMPORT.findall(f"\n{source}"):
        if path := _module_file(dotted):
            yield path
        else:
            candidates = (_module_file(f"{dotted}.{name}") for name in re.findall(r"\w+", names))
            yield from filter(None, candidates)


def fingerprint(modules: Iterable[str]) -> str:
    """Covers the modules, all that they import from this package, and the compiler."""
    native = PACKAGE_FOLDER / "native"
    pending = [Path(sys.modules[name].__file__ or "") for name in modules]
    pending += [native / "backend.py", *(native / "compiler").glob("*.py")]
    digests: dict[Path, bytes] = {}
    while pending:
        if (path := pending.pop()) not in digests:
            source = path.read_bytes().replace(b"\r\n", b"\n")
            digests[path] = hashlib.sha256(source).digest()
            pending += _imported_files(source.decode())
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:24]
