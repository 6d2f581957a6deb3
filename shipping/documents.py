"""The how-to and the licences that go beside the executable."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import PyInstaller

from coachwhip.version import __version__
from shipping.places import DOCUMENTS, ROOT, SCRIPTS, SYSTEM


def oldest_glibc(binaries: list[Path]) -> str:
    """The newest version that anything bundled asks for. It follows the building Python's."""
    needs = {(2, 17)}
    for binary in binaries:
        versions = re.findall(rb"\0GLIBC_(\d+)\.(\d+)", binary.read_bytes())
        needs |= {(int(major), int(minor)) for major, minor in versions}
    return "{}.{}".format(*max(needs))


def python_licences(modules: set[str]) -> Iterator[tuple[str, Path]]:
    for folder in (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)):
        yield from (("python", path) for path in folder.glob("LICENSE*"))
    packages = {module.partition(".")[0] for module in modules} - {"coachwhip"}
    owners = metadata.packages_distributions()
    for name in {"pyinstaller"}.union(*(owners.get(package, []) for package in packages)):
        for file in metadata.files(name) or []:
            if ".dist-info" in file.parts[0] and re.search("LICEN[CS]E|COPYING", file.name):
                yield "-".join([name.lower(), *file.parts[2:-1]]), Path(file.locate())


def system_licences(binaries: list[Path]) -> Iterator[tuple[str, Path]]:
    """Of the libraries that Python uses, such as zlib, where Debian's tools can name them."""
    libraries = [f"*/{path.name}" for path in binaries if path.parts[1] in ("lib", "usr")]
    if libraries and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "-S", *libraries], capture_output=True, text=True)
        for package in set(re.findall(r"^([^:\s]+):", owners.stdout, re.MULTILINE)):
            if (path := Path("/usr/share/doc", package, "copyright")).is_file():
                yield package, path


def write_documents(modules: set[str], binaries: list[Path]) -> None:
    binaries = [path for path in binaries if path.is_absolute()]  # The rest are links.
    shutil.rmtree(DOCUMENTS, ignore_errors=True)
    (DOCUMENTS / "licences").mkdir(parents=True)
    shutil.copyfile(ROOT / "LICENSE", DOCUMENTS / "LICENSE.txt")
    for owner, path in [*python_licences(modules), *system_licences(binaries)]:
        shutil.copyfile(path, DOCUMENTS / "licences" / f"{owner}-{path.stem}.txt")
    bootloaders = Path(PyInstaller.HOMEPATH, "PyInstaller", "bootloader").glob("*/run")
    glibc = oldest_glibc([*binaries, *bootloaders])
    text = "\n".join((SCRIPTS / f"howto{part}.txt").read_text() for part in ("", f"-{SYSTEM}"))
    (DOCUMENTS / "HOWTO.txt").write_text(text.format(version=__version__, glibc=glibc))
    if sys.platform == "linux":
        print(f"Needs glibc {glibc} or later")
