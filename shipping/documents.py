"""The how-to and the licences that go beside the executable."""

import re
import shutil
import sys
from pathlib import Path

import PyInstaller

from coachwhip.version import __version__
from shipping.licences import write_licences
from shipping.places import DOCUMENTS, ROOT, SCRIPTS, SYSTEM


def oldest_glibc(binaries: list[Path]) -> str:
    """The newest version that anything bundled asks for. It follows the building Python's."""
    needs = {(2, 17)}
    for binary in binaries:
        versions = re.findall(rb"\0GLIBC_(\d+)\.(\d+)", binary.read_bytes())
        needs |= {(int(major), int(minor)) for major, minor in versions}
    return "{}.{}".format(*max(needs))


def write_documents(modules: set[str], binaries: list[tuple[str, str, str]]) -> None:
    """`binaries` are PyInstaller's: a name, a source and a kind."""
    shutil.rmtree(DOCUMENTS, ignore_errors=True)
    libraries = [Path(source) for _, source, kind in binaries if kind == "BINARY"]
    extensions = [Path(source) for _, source, kind in binaries if kind == "EXTENSION"]
    write_licences(modules, libraries, DOCUMENTS / "licences")
    shutil.copyfile(ROOT / "LICENSE", DOCUMENTS / "LICENSE.txt")
    bootloaders = Path(PyInstaller.HOMEPATH, "PyInstaller", "bootloader").glob("*/run")
    glibc = oldest_glibc([*libraries, *extensions, *bootloaders])
    text = "\n".join((SCRIPTS / f"howto{part}.txt").read_text() for part in ("", f"-{SYSTEM}"))
    (DOCUMENTS / "HOWTO.txt").write_text(text.format(version=__version__, glibc=glibc))
    if sys.platform == "linux":
        print(f"Needs glibc {glibc} or later")
