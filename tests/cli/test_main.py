import os
import subprocess
import sys

import pytest

from bench.processes.host import HANG_SECONDS, engine_command
from coachwhip.cli.main import uci_lines


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        ([], []),
        (["go", "depth", "5"], ["go depth 5"]),
        (["uci", "isready", "quit"], ["uci", "isready", "quit"]),
        (
            ["position", "startpos", "d", "go", "perft", "2"],
            ["position startpos", "d", "go perft 2"],
        ),
        (["genfens 8 seed 1 book None", "quit"], ["genfens 8 seed 1 book None", "quit"]),
    ],
)
def test_lines_of_uci_may_be_quoted_or_not(arguments, lines):
    assert uci_lines(arguments) == lines


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("closed", [">&-", "<&- >&-"])
@pytest.mark.parametrize("arguments", ["perft 1", "book show", "uci"])
def test_a_closed_output_is_met_quietly(arguments, closed):
    command = ["sh", "-c", f'"$@" {closed}', "sh", *engine_command(), *arguments.split()]
    done = subprocess.run(command, input=b"", capture_output=True, timeout=HANG_SECONDS)
    assert (done.returncode, done.stderr) == (0, b"")


CTRL_C_AT_AN_IMPORT = """
import signal, sys
from coachwhip.cli.main import main
assert "typing" not in sys.modules, "slow imports must wait until main has begun"
left = iter(range(int(sys.argv.pop(1)), -1, -1))
def interrupt(event, _):
    if event == "import" and next(left, None) == 0:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
main()
"""


@pytest.mark.parametrize("imports", [0, 10, 25])
@pytest.mark.parametrize("arguments", [[], ["analyse", "startpos"]])
def test_ctrl_c_during_start_up_is_quiet(arguments, imports):
    command = [sys.executable, "-c", CTRL_C_AT_AN_IMPORT, str(imports), *arguments]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=HANG_SECONDS)
    assert (done.returncode, done.stderr) == (130, "")


# Linux's PR_SET_MDWE, which is what systemd's MemoryDenyWriteExecute sets.
WITHOUT_EXECUTABLE_MEMORY = """
import ctypes, sys
from coachwhip.cli.main import main
sys.exit(77) if ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) else main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this setting")
@pytest.mark.parametrize("arguments", [["perft", "1"], ["go depth 1", "quit"]])
def test_memory_that_may_not_run_gets_a_line_and_no_crash(arguments):
    command = [sys.executable, "-c", WITHOUT_EXECUTABLE_MEMORY, *arguments]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=HANG_SECONDS)
    if done.returncode == 77:
        pytest.skip("this Linux is older than 6.3")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "MemoryDenyWriteExecute" in done.stderr and "Coachwhip's executable" in done.stderr
