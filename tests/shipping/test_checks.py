"""The checks themselves, and the settings that other people's tools read."""

import json
import re
import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from shipping.places import ROOT, SCRIPTS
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


def test_openbench_admits_just_the_pythons_that_the_package_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    versions = SpecifierSet(project["requires-python"]).filter(f"3.{minor}" for minor in range(40))
    compilers = json.loads((SCRIPTS / "openbench.json").read_text())["build"]["compilers"]
    assert set(compilers) == {f"python{version}" for version in versions}


def test_no_workflow_uses_an_action_that_runs_on_node_20():
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6}
    first_on_node_24 |= {"download-artifact": 7}
    text = "".join(path.read_text() for path in (ROOT / ".github" / "workflows").iterdir())
    used = re.findall(r"uses: (?:actions/)?(\S+)@v(\d+)", text)
    assert len(used) == text.count("uses:") > 0
    assert all(int(version) >= first_on_node_24[name] for name, version in used)
