"""Finds shipped data in a checkout, a wheel or the executable."""

from pathlib import Path

PACKAGE_FOLDER = Path(__file__).parent


def shipped_folder(name: str) -> Path:
    """`book` or `tablebases`: inside the package once built, at the top of a checkout."""
    built = PACKAGE_FOLDER / "data" / name
    return built if built.is_dir() else PACKAGE_FOLDER.parents[1] / name
