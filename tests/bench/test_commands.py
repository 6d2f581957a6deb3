import json
import subprocess
import sys

import pytest

from bench.matches.results import MatchScore
from shipping.places import ROOT


def tally_of(*endings):
    """We have White in the odd games."""
    tally = MatchScore("us", "them")
    for number, ending in enumerate(endings, start=1):
        players = "us vs them" if number % 2 else "them vs us"
        tally.read(f"Finished game {number} ({players}): {ending}")
    return tally


def test_three_points_in_four_are_191_elo():
    draw = "1/2-1/2 {Draw by 3-fold repetition}"
    tally = tally_of("1-0 {White mates}", "0-1 {Black wins by adjudication}", draw, draw)
    assert "+2 =2 -0, 75.0%, Elo +191" in str(tally) and tally.is_faultless


@pytest.mark.parametrize(
    ("reason", "kind"),
    [
        ("White loses on time", "time losses"),
        ("White loses on time (12ms overrun)", "time losses"),
        ("White disconnects", "crashes"),
        ("White's connection stalls", "stalls"),
        ("White makes an illegal move: e1e8", "illegal moves"),
    ],
)
def test_a_fault_is_put_down_to_whoever_had_that_colour(reason, kind):
    tally = tally_of(*[f"0-1 {{{reason}}}"] * 3)
    assert tally.faults == {"us": {kind: 2}, "them": {kind: 1}} and not tally.is_faultless


def test_a_fault_that_only_drew_is_not_hidden():
    tally = tally_of("1/2-1/2 {Draw by timeout}")
    assert "1 time losses" in str(tally) and not tally.is_faultless


def run_script(name, arguments):
    command = [sys.executable, "-m", f"bench.{name}", *arguments.split(), "--json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT))


def test_speed_measures_both_engines_in_both_tests():
    speeds = run_script("speed", "--peer . --rounds 1 --movetime 20 --perft-depth 3")
    assert list(speeds) == ["perft", "search, Threads=1"]
    assert all(list(each) == ["coachwhip-1", "coachwhip-2"] for each in speeds.values())


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_the_hash_and_at_most_150_mb():
    figures = run_script("startup", "--no-cold --starts 1 --games 1")
    assert 16 < figures["peak_mb"] < 16 + 150
