"""Positions and probes that the tests of the real process share."""

import os
import sys
import time
from pathlib import Path

import chess
import pytest

from bench.processes.host import HANG_SECONDS
from coachwhip.client import position_command

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
ONLY_MOVE = "rnbqkbnr/ppppp1pp/8/5p1Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2"
CASTLES = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1"
TEN_DAYS = 10 * 24 * 3600 * 1000
# No search that goes on for long stays under this depth, and none that ends at once passes it.
SHALLOW = 8
# Far longer than the second that is promised, and far shorter than the work that is cut off.
EXIT_SECONDS = 5

needs_compiler = pytest.mark.skipif(
    bool(os.environ.get("COACHWHIP_EXECUTABLE")), reason="the executable never compiles"
)
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes in /proc")


def board_after(fen=chess.STARTING_FEN, moves="", chess960=False):
    board = chess.Board(fen, chess960=chess960)
    for move in moves.split():
        board.push_uci(move)
    return board


def search(host, board, limits="depth 3"):
    """The answer, with every line of it checked by python-chess."""
    return host.answer(position_command(board), f"go {limits}").check(board)


def shown_fen(host, *lines):
    (fen,) = [line[5:] for line in host.ask(*lines, "d") if line.startswith("Fen: ")]
    return fen


def wait_for(condition, seconds=HANG_SECONDS):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return outcome


def _proc_text(path):
    try:
        return Path("/proc", path).read_text()
    except OSError:
        return ""


def _stat_fields(pid):
    return _proc_text(f"{pid}/stat").rpartition(")")[2].split()


def cpu_ticks(pid):
    return sum(map(int, _stat_fields(pid)[11:13]))


def is_running(pid):
    return _stat_fields(pid)[:1] not in ([], ["Z"])


def children_of(*parents):
    pids = (int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit())
    return [child for child in pids if int((_stat_fields(child) or [0, 0])[1]) in parents]


def megabytes(pid, field):
    """A field of the process's status, such as VmRSS."""
    return int(_proc_text(f"{pid}/status").partition(f"{field}:")[2].split()[0]) / 1024


def wait_until_idle(pid):
    def is_idle():
        before = cpu_ticks(pid)
        time.sleep(0.2)
        return cpu_ticks(pid) == before

    wait_for(is_idle, 20)
