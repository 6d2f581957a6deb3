import json
import shutil

import chess
import pytest

from coachwhip.cli.commands import run_command
from coachwhip.tablebase.endings import ending_named
from coachwhip.tablebase.storage import stored_form

MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = run_command(["tablebase", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_generate_makes_dependencies_and_then_keeps_them(run):
    for is_new in (True, False):
        status, out, _ = run("generate", "kpk", "--folder", "new/tables", "--json")
        made = {row["ending"]: row["made"] for row in json.loads(out)["tables"]}
        assert status == 0 and made == dict.fromkeys(["KQK", "KRK", "KPK"], is_new)
    assert run("verify", "--folder", "new/tables", "--deep")[0] == 0


def test_probe_lists_every_move_best_first(run):
    _, out, _ = run("probe", MATE_IN_TWO)
    heading, first, *others = out.splitlines()
    assert heading == "KRK, White to move: win, mate in 2" and first == "Kb6      win, mate in 2"
    assert 1 + len(others) == chess.Board(MATE_IN_TWO).legal_moves.count()


def test_probe_gives_json_for_the_loser(run):
    report = json.loads(run("probe", *["k7/8/1K6/8/8/8/8/7R", "b"], "-", "-", "--json")[1])
    assert (report["result"], report["mate"]) == ("loss", -1)
    assert report["moves"] == [
        {"uci": "a8b8", "san": "Kb8", "result": "loss", "plies": 2, "mate": -1}
    ]


@pytest.mark.parametrize(("count", "is_late"), [(97, False), (98, True)])
def test_probe_warns_of_a_mate_beyond_the_fifty_moves(run, count, is_late):
    _, _, err = run("probe", MATE_IN_TWO.replace("0 1", f"{count} 80"))
    assert ("fifty-move rule" in err) == is_late


def test_stats_gives_a_position_with_the_longest_mate(run):
    white, black = json.loads(run("stats", "KRK", "--json")[1])["endings"]
    assert (white["wins"], white["longest_mate"], black["wins"]) == (175_168, 16, 0)
    assert json.loads(run("probe", white["longest_mate_fen"], "--json")[1])["mate"] == 16
    _, row, _ = run("stats", "KRK")[1].splitlines()
    assert row.split(maxsplit=6) == [
        *("KRK", "White", "175,168", "0", "0", "16"),
        white["longest_mate_fen"],
    ]


def test_verify_names_each_bad_file(run, generated, generated_folder, tmp_path):
    assert run("verify")[1].count("is sound") == 10
    shutil.copy(generated_folder / "KQK.cwtb", tmp_path)
    (tmp_path / "KPK.cwtb").write_bytes(b"")
    wrong = stored_form(ending_named("KRK"), generated[ending_named("KQK")])
    (tmp_path / "KRK.cwtb").write_bytes(wrong)
    status, out, err = run("verify", "--folder", tmp_path, "--deep")
    assert status == 1 and "2 of 3 files failed" in err
    assert "KPK.cwtb is empty" in out and "KRK.cwtb disagrees" in out


@pytest.mark.parametrize("named", [[], ["."], ["KRK.cwtb"], ["krk", "KPK"]])
def test_verify_finds_what_generate_wrote(run, tmp_path, named):
    assert run("generate", "KRK")[0] == run("verify", *named)[0] == 0
    table = tmp_path / "KRK.cwtb"
    table.write_bytes(table.read_bytes()[:-1])
    status, out, _ = run("verify", *named)
    assert status == 1 and "KRK.cwtb is truncated" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["generate", "KQRKR"], "three or four pieces"),
        (["generate", "rook"], "not the name of an ending"),
        (["generate", "KRK", "--folder", __file__], "cannot make the folder"),
        (["probe", chess.STARTING_FEN], "32 pieces"),
        (["probe", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"], "castling"),
        (["probe", "8/8/8/3k4/1r6/8/8/Q3K3 w - - 0 1"], "tablebase generate KQKR"),
        (["probe", "8/8/8/8/8/8/8/4K2R w - - 0 1"], "king"),
        (["stats", "KBNK"], "no table for KBNK"),
        (["stats", "--folder", "absent"], "cannot read the folder absent"),
        (["verify", "--folder", "."], "no .cwtb file"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    status, out, err = run(*arguments)
    assert status and not out and cause in err and err.count("\n") == 1
