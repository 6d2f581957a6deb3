import runpy
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import refit
from coachwhip.driver.wdl import WdlModel
from coachwhip.evaluation.network_file import read_weights
from coachwhip.search.leads import as_centipawns
from tests.evaluation.made_up import SHAPES, write_network

ENDS = st.tuples(st.floats(60, 250), st.floats(60, 250))


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    return read_weights(write_network(tmp_path_factory.mktemp("n") / "n.cwn", SHAPES["two layers"]))


@given(ENDS, ENDS, st.integers(-600, 600), st.integers(2, 32))
def test_a_new_scale_shows_an_even_chance_as_100_and_keeps_every_chance(
    weights, even_chance, spread, value, pieces
):
    old = WdlModel(even_chance, spread)
    new_weights, new = refit.rescaled(weights, old)
    before, after = (as_centipawns(value, each.even_chance) for each in (weights, new_weights))
    assert new.win(100, refit.USUAL_PIECES) == pytest.approx(0.5, abs=0.01)
    assert new.win(after, pieces) == pytest.approx(old.win(before, pieces), abs=0.02)


def test_the_network_and_its_model_are_written_where_the_engine_reads_them(
    weights, tmp_path, monkeypatch
):
    monkeypatch.setattr(refit, "BUILT_IN", tmp_path / "default.cwn")
    monkeypatch.setattr(refit, "WDL_SOURCE", shutil.copy(refit.WDL_SOURCE, tmp_path / "wdl.py"))
    new_weights, model = refit.rescaled(weights, WdlModel((180, 120), (30, 50)))
    refit.install(new_weights, model)
    assert read_weights(refit.BUILT_IN) == new_weights != weights
    assert vars(runpy.run_path(str(refit.WDL_SOURCE))["WDL_MODEL"]) == vars(model)
