import gzip
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import chess
import chess.pgn
import pytest

from tests.reference import peer_program
from tests.support import (
    BROKEN,
    OPERA,
    SCHOLAR,
    assert_nothing_lost,
    assert_refused,
    coachwhip,
    games_in,
    start_coachwhip,
)

BLACK_MATES = "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1"
GAMES = "\n".join([OPERA, BROKEN, SCHOLAR])
PEAK_MEMORY = """
import re, sys
from coachwhip.cli.commands import run_command
assert run_command(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
has_signals = pytest.mark.skipif(os.name == "nt", reason="Windows cannot signal one process")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    (folder / "games.pgn").write_text(GAMES, encoding="utf-8")
    done = coachwhip("analyse", "games.pgn", "--depth", 5, "--html", "--json", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder, done, (folder / "games.annotated.pgn").read_text(encoding="utf-8")


def test_a_position_gets_its_best_lines_from_whites_side():
    report = json.loads(coachwhip("analyse", BLACK_MATES, "--depth", 5, "--json").stdout)
    best = report["lines"][0]
    assert best["san"].endswith("Ra1#")
    assert (best["score"]["mate"], best["chances"]) == (-1, 0)
    assert len({line["moves"][0] for line in report["lines"]}) == 3


def test_lines_are_printed_as_they_deepen():
    printed = coachwhip(
        "analyse", "startpos", "--moves", "1.e4 c5", "--depth", 4, "--lines", 1
    ).stdout
    assert len(re.findall(r"^depth \d +[+-]\d\.\d\d  2\. \w+", printed, re.MULTILINE)) >= 2
    assert printed.splitlines()[-1].startswith("Best: ")


def test_an_unquoted_fen_of_a_finished_game():
    assert "checkmate" in coachwhip("analyse", "R5k1/5ppp/8/8/8/8/8/4K3", "b", "-", "-").stdout


def test_games_are_annotated_and_python_chess_reads_everything_back(run):
    folder, _, text = run
    opera, _, scholar = games_in(text)
    assert_nothing_lost(games_in(OPERA)[0], opera)
    assert all(node.eval() is not None for node in list(opera.mainline())[:-1])
    blunder = list(scholar.mainline())[5]
    assert blunder.nags == {chess.pgn.NAG_BLUNDER}
    assert blunder.eval().white().mate() == 1
    assert len(blunder.parent.variations) == 2
    assert (folder / "games.pgn").read_text(encoding="utf-8") == GAMES
    assert len(list(folder.glob("[!.]*"))) == 3


def test_pgn_extract_reads_everything_back(run):
    good = run[2].replace(BROKEN, "")
    command = [peer_program("pgn-extract"), "-s", "--quiet"]
    done = subprocess.run(command, input=good, capture_output=True, encoding="utf-8", check=True)
    assert not done.stderr
    assert len(games_in(good)) == 2
    # pgn-extract puts an empty line after a game's first comment, where python-chess would stop.
    rewritten = done.stdout.replace("}\n\n1.", "}\n1.")
    for ours, theirs in zip(games_in(good), games_in(rewritten), strict=True):
        assert_nothing_lost(ours, theirs)


def test_a_broken_game_is_named_and_carried_over(run):
    _, done, text = run
    report = json.loads(done.stdout)
    assert "game 2 is left as it was: '2. Ke3'" in done.stderr
    assert BROKEN in text
    assert (report["annotated"], report["broken"]) == (2, 1)
    assert report["games"][2]["slips"][-1]["move"] == "3... Nf6"


def test_annotating_again_with_more_jobs_changes_nothing(run, tmp_path):
    (tmp_path / "again.pgn.gz").write_bytes(
        gzip.compress(run[2].replace("\n", "\r\n").encode("utf-16"))
    )
    done = coachwhip("analyse", "again.pgn.gz", "--depth", 5, "--jobs", 3, cwd=tmp_path)
    assert (tmp_path / "again.annotated.pgn").read_text(encoding="utf-8") == run[2]
    assert "<b>O'Neil & Co" in done.stdout
    assert "ller [/x]" in done.stdout


def test_a_folder_is_read_but_for_earlier_output(run, tmp_path):
    coachwhip("analyse", run[0], "--depth", 5, "-o", tmp_path / "all.pgn")
    assert (tmp_path / "all.pgn").read_text(encoding="utf-8") == run[2]


def test_the_page_stands_alone_and_holds_no_markup_of_the_users(run):
    page = (run[0] / "games.annotated.html").read_text(encoding="utf-8")
    assert not re.search("<b>|<i>|<img|https?:", page.replace("http://www.w3.org/2000/svg", ""))


@has_signals
@pytest.mark.parametrize("blow", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_resumes_at_the_first_unfinished_game(tmp_path, blow):
    source, output = tmp_path / "games.pgn", tmp_path / "games.annotated.pgn"
    source.write_text("\n".join([SCHOLAR, *[OPERA] * 50]), encoding="utf-8")
    with start_coachwhip("analyse", source, "--depth", 6) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, blow))
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert output.exists() == (blow == "SIGINT")

    source.write_text("\n".join([SCHOLAR, "1. d4 *\n"]))
    done = coachwhip("analyse", source, "--depth", 6)
    assert "resuming after game 1" in done.stderr
    assert done.stdout.split()[0] == "2"
    assert [game.next().eval() is not None for game in games_in(output.read_text())] == [True, True]
    assert sorted(tmp_path.glob("[!.]*")) == [output, source]


@has_signals
def test_half_a_run_does_not_replace_a_whole_one(tmp_path):
    source, output = tmp_path / "games.pgn", tmp_path / "games.annotated.pgn"
    source.write_text(SCHOLAR)
    coachwhip("analyse", source, "--depth", 1)
    whole = output.read_text()
    source.write_text("\n".join([SCHOLAR, *[OPERA] * 50]), encoding="utf-8")
    with start_coachwhip("analyse", source, "--depth", 6) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=30)
    assert (process.returncode, output.read_text()) == (130, whole)


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="it reads Linux's /proc")
@pytest.mark.usefixtures("run")
def test_a_thousand_games_take_the_memory_of_a_hundred(tmp_path):
    def peak_kilobytes(games):
        """Each game has a comment of 10 kB, so holding them all would show."""
        source = tmp_path / f"{games}.pgn"
        source.write_text(f'[White "A"]\n\n1. f3 {{{"word " * 2000}}} e5 *\n\n' * games)
        command = [sys.executable, "-c", PEAK_MEMORY, "analyse", source, "--html", "--json"]
        printed = subprocess.check_output([*command, "--depth", "1", "--option", "Hash=1"])
        assert json.loads(printed.splitlines()[0])["annotated"] == games
        return int(printed.split()[-1])

    assert peak_kilobytes(1000) < peak_kilobytes(100) + 2500


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.pgn"], "no such file"),
        (["empty.pgn"], "no games"),
        (["games.pgn", "-o", "./games.pgn"], "never overwritten"),
        (["--html", "games.pgn", "empty.pgn"], "--html another name"),
        (["games.pgn", "--html", "nowhere/page.html"], "no folder"),
        (["8/8/8/8/8/8/8 w - -"], "8 ranks"),
        (["startpos", "--html"], "only for games"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(tmp_path, arguments, cause):
    files = {"games.pgn": SCHOLAR, "empty.pgn": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert_refused(coachwhip("analyse", *arguments, cwd=tmp_path), cause)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
