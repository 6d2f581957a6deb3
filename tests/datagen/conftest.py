import pytest

from coachwhip.datagen import shard_sets
from coachwhip.datagen.shard_maker import Labeller, Recipe
from tests.datagen import nnue
from tests.reference import peer_program


def label(folder, positions, *, lines=4, seed=1, jobs=1, warn=pytest.fail):
    recipe = Recipe([peer_program("stockfish")], "depth 1", lines, seed, games_per_shard=20)
    with Labeller(folder, recipe, jobs, warn) as labeller:
        labeller.fill(positions, lambda _: None)
    return sorted(folder.glob("*.cwd"))


@pytest.fixture(scope="session")
def shard_paths(tmp_path_factory):
    return label(tmp_path_factory.mktemp("shards"), 10_000)


@pytest.fixture(scope="session")
def samples(shard_paths):
    return shard_sets.quiet_samples(shard_sets.find_shards(shard_paths, pytest.fail), pytest.fail)


@pytest.fixture(scope="session")
def small_teacher(tmp_path_factory):
    return nnue.write_file(tmp_path_factory.mktemp("teacher") / "small.nnue", nnue.made_up_arrays())
