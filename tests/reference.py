"""Other people's test data, read in place, and the programs that tests compare against."""

import os
import shutil
from pathlib import Path

import pytest

DATA = Path(os.environ.get("COACHWHIP_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")


def reference_path(name):
    path = DATA / name
    if not path.exists():
        pytest.skip(f"no reference data at {path}; set COACHWHIP_TEST_DATA")
    return path


def peer_program(name):
    """Debian keeps chess programs in /usr/games, which is not on every PATH."""
    found = shutil.which(name) or shutil.which(name, path="/usr/games")
    if not found:
        pytest.skip(f"{name} is not installed")
    return found
