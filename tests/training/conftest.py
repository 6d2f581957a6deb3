import pytest

from coachwhip.training.labelling import Labeller, Recipe
from tests.reference import peer_program


def label(folder, positions, *, lines=4, seed=1, jobs=1, warn=pytest.fail):
    recipe = Recipe([peer_program("stockfish")], "depth 1", lines, seed, games_per_shard=20)
    Labeller(folder, recipe, lambda _: None, warn).run(positions, jobs)
    return sorted(folder.glob("*.cwd"))


@pytest.fixture(scope="session")
def shard_paths(tmp_path_factory):
    return label(tmp_path_factory.mktemp("shards"), 10_000)
