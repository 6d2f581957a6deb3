import json

import pytest

from coachwhip.cli.commands import run_command
from tests.reference import reference_path


@pytest.mark.parametrize(
    ("fen", "result", "best", "distance"),
    [
        ("8/8/8/8/8/k7/8/KQ5r w", "win", "Qxh1", 1),
        ("k7/8/1K6/8/8/8/r7/7R b", "draw", "Rb2+", None),
    ],
)
def test_probe_uses_the_syzygy_files_in_its_folder(capsys, fen, result, best, distance):
    command = ["tablebase", "probe", fen, "--folder", str(reference_path("syzygy")), "--json"]
    assert run_command(command) == 0
    report = json.loads(capsys.readouterr().out)
    first = report["moves"][0]
    assert (report["result"], report["dtz"]) == (result, distance)
    assert (first["result"], first["dtz"]) == (result, distance)
    assert best in [move["san"] for move in report["moves"] if move["result"] == result]
