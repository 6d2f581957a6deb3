import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coachwhip.cli.commands import run_command
from coachwhip.datagen.shards import open_shard
from coachwhip.driver.wdl import WDL_MODEL, WdlModel
from coachwhip.trainer.wdl_fit import fit_wdl, most_likely


def test_the_fit_recovers_the_model_that_made_the_results():
    truth, random = WdlModel((80, 150), (30, 70)), np.random.default_rng(1)
    scores, pieces = random.integers(-30, 30, 30_000) * 10, random.integers(1, 9, 30_000) * 4
    wins, losses = (np.vectorize(truth.win)(side * scores, pieces) for side in (1, -1))
    luck = random.random(len(scores))
    fitted = most_likely(np.array([scores, pieces, 1 + (luck < wins) - (luck > 1 - losses)]))
    assert fitted.even_chance == pytest.approx(truth.even_chance, abs=6)
    assert fitted.spread == pytest.approx(truth.spread, abs=6)


@given(st.integers(-20_000, 20_000), st.integers(2, 32))
def test_chances_add_up_and_mirror(centipawns, pieces):
    chances = WDL_MODEL.thousandths(centipawns, pieces)
    assert min(chances) >= 0
    assert sum(chances) == 1000
    assert chances[::-1] == WDL_MODEL.thousandths(-centipawns, pieces)


def test_the_model_is_fitted_to_the_engines_own_games(tmp_path, capsys):
    options = ["--depth", "2", "--positions", "1", "--games-per-shard", "6", "--jobs", "1"]
    assert run_command(["train", "data", str(tmp_path), *options]) == 0
    assert open_shard(next(tmp_path.glob("*.cwd"))).origin.teacher.startswith("Coachwhip")
    assert run_command(["train", "wdl", str(tmp_path)]) == 0
    assert "WdlModel(even_chance=" in capsys.readouterr().out


def test_a_match_gives_each_movers_score_men_and_result(tmp_path):
    (tmp_path / "match.PGN").write_text(
        '[Result "1-0"]\n\n1. e4 {book} d5 {-0.57/11 1s} 2. exd5 { +1.20/9 } Qxd5 {-M3/9} 1-0\n\n'
        '[Result "*"]\n\n1. e4 {+0.30/5} *\n\n'
        '[Result "0-1"]\n\n1. e5 {+0.30/5} 0-1\n\n'
        '[Result "1/2-1/2"]\n\n1. e4 {0.00/5} d5 {+9.00/5} 2. exd5 Qxd5 {+0.90/5} 1/2-1/2\n'
    )
    warnings = []
    facts = np.array([(-57, 32, 0), (120, 32, 2), (0, 32, 1), (90, 31, 1)]).T
    assert fit_wdl([tmp_path / "match.PGN"], warnings.append) == (most_likely(facts), 4)
    assert len(warnings) == 1
    assert "game 3 could not be read" in warnings[0]
