import os
import random
import subprocess
import sys

import pytest

from bench.matches.regression import effects_in
from bench.matches.results import score_of
from bench.matches.spsa_steps import Spsa, reach_of
from bench.spsa import tunables_named
from coachwhip.errors import SettingError
from coachwhip.native.kernel import Tunable
from shipping.places import ROOT

SPAR_WITHOUT_EVALUATION = """
import chess
from bench.matches.clocks import MatchControl
from bench.matches.self_play import spar

sound, blind = ({"FIFTY_MOVE_HORIZON": plies} for plies in (200, 1))
for sides in (sound, blind), (blind, sound), (sound, sound):
    print(spar(chess.Board(), MatchControl.parse("nodes=500"), *sides))
"""


def tuned(tunables, elo_of, pairs):
    spsa, chooser = Spsa(tunables, seed=1), random.Random(1)
    for pair in range(pairs):
        first, second = map(elo_of, spsa.sides(pair))
        expected = score_of(first - second)
        spsa.learn(
            sum(0.5 if chooser.random() < 0.3 else chooser.random() < expected for _ in "wb")
        )
    return spsa


def test_margins_move_to_their_best_and_a_switch_is_measured():
    best = {"LOW": 60, "HIGH": 150, "RIGHT": 100}
    tunables = {name: Tunable(100, 0, 200, 10) for name in best} | {"SWITCH": Tunable(0, 0, 1, 1)}

    def elo_of(values):
        misses = [(values[name] - best[name]) / reach_of(tunables[name]) for name in best]
        return 40 * values["SWITCH"] - 6 * sum(miss**2 for miss in misses)

    spsa = tuned(tunables, elo_of, 6000)
    assert {name: spsa.centres[name] for name in best} == pytest.approx(best, abs=15)
    switch = effects_in(spsa.factors, spsa.outcomes)[-1]
    assert switch.elo == pytest.approx(0.7 * 40, abs=switch.margin)  # The rest are drawn anyway.


def test_no_side_plays_a_value_outside_its_range():
    seen = set()

    def elo_of(values):
        seen.add(values["DEPTH"])
        return 200 * values["DEPTH"]

    assert tuned({"DEPTH": Tunable(3, 2, 6, 1)}, elo_of, 1000).centres["DEPTH"] > 5.5
    assert seen == {2, 3, 4, 5, 6}


def test_a_pattern_that_names_nothing_is_refused():
    with pytest.raises(SettingError, match="no tunable 'RAZOR_\\*'"):
        tunables_named(["tempo", "RAZOR_*"])


def test_each_side_of_a_game_plays_with_its_own_values():
    command = [sys.executable, "-c", SPAR_WITHOUT_EVALUATION]
    environment = os.environ | {"COACHWHIP_VARIANT": "tune"}
    points = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    assert points.split() == ["2.0", "0.0", "1.0"]


def test_a_run_goes_on_where_it_was_killed(tmp_path):
    (openings := tmp_path / "openings.epd").write_text("7k/5p2/8/8/8/8/P4P2/K7 w - -\n")
    journal = tmp_path / "journal"

    def run(games):
        command = [sys.executable, "-m", "bench.spsa", "tempo", f"--games={games}"]
        command += ["--tc=0.05+0.001", "--openings", openings, "--journal", journal]
        return subprocess.check_output(command, text=True).splitlines()

    run(4)
    kept = journal.read_text().splitlines()[:2]
    journal.write_bytes(journal.read_bytes()[:-2])
    assert run(6)[-2] == "6 games"
    assert journal.read_text().splitlines()[:2] == kept
    assert run(0)[-1].startswith("TEMPO: from ")
