"""The terms of the other software in the executable, and the source that some of them ask for."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

# Anywhere in a package, since a C library inside one has terms of its own.
TERMS = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)(?!.*\.pyc?$)", re.IGNORECASE)
PREFACE = """\
The executable includes this software. The files named under each are in this
folder. Python credits the code that it includes from others at
https://docs.python.org/3/license.html
"""


@dataclass(frozen=True)
class Component:
    name: str
    files: dict[str, Path]
    """By their names in the folder of licences."""
    source: metadata.Distribution | None = None
    """A package under the GPL, which must come with its source."""


def python_itself() -> Component:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    files = {f"python-{path.stem}.txt": path for at in folders for path in at.glob("LICENSE*")}
    return Component(f"Python {platform.python_version()}", files)


def python_packages(modules: set[str]) -> Iterator[Component]:
    packages = {module.partition(".")[0] for module in modules} - {"coachwhip"}
    owners = metadata.packages_distributions()
    for name in {"pyinstaller"}.union(*(owners.get(package, []) for package in packages)):
        package, files = metadata.distribution(name), {}
        for file in package.files or []:
            if TERMS.match(file.name):
                inner = [part for part in file.parts[1:-1] if part != "licenses"]
                kept_as = "-".join([name.lower(), *inner, file.name.removesuffix(".txt")])
                files[f"{kept_as}.txt"] = Path(file.locate())
        # PyInstaller's terms make an exception for the loader that it adds.
        terms = str(package.metadata.get_all("License-Expression") or package.metadata["License"])
        needs_source = name != "pyinstaller" and "GPL" in terms
        yield Component(f"{name} {package.version}", files, package if needs_source else None)


def system_library(library: Path) -> Component:
    """Such as zlib. Only Debian's tools can name its terms."""
    files = {}
    if shutil.which("dpkg-query"):
        query = ["dpkg-query", "--search", f"*/{library.name}"]
        owners = subprocess.run(query, capture_output=True, text=True).stdout
        for package in re.findall(r"^([^:\s]+):", owners, re.MULTILINE):
            if (path := Path("/usr/share/doc", package, "copyright")).is_file():
                files[f"{package}-copyright.txt"] = path
                files |= licences_cited_in(path)
    return Component(library.name, files)


def licences_cited_in(notice: Path) -> dict[str, Path]:
    """Debian's notices give the path of a common licence, such as OpenSSL's, and not its text."""
    cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(encoding="utf-8"))
    return {f"{path.name}.txt": path for path in map(Path, cited) if path.is_file()}


def comes_with_python(library: Path) -> bool:
    """Or with a package. On Windows, Python's licence has the terms of the libraries beside it."""
    return (
        library.name.startswith("libpython")
        or library.is_relative_to(sysconfig.get_path("platlib"))
        or library.parent in (Path(sys.base_prefix), Path(sys.base_prefix, "DLLs"))
    )


def write_source(package: metadata.Distribution, folder: Path) -> str:
    name = f"{package.name}-{package.version}-source.zip"
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as kept:
        for file in package.files or []:
            if file.suffix != ".pyc" and ".." not in file.parts:
                kept.write(file.locate(), file)
    return name


def write_licences(modules: set[str], libraries: list[Path], folder: Path) -> None:
    """With an index. `libraries` are the shared libraries that are not modules of Python."""
    others = [system_library(path) for path in libraries if not comes_with_python(path)]
    components = [python_itself(), *python_packages(modules), *others]
    folder.mkdir(parents=True)
    index = [PREFACE]
    for component in sorted(components, key=lambda component: component.name.lower()):
        names = [
            Path(shutil.copyfile(path, folder / n)).name for n, path in component.files.items()
        ]
        if not names:
            print(f"No licence was found for {component.name}: add it before you share this build")
        if component.source:
            names.append(write_source(component.source, folder))
        index += [component.name, *(f"    {name}" for name in names or ["(none was found)"])]
    (folder / "README.txt").write_text("\n".join(index) + "\n", encoding="utf-8")
