"""`coachwhip analyse positions.csv`, judged by single searches and by pandas."""

import csv
import gzip
import json
from pathlib import Path

import chess
import pandas as pd
import pytest

from coachwhip import Engine, Limits
from coachwhip.benchmark import POSITIONS
from coachwhip.cli import analyse_table
from coachwhip.cli.commands import run_command
from coachwhip.files.journal import Journal
from tests.support import SCHOLAR, coachwhip

BLACK_MATES = "3r2k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 1"
WHITE_MATES = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"
NEW_NAMES = ["score_cp", "mate", "best_move", "best_san", "depth", "error"]
CLEAN = f"id,fen,note\n007,{BLACK_MATES},Réti\n008,{WHITE_MATES},b\n"
OUTPUT = Path("in.annotated.csv")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(contents, flags="", name="in.csv"):
        if contents is not None:
            Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return run_command(["analyse", name, "--depth", "3", *flags.split()]), *capsys.readouterr()

    return run


@pytest.fixture
def stop_after(monkeypatch):
    """Ctrl-C, once, after that many more rows."""
    append = Journal.append

    def arm(rows):
        left = iter(range(rows - 1))

        def append_and_stop(journal, record):
            place = append(journal, record)
            if isinstance(record, list) and next(left, None) is None:
                monkeypatch.setattr(Journal, "append", append)
                raise KeyboardInterrupt
            return place

        monkeypatch.setattr(Journal, "append", append_and_stop)

    return arm


def rows_of(path=OUTPUT, delimiter=","):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


def test_each_row_gets_whites_score_and_the_best_move(run):
    pd.DataFrame({"n": range(len(POSITIONS)), "FEN": POSITIONS}).to_csv("in.csv", index=False)
    status, printed, errors = run(None, "--jobs 2 --json")
    report = {"output": str(OUTPUT), "complete": True, "scored": len(POSITIONS), "broken": 0}
    assert (status, json.loads(printed), errors) == (0, report, "")
    table = pd.read_csv(OUTPUT)
    assert list(table) == ["n", "FEN", *NEW_NAMES]
    with Engine() as engine:
        for row, fen in zip(table.itertuples(), POSITIONS, strict=True):
            engine.new_game()
            board = chess.Board(fen)
            result = engine.search(board, Limits(depth=3))
            centipawns = result.score.centipawns * (1 if board.turn else -1)
            assert (row.FEN, row.score_cp, row.depth) == (fen, centipawns, 3)
            assert board.parse_san(row.best_san) == board.parse_uci(row.best_move) == result.move
    assert sorted(path.name for path in Path().glob("[!.]*")) == [OUTPUT.name, "in.csv"]


@pytest.mark.parametrize(
    ("contents", "delimiter", "titles"),
    [
        (CLEAN, ",", 0),
        (CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), ",", 0),
        (CLEAN.replace("\n", "\r").encode("cp1252"), ",", 0),
        (CLEAN.replace(",", "\t").encode("utf-16"), "\t", 0),
        (CLEAN.replace(",", ";"), ";", 0),
        ("sep=;\n" + CLEAN.replace(",", ";"), ";", 1),
        ("My positions,,\nSaved today,in May,\n\n" + CLEAN, ",", 3),
        ('"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"', ",", 0),
        (gzip.compress(CLEAN.encode(), mtime=0), ",", 0),
    ],
)
def test_a_table_is_read_however_it_was_saved(run, contents, delimiter, titles):
    assert run(contents, "-o out")[0] == 0
    assert rows_of("out", delimiter)[titles:] == [
        ["id", "fen", "note", *NEW_NAMES],
        ["007", BLACK_MATES, "Réti", "", "-1", "d8d1", "Rd1#", "3", ""],
        ["008", WHITE_MATES, "b", "", "1", "d1d8", "Rd8#", "3", ""],
    ]
    assert run(None, "-o out")[0] == 0


@pytest.mark.parametrize("others", [{}, {"id": [7], "theme": ["mate"]}])
@pytest.mark.parametrize("operations", ["bm Rd8#;", 'bm Rd8#; id "a";'])
def test_the_semicolons_of_epd_in_a_table_split_nothing(run, others, operations):
    given = pd.DataFrame({"epd": [f"{WHITE_MATES[:-4]} {operations}"], **others})
    assert run(given.to_csv(index=False))[0] == 0
    table = pd.read_csv(OUTPUT)
    assert table[list(given)].equals(given)
    assert list(table.best_move) == ["d1d8"]


def test_a_spreadsheets_error_is_a_broken_row_and_no_remark(run):
    contents = f"fen,n\n{WHITE_MATES},a\n#N/A,b\n#REF!\n#2,c\n# So, a remark\n#another\n"
    assert json.loads(run(contents, "--json")[1])["broken"] == 3


def test_remarks_on_a_file_name_it_once_and_say_what_to_do(run):
    assert run(CLEAN.encode("cp1252"))[2].count("in.csv") == 1
    assert "save its sheet as CSV" in run(b"PK", name="in.xlsx")[2]


def test_moves_after_a_fen_are_played(run):
    run(f"fen\n{chess.STARTING_FEN} moves f2f3 e7e5 g2g4\nstartpos moves e2e5\n")
    _, played, illegal = rows_of()
    assert played[1:5] == ["", "-1", "d8h4", "Qh4#"]
    assert "'e2e5' is not a legal move" in illegal[-1]


@pytest.mark.parametrize("name", ["in.txt", "in.epd", "in"])
def test_a_list_of_positions_becomes_a_table(run, name):
    epd = f'{WHITE_MATES[:-4]} bm Rd8#; c0 "a, b";'
    assert run(f"{BLACK_MATES}\n\n# A remark\n{epd}\n", name=name)[::2] == (0, "")
    assert [row[:1] + row[3:4] for row in rows_of()] == [
        *(["fen", "best_move"], [BLACK_MATES, "d8d1"], [], ["# A remark", ""], [epd, "d1d8"])
    ]


def test_a_table_may_come_from_standard_input(tmp_path):
    flags = ["--column", "fen", "--depth", 1, "-o", tmp_path / "out.csv"]
    assert coachwhip("analyse", "-", *flags, typed=CLEAN).returncode == 0
    assert list(pd.read_csv(tmp_path / "out.csv").best_move) == ["d8d1", "d1d8"]


def test_games_in_a_text_file_are_still_games(run):
    assert run(f'[FEN "{WHITE_MATES}"]\n\n1. Rd8# 1-0\n\n{SCHOLAR}', name="in.txt")[0] == 0
    assert [path.suffix for path in Path().glob("in.annotated.*")] == [".pgn"]


def test_rows_with_no_heading_or_of_uneven_length_keep_their_columns(run):
    assert run(f"a,{BLACK_MATES}\nb,{WHITE_MATES},x,y\n")[0] == 0
    table = pd.read_csv(OUTPUT)
    assert list(table)[:4] == ["column_1", "fen", "column_3", "column_4"]
    assert list(table.best_move) == ["d8d1", "d1d8"]


def test_a_bad_row_is_kept_with_its_cause_and_named_by_its_line(run):
    status, printed, errors = run(f'fen,n\n8/8/8/8/8/8/8/8 w,"1\n2"\n,3\n{WHITE_MATES},4\n')
    assert (status, errors.count("line 2: White has no kings"), errors.count("line 4")) == (0, 1, 1)
    assert "1 scored position, and 2 broken" in printed
    table = pd.read_csv(OUTPUT)
    assert (list(table.n), list(table.error.isna())) == (["1\n2", "3", "4"], [False, False, True])


def test_no_cell_becomes_a_formula_and_no_number_changes(run):
    formulas, plain = (
        ["=1+1", "@SUM(A1)", "+A1", "-2+A1", " =A1"],
        ["-35", "+0.5", "-1e-3", "-", "1-0"],
    )
    run("=name,fen\n" + "".join(f"{cell},{WHITE_MATES}\n" for cell in formulas + plain))
    assert [row[0] for row in rows_of()] == [f"'{cell}" for cell in ["=name", *formulas]] + plain


def test_two_columns_of_fens_need_a_choice(run):
    contents = f"before,after,depth\n{BLACK_MATES},{WHITE_MATES},9\n"
    status, _, errors = run(contents)
    assert (status, "'before' and 'after': name one with --column" in errors) == (1, True)
    for flag, move in [("After", "d1d8"), ("1", "d8d1")]:
        assert run(None, f"--column {flag}")[0] == 0
        row = pd.read_csv(OUTPUT).iloc[0]
        assert (row.coachwhip_best_move, row.depth, row.coachwhip_depth) == (move, 9, 3)


@pytest.mark.parametrize(
    ("contents", "flags", "cause"),
    [
        ("", "", "no column"),
        ("a,b\n1,2\n", "", "no column"),
        (CLEAN + '9,"never closed\n', "", "line 4 of in.csv has a stray quote"),
        (CLEAN + "9," + "x" * 140_000, "", "over 131,072 characters"),
        (CLEAN, "--column note", "are in 'fen'"),
        (CLEAN, "-o in.csv --force", "is an input"),
        (CLEAN, "--html", "only for games"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_done_is_refused_before_any_work(run, contents, flags, cause):
    status, _, errors = run(contents, flags)
    assert (status in (1, 2), cause in errors, len(errors.splitlines())) == (True, True, 1)
    assert [path.read_text(encoding="utf-8") for path in Path().iterdir()] == [contents]


def test_an_output_with_a_column_of_the_users_needs_force(run):
    run(CLEAN)
    pd.read_csv(OUTPUT).assign(mine=1).to_csv(OUTPUT, index=False)
    assert "--force" in run(None)[2]
    assert rows_of()[0][-1] == "mine"
    assert run(None, "--force")[0] == 0


def test_a_stopped_run_goes_on_from_the_first_row_unfinished_or_edited(run, stop_after):
    contents = "fen\n" + "\n".join(POSITIONS)
    run(contents, "-o whole.csv")
    stop_after(9)
    assert (run(None)[0], rows_of()) == (130, rows_of("whole.csv")[:9])
    assert "its work is kept" in run(None, "--nodes 50")[2]
    stop_after(2)
    assert "resuming after row 9" in run(None, "--jobs 3")[2]
    assert len(rows_of()) == len(POSITIONS) + 1  # The whole run's is not cut short.
    assert "resuming after row 4" in run(contents.replace(POSITIONS[4], WHITE_MATES))[2]
    expected = rows_of("whole.csv")
    expected[5] = [WHITE_MATES, "", "1", "d1d8", "Rd8#", "3", ""]
    assert rows_of() == expected
    assert run(contents)[0] == 0  # The row that was edited had been kept, until this used it.
    assert (rows_of(), list(Path().glob(".*.progress*"))) == (rows_of("whole.csv"), [])


def test_the_default_limit_is_repeatable(run, monkeypatch):
    monkeypatch.setattr(analyse_table, "DEFAULT_NODES", 2000)
    Path("in.csv").write_text("\n".join(POSITIONS[:4]))
    assert run_command(["analyse", "in.csv"]) == 0
    assert run_command(["analyse", "in.csv", "--nodes", "2000", "--jobs", "3", "-o", "b.csv"]) == 0
    assert rows_of() == rows_of("b.csv")
