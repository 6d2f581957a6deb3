"""Fingerprints the source files that a program is compiled from."""

import hashlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from coachwhip.resources import PACKAGE_FOLDER

# `from coachwhip.a import b`, where b may be a module too. Imports inside functions do not count:
# a kernel can use only its module's globals.
_IMPORT = re.compile(rb"^from coachwhip((?:\.\w+)*) import (\([^)]*|.*)", re.MULTILINE)


def _imported_files(source: bytes) -> Iterable[Path]:
    for dotted, names in _IMPORT.findall(source):
        path = PACKAGE_FOLDER.joinpath(*dotted.decode().split("."))
        if dotted and path.with_suffix(".py").is_file():
            yield path.with_suffix(".py")
        else:
            candidates = (path / f"{name}.py" for name in re.findall(r"\w+", names.decode()))
            yield from filter(Path.is_file, candidates)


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
            pending += _imported_files(source)
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:24]
