"""The checks themselves, and the settings that other people's tools read."""

import json

import pytest

from shipping.places import SCRIPTS
from tests.reference import peer_program, reference_path


@pytest.mark.parametrize(("find", "kind"), [(peer_program, "peers"), (reference_path, "data")])
def test_what_is_missing_is_skipped_with_a_remedy_unless_it_is_required(monkeypatch, find, kind):
    monkeypatch.setenv("COACHWHIP_REQUIRE", "")
    with pytest.raises(pytest.skip.Exception, match=r"apt install|docs/developing\.md"):
        find("no-such-thing")
    monkeypatch.setenv("COACHWHIP_REQUIRE", kind)
    with pytest.raises(pytest.fail.Exception, match="no-such-thing"):
        find("no-such-thing")


def test_openbench_finds_the_presets_that_it_wants():
    settings = json.loads((SCRIPTS / "openbench.json").read_text())
    assert "STC" in settings["test_presets"]
    for workload in ("test", "tune", "datagen"):
        assert {"win_adj", "draw_adj"} <= settings[f"{workload}_presets"]["default"].keys()
