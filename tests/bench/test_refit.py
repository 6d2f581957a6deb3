import runpy
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench import refit
from coachwhip.driver.wdl import WdlModel
from coachwhip.errors import CoachwhipError, FileError, SettingError
from coachwhip.evaluation.network_file import read_weights, stored_form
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


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In a made-up checkout, whose games make +1.50 an even chance. Returns the fits made."""
    monkeypatch.setattr(refit, "BUILT_IN", write_network(tmp_path / "in.cwn", SHAPES["plain"]))
    monkeypatch.setattr(refit, "WDL_SOURCE", shutil.copy(refit.WDL_SOURCE, tmp_path / "wdl.py"))
    monkeypatch.setattr(refit, "WORK", tmp_path / "work")
    monkeypatch.setattr(refit, "NEEDED", [])
    monkeypatch.setattr(refit, "play_match", lambda *_: None)
    monkeypatch.setattr(refit, "fit_wdl", lambda *_: (WdlModel((150, 150), (40, 40)), 1))

    def run(*words):
        fits = []
        monkeypatch.setattr(refit, "run_module", lambda *fit: fits.append(list(fit)))
        monkeypatch.setattr("sys.argv", ["refit", *map(str, words)])
        refit.main()
        return fits

    return run


def test_a_fit_is_spared_only_while_its_network_is_the_built_in_one(run, tmp_path):
    one = write_network(tmp_path / "one.cwn", SHAPES["one layer"])
    other = write_network(tmp_path / "other.cwn", SHAPES["three layers"])
    every_fit = list(refit.FITS.values())
    assert [run(one), run(one), run(other), run(one)] == [every_fit, [], every_fit, every_fit]


def test_another_search_plays_and_fits_again(run, tmp_path, monkeypatch):
    network = write_network(tmp_path / "one.cwn", SHAPES["one layer"])
    players = []
    monkeypatch.setattr(refit, "play_match", lambda player, *_: players.append(player))
    for search in ["old", "new", "old"]:
        monkeypatch.setattr(refit, "SEARCH", search)
        assert run(network) == list(refit.FITS.values())
    assert players[0].parent == players[2].parent != players[1].parent


def test_the_scale_follows_from_that_of_the_network_that_played(run, tmp_path):
    first = read_weights(refit.BUILT_IN)
    for _ in range(2):
        run(refit.BUILT_IN)
        assert read_weights(refit.BUILT_IN).even_chance == round(1.5 * first.even_chance)

    (later := tmp_path / "later.cwn").write_bytes(stored_form(replace(first, even_chance=60)))
    run(later, "--matches", "games.pgn")
    assert read_weights(refit.BUILT_IN).even_chance == 90
    with pytest.raises(SettingError, match="give a copy"):
        run(refit.BUILT_IN, "--matches", "games.pgn")


def test_missing_games_of_people_are_named_before_anything_changes(run, tmp_path, monkeypatch):
    monkeypatch.setattr(refit, "NEEDED", [tmp_path / "judged.pgn"])
    before = refit.BUILT_IN.read_bytes()
    with pytest.raises(FileError, match=r"no .*judged\.pgn"):
        run(write_network(tmp_path / "one.cwn", SHAPES["one layer"]))
    assert refit.BUILT_IN.read_bytes() == before


def test_a_failed_match_names_the_files_that_keep_its_forfeit(tmp_path, monkeypatch):
    def fail(*words):
        raise subprocess.CalledProcessError(1, words)

    monkeypatch.setattr(refit, "run_module", fail)
    with pytest.raises(CoachwhipError, match=r"remove .*500\.pgn and .*500\.jsonl"):
        refit.play_match(tmp_path / "network.cwn", 2, 500)


@pytest.mark.usefixtures("run")
def test_the_network_and_its_model_are_written_where_the_engine_reads_them(weights):
    new_weights, model = refit.rescaled(weights, WdlModel((180, 120), (30, 50)))
    refit.install(new_weights, model)
    assert read_weights(refit.BUILT_IN) == new_weights != weights
    assert vars(runpy.run_path(str(refit.WDL_SOURCE))["WDL_MODEL"]) == vars(model)
