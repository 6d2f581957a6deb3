import json
import os
import shlex
import signal
import sys

import pytest

from tests.reference import peer_program, reference_path
from tests.support import assert_refused, coachwhip, start_coachwhip

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"
SUITE = f"""{BACK_RANK} bm Ra8#; id "[red]é";

{BACK_RANK} am Ra8#;
not a position
{BACK_RANK} dm 2;
{BACK_RANK} bm #-1;
k7/8/1K6/8/8/8/8/7R b - - bm #-1;
{BACK_RANK} c0 "Kd2=10, Ra8#=4";
"""
# It answers the first search, and dies in the second.
FRAGILE_ENGINE = """
import sys
replies = {"uci": "uciok", "isready": "readyok", "go": "bestmove a1a8"}
for word in (line.split()[0] for line in sys.stdin):
    if word in ("uci", "isready", "go"):
        print(replies.pop(word) if word == "go" else replies[word], flush=True)
"""


@pytest.fixture
def suite(tmp_path):
    path = tmp_path / "suite.epd"
    path.write_text(SUITE, encoding="utf-16", newline="\r\n")
    return path


@pytest.mark.parametrize("peer", [None, "stockfish"])
def test_every_kind_of_test_is_marked(suite, peer):
    engine = ["--engine", peer_program(peer)] if peer else []
    done = coachwhip(
        "epd", suite, "--depth", 6, "--jobs", 2, "--option", "Hash=1", "--json", *engine
    )
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert "skipped line 4" in done.stderr
    assert [each["line"] for each in report["results"] if each["solved"]] == [1, 5, 7]
    assert report["results"][0]["id"] == "[red]é"
    assert (report["positions"], report["points"], report["most_points"]) == (6, 4, 10)
    assert report["mates"] == {"problems": 3, "found": 2, "exact": 1, "shorter": 1, "wrong_sign": 1}


def test_piped_output_is_plain(suite):
    printed = coachwhip("epd", suite, "--depth", 4).stdout
    assert printed.startswith("[red]")
    assert "\x1b" not in printed
    assert "Coachwhip solved 3 of 6" in printed


@pytest.mark.parametrize(("movetime", "is_doubted"), [("100", True), ("100s", False), ("2", False)])
def test_a_movetime_that_looks_like_milliseconds_gets_a_notice(suite, movetime, is_doubted):
    done = coachwhip("epd", suite, "--movetime", movetime, "--depth", 1)
    assert (done.returncode, "for milliseconds" in done.stderr) == (0, is_doubted)


def test_each_position_is_a_new_game(tmp_path):
    path = tmp_path / "twice.epd"
    path.write_text("4k3/pppp4/8/8/8/8/PPPP4/R3K3 w - - am a3;\n" * 2)
    first, second = json.loads(coachwhip("epd", path, "--depth", 7, "--json").stdout)["results"]
    assert first["nodes"] == second["nodes"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("peer", [None, "stockfish"])
def test_ctrl_c_reports_the_positions_done(tmp_path, peer):
    path = tmp_path / "long.epd"
    path.write_text(f"{BACK_RANK} bm Ra8#;\nstartpos; bm e4;\n")
    engine = ["--engine", peer_program(peer)] if peer else []
    with start_coachwhip("epd", path, "--depth", 60, *engine) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        printed, errors = process.communicate(timeout=30)
    assert (process.returncode, errors) == (130, "")
    assert "solved 1 of 1" in printed


def test_an_engine_that_dies_is_reported_with_the_work_done(suite, tmp_path):
    script = tmp_path / "an engine.py"
    script.write_text(FRAGILE_ENGINE)
    command = shlex.join([sys.executable, str(script)])
    done = coachwhip("epd", suite, "--engine", command, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["complete"], report["solved"]) == (1, False, 1)
    assert "on line 3" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("", [], "no test positions"),
        ("hello\nworld\n", [], "line 1"),
        (f"{BACK_RANK} dm 1", ["--engine", "./no-such-engine"], "cannot start"),
        (f"{BACK_RANK} dm 1", ["--option", "Colour=red"], "Colour"),
        (f"{BACK_RANK} dm 1", ["--movetime", "nan"], "seconds"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, content, arguments, cause):
    (tmp_path / "suite.epd").write_text(content)
    assert_refused(coachwhip("epd", "suite.epd", *arguments, cwd=tmp_path), cause)


def test_a_win_in_the_tables_is_not_shown_as_pawns(tmp_path):
    (tmp_path / "won.epd").write_text("8/8/8/8/1k6/8/1b6/4K2Q w - - bm Qh4+;")
    tables = f"SyzygyPath={reference_path('syzygy')}"
    done = coachwhip("epd", tmp_path / "won.epd", "--depth", 2, "--option", tables)
    assert " +tablebase win " in done.stdout
