import json
import shlex
import signal
import subprocess
import sys
import threading

import pytest

from coachwhip.cli.commands import INTERRUPTED, run_command
from coachwhip.study.endings.grades import Exam
from coachwhip.study.endings.players import PerfectDefence
from coachwhip.study.trees.comparison import Comparison
from tests.study.support import text_of

BAD_DEFENDER = """
import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == "quit" or (word == "go" and sys.argv[1] == "exit"):
        break
    reply = {"uci": "uciok", "isready": "readyok", "go": "bestmove " + sys.argv[1]}
    print(reply.get(word, ""), flush=True)
"""


def status_of(arguments):
    try:
        return run_command(["study", *arguments])
    except SystemExit as stopped:
        return stopped.code


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("knight a1 i9", "'i9' is not a square"),
        ("pruning --fen nonsense", "8 ranks"),
        ("pruning --depth 0", "from 1 to 100"),
        ("pruning --depth 9", "e+12 nodes"),
        ("pruning --depth 100", "try depth 6"),
        ("pruning --svg no/such/folder/tree.svg", "there is no folder"),
        ("krk --fen startpos", "king and rook against a bare black king"),
        ("kqk --fen 8/8/8/4k3/8/8/8/R3K3", "king and queen"),
        ("krk --fen r3k3/8/8/8/8/8/8/4K3", "swapped, it is 4k3/8/8/8/8/8/8/R3K3 b"),
        ("krk --fen R3k3/8/8/8/8/8/8/4K3", "in check"),
        ("krk --depth 21", "from 1 to 20"),
        ("krk --engine no-such-engine", "cannot start"),
        ("krk --option Hash=1", "--engine"),
        ("grade kpk", "invalid choice"),
        ("grade krk --all --sample 5", "not allowed"),
    ],
)
def test_bad_input_gets_one_line(capsys, command, cause):
    text_of(capsys, "pruning", "--depth", "1")  # Any notice of compiling comes here.
    assert status_of(command.split()) != 0
    out, error = capsys.readouterr()
    assert not out and cause in error and error.count("\n") == 1


@pytest.mark.parametrize("topic", ["pruning", "knight", "krk", "kqk", "grade"])
def test_help_has_an_example(capsys, topic):
    assert status_of([topic, "--help"]) == 0
    assert f"example:\n  coachwhip study {topic}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "command", ["pruning", "knight a1 b2", "krk", "kqk --depth 2", "grade krk --depth 1"]
)
def test_piped_output_is_plain(capsys, command):
    text = text_of(capsys, *command.split())
    assert text.isascii() and "\x1b" not in text and " \n" not in text


@pytest.mark.parametrize("answer", ["exit", "a1a1", "e5e1", "0000", "(none)"])
def test_a_defender_that_fails_leaves_the_game_so_far(capsys, tmp_path, answer):
    (tmp_path / "defender.py").write_text(BAD_DEFENDER)
    engine = shlex.join([sys.executable, str(tmp_path / "defender.py"), answer])
    assert status_of(["krk", "--engine", engine, "--json"]) == 1
    out, error = capsys.readouterr()
    assert (json.loads(out)["result"], len(json.loads(out)["moves"])) == ("*", 1)
    assert error.count("\n") == 1


@pytest.mark.parametrize(
    ("command", "owner", "method", "key", "kept"),
    [
        ("pruning", Comparison, "_by_deepening", "searches", 3),
        ("krk", PerfectDefence, "__call__", "moves", 1),
        ("grade krk", Exam, "grade_monte_carlo", "minimax", 1),
    ],
)
def test_ctrl_c_keeps_the_work_done(capsys, monkeypatch, command, owner, method, key, kept):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(owner, method, interrupt)
    assert status_of([*command.split(), "--json"]) == INTERRUPTED
    assert len(json.loads(capsys.readouterr().out)[key]) == kept


def test_ctrl_c_stops_a_compiled_search(capsys, monkeypatch):
    searches, by_minimax = [], Comparison._by_minimax

    def interrupted(comparison, search, line):
        searches.append(search)
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        return by_minimax(comparison, search, line)

    monkeypatch.setattr(Comparison, "_by_minimax", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job has none.
    try:
        assert status_of(["pruning", "--depth", "6"]) == INTERRUPTED
    finally:
        signal.signal(signal.SIGINT, before)
    assert searches[0].nodes < 124_132_537  # The whole tree.


def test_the_commands_need_no_numpy(capsys):
    text_of(capsys, "pruning", "--depth", "1")
    script = (
        "import sys; from coachwhip.cli.commands import run_command;"
        "sys.exit(run_command(['study', 'kqk', '--depth', '2']) or 'numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
