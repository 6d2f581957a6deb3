"""The names of compressed files."""

from pathlib import Path

COMPRESSED_SUFFIXES = (".bz2", ".gz", ".xz", ".zip", ".zst")


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path
