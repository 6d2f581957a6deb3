"""Tells PyInstaller what goes into the executable."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis

from coachwhip.build_name import STAMP
from coachwhip.cli.commands import COMMANDS, NOT_IN_EXECUTABLE
from coachwhip.errors import CompileError
from coachwhip.native.catalogue import find_programs
from coachwhip.native.libraries import LIBRARY_FOLDER
from coachwhip.resources import PACKAGE_FOLDER, shipped_folder
from coachwhip.version import __version__
from shipping.documents import write_documents
from shipping.linker import build_libraries, build_probe
from shipping.places import ROOT, SCRIPTS, WORK
from shipping.stamp import write_stamp

NETWORK = Path("coachwhip", "evaluation", "default.cwn")
# Sources, their caches, and the leaves that only `train` reads.
NOT_SHIPPED = (".py", ".pyc", ".code", ".cwd")
COMPILER = ["coachwhip.native.loader", "llvmlite", "numba"]
# What the standard library and rich can import, but that no command reaches.
UNUSED = ["_hashlib", "IPython", "pydoc", "setuptools", "tkinter"]
UNUSED += ["pandas", "torch", "tqdm"]  # For fitting fsrs's schedule, which is never done.
UNUSED += [
    "jinja2",
    "trio",
    "uvloop",
    "watchfiles",
    "yaml",
]  # The server's optional extras.
UNUSED += [f"websockets.{client}" for client in ("asyncio", "legacy", "sync", "trio")]
UNUSED += ["anyio._backends._trio", "smtplib"]
UNUSED += ["numpy"]  # Only for `Engine.evaluate_many`, which no command calls.
UNUSED += ["PIL", "cffi", "pygments", "markdown_it", "xml.dom", "xmlrpc", "zstandard._cffi"]
UNUSED += ["_decimal", "_elementtree", "pyexpat"]  # Each holds a library with terms of its own.
UNUSED += ["_pytest", "pytest"]  # anyio has a plug-in for it.
# Readline's terms would ask for its source. `play` uses the system's, and can do without.
LEFT_TO_SYSTEM = ("libreadline", "libtinfo")


def shipped_files(network: Path | None) -> dict[Path, Path]:
    """Each file's place in the executable, and its source."""
    folders = {Path("coachwhip"): PACKAGE_FOLDER}
    folders |= {Path("coachwhip", "data", n): shipped_folder(n) for n in ("book", "tablebases")}
    files = {
        place / path.relative_to(folder): path
        for place, folder in folders.items()
        for path in folder.rglob("[!.]*")
        if path.is_file() and path.suffix not in NOT_SHIPPED
    }
    files[Path("coachwhip", STAMP.name)] = write_stamp(ROOT, WORK)
    return files | ({NETWORK: network.resolve()} if network else {})


def compiled_files(modules: set[str], options: argparse.Namespace) -> dict[Path, Path]:
    """The programs of every module that PyInstaller found a way to."""
    folder = WORK / "libraries"
    shutil.rmtree(folder, ignore_errors=True)
    programs = find_programs(among=modules)
    if len({program.name for program in programs}) < len(programs):
        raise CompileError("two programs have the same name")
    build_probe(folder)
    for program in programs:
        build_libraries(program, options.variant, folder)
    place = LIBRARY_FOLDER.relative_to(PACKAGE_FOLDER.parent)
    return {place / path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}


def windows_details() -> dict[str, Any]:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*(int(part) for part in __version__.split(".")[:3] if part.isdigit()), 0, 0, 0)[:4]
    strings = {
        "FileDescription": "Coachwhip chess engine",
        "FileVersion": __version__,
        "LegalCopyright": "GPL-3.0-or-later",
        "OriginalFilename": "coachwhip.exe",
        "ProductName": "Coachwhip",
        "ProductVersion": __version__,
    }
    # 0x0809 is British English and 0x04B0 is Unicode.
    table = info.StringTable("080904B0", [info.StringStruct(*pair) for pair in strings.items()])
    languages = info.VarFileInfo([info.VarStruct("Translation", [0x0809, 0x04B0])])
    version = info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), languages]
    )
    return {"version": version, "icon": str(SCRIPTS / "icon.ico")}


def freeze(options: argparse.Namespace) -> None:
    commands = [f"coachwhip.cli.{name}" for name in COMMANDS if name not in NOT_IN_EXECUTABLE]
    found = Analysis(
        [str(SCRIPTS / "launcher.py")],
        pathex=[str(PACKAGE_FOLDER.parent)],
        hiddenimports=commands,
        excludes=COMPILER + UNUSED,
        runtime_hooks=[str(SCRIPTS / "one_file_hook.py")],
    )
    # PyInstaller's own start-up hooks import slow modules, to patch what we do not use.
    dropped = ("pyi_rth_", *([] if options.one_file else ["one_file_hook"]))
    scripts = [script for script in found.scripts if not script[0].startswith(dropped)]
    modules = {name for name, _, _ in found.pure}
    files = shipped_files(options.network) | compiled_files(modules, options)
    data = [*found.datas, *((str(place), str(path), "DATA") for place, path in files.items())]
    bundled = [binary for binary in found.binaries if not binary[0].startswith(LEFT_TO_SYSTEM)]
    write_documents(modules, bundled)

    # UPX would slow the start, and antivirus programs distrust it.
    settings = {"name": "coachwhip", "upx": False}
    details = windows_details() if sys.platform == "win32" else {}
    code = [PYZ(found.pure), scripts]
    binaries = [without_symbols(*binary) for binary in bundled]
    if options.one_file:
        EXE(*code, binaries, data, **settings, **details)
    else:
        program = EXE(*code, exclude_binaries=True, **settings, **details)
        COLLECT(program, binaries, data, **settings)


def without_symbols(name: str, source: str, kind: str) -> tuple[str, str, str]:
    """A Python built from source is mostly debugging symbols. Stripping breaks some wheels."""
    if sys.platform == "win32" or kind == "SYMLINK" or ".libs" in source:
        return name, source, kind
    copy = WORK / "stripped" / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-debug", "-o", copy, source], check=True)
    return name, str(copy), kind
