"""Other people's test data, read in place, and the programs that tests compare against."""

import os
from pathlib import Path

import pytest

from coachwhip.resources import find_program

DATA = Path(os.environ.get("COACHWHIP_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")


def reference_path(name):
    path = DATA / name
    if not path.exists():
        pytest.skip(f"no reference data at {path}; set COACHWHIP_TEST_DATA")
    return path


def peer_program(name):
    found = find_program(name)
    if not found:
        pytest.skip(f"{name} is not installed")
    return found
