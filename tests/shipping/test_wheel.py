import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from coachwhip.build_name import build_name
from shipping.places import ROOT


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*")}


def test_the_wheel_compiles_without_numba_and_has_its_data(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    installed = tmp_path / "mes échecs"
    zipfile.ZipFile(wheel).extractall(installed)
    for name in ("gui/web", "review/web"):
        assert files_in(installed / "coachwhip" / name) == files_in(
            ROOT / "engine/coachwhip" / name
        )
    (installed / "numba.py").write_text("raise ImportError('numba must not be needed')")
    places = {"PYTHONPATH": str(installed), "COACHWHIP_CACHE": str(tmp_path / "cache")}

    def run(*arguments):
        command = [sys.executable, "-m", "coachwhip", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | places, text=True)

    assert run("--version").startswith(f"Coachwhip {build_name()} (")
    report = json.loads(run("compile", "--json"))
    assert report["seconds"]["engine"] > 0 and Path(report["cache"]) == tmp_path / "cache"
    assert "engine: already compiled" in run("compile")
    page = "import coachwhip.gui.server as s; print(ascii(s.live_page()))"
    served = subprocess.check_output([sys.executable, "-c", page], env=os.environ | places)
    assert b"Play Coachwhip" in served
    from_book = run("setoption name OwnBook value true", "debug on", "go depth 1", "quit")
    assert "book" in from_book and "cannot" not in from_book
    # Mate is too far off for this search to see without the tables.
    assert " mate " in run("position fen 8/8/8/4k3/8/8/8/KR6 w - - 0 1", "go depth 1", "quit")
