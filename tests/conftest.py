import random
from types import SimpleNamespace
from uuid import uuid4

import pytest
from hypothesis import settings

# Seeded, and with no deadline because a first call may compile.
settings.register_profile("coachwhip", derandomize=True, deadline=None, database=None)
settings.load_profile("coachwhip")


@pytest.fixture(autouse=True, scope="session")
def no_users_analysis(tmp_path_factory):
    """For fixtures that several tests share."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COACHWHIP_ANALYSIS", str(tmp_path_factory.mktemp("analysis")))
        yield


@pytest.fixture(autouse=True)
def no_kept_analysis(monkeypatch, tmp_path_factory):
    """Or a review would be spared its searches by an earlier test."""
    folder = tmp_path_factory.getbasetemp() / "analysis" / uuid4().hex
    monkeypatch.setenv("COACHWHIP_ANALYSIS", str(folder))


@pytest.fixture(autouse=True)
def seeded_players(monkeypatch):
    """Levels and books draw their moves, so a test of how often would sometimes fail by chance."""
    seeds = random.Random(0)
    seeded = SimpleNamespace(Random=lambda: random.Random(seeds.random()))
    monkeypatch.setattr("coachwhip.driver.player.random", seeded)
