import json
import random
import shlex
import subprocess
import sys

import pytest

from bench.matches.factors import Factor, draw_levels, read_factors
from bench.matches.regression import Outcome, effects_in
from bench.matches.results import score_of
from coachwhip.client import OfferedOption
from coachwhip.errors import SettingError
from tests.bench.test_games import PUPPET

OFFERED = {
    name.lower(): OfferedOption(name, kind, details)
    for name, kind, details in [
        ("RAZOR_BASE", "spin", " default 200 min 100 max 260"),
        ("RAZOR_STEP", "spin", " default 10 min 0 max 50"),
        ("Ponder", "check", " default false"),
    ]
}


def simulated(truth, pairs, seed):
    """Each game's opening favours White by a random amount, and many are drawn."""
    factors = [Factor("", [""] * len(elos), []) for elos in truth]
    chooser, outcomes = random.Random(seed), []
    for pair in range(pairs):
        sides = draw_levels(factors, seed, pair)
        first, second = (sum(map(list.__getitem__, truth, levels)) for levels in sides)
        bias, points = chooser.gauss(0, 40), 0
        for colour in (1, -1):
            expected = score_of(first - second + colour * bias)
            draws, luck = min(expected, 1 - expected), chooser.random()
            points += 0.5 if luck < draws else luck < expected + draws / 2
        outcomes.append(Outcome(*sides, points / 2))
    return effects_in(factors, outcomes)


def test_twenty_known_effects_are_recovered_from_one_match():
    truth = [[0, -60], [0, 25], [0, 15, -30], *[[0, 0]] * 16]
    effects = simulated(truth, 3600, seed=1)
    for effect, elo in zip(effects, [elo for elos in truth for elo in elos[1:]], strict=True):
        assert abs(effect.elo - elo) < 1.6 * effect.margin < 14


def test_the_margins_hold_the_truth_nineteen_times_in_twenty():
    truth = [[0, elo] for elo in range(-25, 25, 5)]
    held = [
        abs(effect.elo - elos[1]) < effect.margin
        for seed in range(60)
        for effect, elos in zip(simulated(truth, 200, seed), truth, strict=True)
    ]
    assert 0.92 < sum(held) / len(held) < 0.98


def test_a_group_is_scaled_within_its_ranges():
    group, switch = read_factors(["razor_*=x0.8,x1.5", "Ponder=True"], OFFERED)
    assert [list(level.values()) for level in group.settings] == [["160", "8"], ["260", "15"]]
    assert switch.settings == [{"Ponder": "false"}, {"Ponder": "true"}]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ("RAZOR_BASE", "is not OPTIONS"),
        ("RAZOR_BASE+TEMPO=x2", "no option 'TEMPO'"),
        ("RAZOR_BASE=99", "from 100 to 260"),
        ("RAZOR_STEP=x1.01", "are the same"),
        ("RAZOR_*=x2 RAZOR_STEP=1", "in two factors"),
    ],
)
def test_a_factor_that_cannot_be_measured_is_refused(texts, cause):
    with pytest.raises(SettingError, match=cause):
        read_factors(texts.split(), OFFERED)


def test_a_run_finds_a_harmful_level_and_goes_on_where_it_was_killed(tmp_path):
    (openings := tmp_path / "openings.epd").write_text("7k/8/8/8/8/p7/P7/K7 w - -\n")
    journal = tmp_path / "journal"

    def tune(games):
        command = [sys.executable, "-m", "bench.tune", "Vice=illegal", f"--games={games}"]
        command += ["--engine", shlex.join(PUPPET), "--openings", openings, "--journal", journal]
        return subprocess.run(command, capture_output=True, text=True)

    tune(4)
    journal.write_bytes(journal.read_bytes()[:-5])
    done = tune(6)
    heading, whole, _cut, *added = journal.read_text().splitlines()
    assert [json.loads(line)["pair"] for line in [whole, *added]] == [0, 1, 2]
    assert json.loads(heading)["version"] == 1 and done.returncode == 1
    assert "6 games, 6 faults" in done.stdout
    assert float(done.stdout.splitlines()[-1].split()[0]) < -200
