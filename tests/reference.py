"""Other people's test data, read in place, and the programs that tests compare against."""

import os
from pathlib import Path

import pytest

from bench.reference import DATA
from coachwhip.resources import find_program

TEACHER = Path(
    os.environ.get("COACHWHIP_TEST_TEACHER") or Path(__file__).parents[1] / "build" / "teacher"
)


def missing(kind, reason):
    """Skips the test, or fails it if COACHWHIP_REQUIRE names the kind of thing missing."""
    if kind in os.environ.get("COACHWHIP_REQUIRE", "").split():
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def reference_path(name):
    path = DATA / name
    if not path.exists():
        missing("data", f"no {path}: docs/developing.md says where reference data comes from")
    return path


def peer_program(name):
    found = find_program(name)
    if not found:
        missing("peers", f"{name} is not installed: on Debian, `apt install {name}`")
    return found


def gnu_chess_book():
    path = Path("/usr/share/games/gnuchess/book.bin")
    if not path.exists():
        missing("peers", "GNU Chess's book is absent: on Debian, `apt install gnuchess-book`")
    return path


def teacher_path(name):
    path = TEACHER / name
    if not path.exists():
        missing("teacher", f"no {path}: docs/developing.md says where Stockfish 19 comes from")
    return path
