"""Finds shipped data in a checkout, a wheel or the executable, and other people's programs."""

import sys
from pathlib import Path

PACKAGE_FOLDER = Path(__file__).parent
IS_EXECUTABLE: bool = getattr(sys, "frozen", False)
"""Whether this is the PyInstaller build, which has no sources and no compiler."""


def shipped_folder(name: str) -> Path:
    """`book` or `tablebases`: inside the package once built, at the top of a checkout."""
    built = PACKAGE_FOLDER / "data" / name
    return built if built.is_dir() else PACKAGE_FOLDER.parents[1] / name


def find_program(name: str) -> str | None:
    """Debian keeps chess programs in /usr/games, which is not on every PATH."""
    import shutil  # Here, because the engine's start does without it.

    found = shutil.which(name) or shutil.which(name, path="/usr/games")
    return found and str(Path(found).absolute())
