"""Games whose mistakes any engine sees, and a server that has reviewed them."""

import shutil
from contextlib import contextmanager

from bench.processes.gui import started_gui
from tests.support import SCHOLAR

# B lets the knight go, where Nc7+ wins the queen.
FORK_FEN = "q3k3/7p/8/3N4/8/8/4PPPP/6K1 w - - 0 1"
MISSED_FORK = f'[White "B"]\n[Black "C"]\n[Result "0-1"]\n[FEN "{FORK_FEN}"]\n\n1. h3 Qxd5 0-1\n'
GAMES_OF_B = f"{SCHOLAR}\n{MISSED_FORK}"
PROMOTION_FEN = "8/8/8/8/P4k2/7p/1p5P/7K b - - 0 1"  # b1=Q and b1=R are mate.
NEW_GAME = {"colour": "white", "elo": 2800, "clock": "", "tutor": False, "name": ""}
NEW_GAME |= {"fen": "", "chess960": False}


@contextmanager
def served(folder, *arguments):
    """Fails if the server has printed a traceback."""
    with started_gui(folder, "--nodes", 1500, *arguments) as server:
        yield server
        assert "Traceback" not in server.errors, server.errors


def review_all(tab):
    tab.call("review_all")
    tab.event("review", lambda progress: progress.get("finished") and not progress["waiting"])


def copy_of_reviewed_games(tmp_path_factory, folder):
    """They are reviewed once in a run of the tests."""
    original = tmp_path_factory.getbasetemp() / "reviewed"
    if not original.exists():
        draft = tmp_path_factory.mktemp("reviewing")
        with served(draft) as server, server.tab() as tab:
            server.upload(GAMES_OF_B.encode())
            review_all(tab)
        draft.rename(original)
    shutil.copytree(original / "data", folder / "data")
    return folder
