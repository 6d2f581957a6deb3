import random
from types import SimpleNamespace

import pytest
from hypothesis import settings

# Seeded, and with no deadline because a first call may compile.
settings.register_profile("coachwhip", derandomize=True, deadline=None, database=None)
settings.load_profile("coachwhip")


@pytest.fixture(autouse=True)
def seeded_players(monkeypatch):
    """Levels and books draw their moves, so a test of how often would sometimes fail by chance."""
    seeds = random.Random(0)
    seeded = SimpleNamespace(Random=lambda: random.Random(seeds.random()))
    monkeypatch.setattr("coachwhip.driver.player.random", seeded)
