import subprocess
import sys

import chess
import pytest

from bench.processes.host import SearchOutput
from coachwhip.client import PeerError
from tests.uci.helpers import MATE_IN_ONE


@pytest.mark.parametrize(("mode", "count"), [("commands", 1500), ("threads", 30)])
def test_a_short_run_finds_no_fault(mode, count):
    command = [sys.executable, "-m", "bench.fuzz", mode, "--count", str(count)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert run.stdout.startswith("No fault") and " searches" in run.stdout


@pytest.mark.parametrize(
    ("clock", "variation", "move", "fault"),
    [
        (0, "cp 5 pv a1b2", "a1b2", "illegal"),
        (0, "cp 5 pv a1a2", "a1a3", "not the PV"),
        (0, "mate 2 pv a1a2", "a1a2", "mate is not shown"),
        (99, "cp 0 pv a1a2 g8h8", "a1a2 ponder g8h8", "after a draw"),
    ],
)
def test_the_checks_catch_a_wrong_answer(clock, variation, move, fault):
    answer = SearchOutput([f"info depth 1 multipv 1 score {variation}", f"bestmove {move}"])
    with pytest.raises(PeerError, match=fault):
        answer.check(chess.Board(MATE_IN_ONE.replace("0 1", f"{clock} 90")))
