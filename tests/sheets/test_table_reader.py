"""The columns and positions that are found in a table, before any search."""

import tracemalloc

import pandas as pd
import pytest

from coachwhip.cli.commands import run_command
from coachwhip.errors import FileError
from coachwhip.sheets import row_scores
from coachwhip.sheets.table_reader import open_sheet

PLACEMENT = "r3k2r/8/8/8/3pP3/8/8/R3K2R"
FEN = f"{PLACEMENT} b Kq e3 0 9"
EPD = f'{PLACEMENT} b Kq e3 bm dxe3; id "a";'


@pytest.fixture
def read(tmp_path):
    def read(contents, name="in.csv"):
        (tmp_path / name).write_text(contents)
        with open_sheet(tmp_path / name, None, None) as sheet:
            rows = list(sheet.rows)
            return sheet.heading, [row.cells for row in rows], list(map(sheet.position_in, rows))

    return read


@pytest.mark.parametrize(
    ("contents", "fen"),
    [
        (f"board,turn,castling,ep\n{PLACEMENT},b,Kq,e3", f"{PLACEMENT} b Kq e3 0 1"),
        (f"Side to move,fen\nBlack,{PLACEMENT}", f"{PLACEMENT} b - - 0 1"),
        (f"{PLACEMENT},b,Kq,e3,0,9,note", FEN),
        (f"fen,turn\n{FEN},white", FEN),
    ],
)
def test_the_rest_of_a_fen_may_be_in_other_columns(read, contents, fen):
    assert read(contents)[2] == [fen]


@pytest.mark.parametrize(
    "contents", [f"color,fen\nWhite,{PLACEMENT}", f"fen,winner\n{PLACEMENT},w", PLACEMENT]
)
def test_a_row_with_no_side_to_move_gets_the_cause_and_no_score(tmp_path, contents):
    (tmp_path / "in.csv").write_text(contents)
    run_command(["analyse", str(tmp_path / "in.csv"), "--depth", "1"])
    (row,) = pd.read_csv(tmp_path / "in.annotated.csv").itertuples()
    assert pd.isna(row.best_move) and "no side to move" in row.error


@pytest.mark.parametrize(
    ("contents", "heading", "rows"),
    [
        (f"{EPD},Ann,1500\n{EPD},Bo,1600", [], [[EPD, "Ann", "1500"], [EPD, "Bo", "1600"]]),
        (f"7,{EPD}", [], [["7", EPD]]),
        (f'{EPD} c0 "x, y";', [], [[f'{EPD} c0 "x, y";']]),
        (f"{FEN};Ann, B;1500", [], [[FEN, "Ann, B", "1500"]]),
        (f"epd;n\n{FEN} bm a;1", ["epd", "n"], [[f"{FEN} bm a", "1"]]),
        (f",board\n0,lost\n1,{FEN}", ["", "board"], [["0", "lost"], ["1", FEN]]),
        (f"board,,\nlost,1,2\n{FEN},3,4", ["board", "", ""], [["lost", "1", "2"], [FEN, "3", "4"]]),
        (f"a,None\nb,{FEN}", [], [["a", "None"], ["b", FEN]]),
        (f"0,1\n5,{FEN}", ["0", "1"], [["5", FEN]]),
    ],
)
def test_the_heading_and_the_columns_are_as_they_were(read, contents, heading, rows):
    assert read(contents)[:2] == (heading, rows)


def test_a_quote_between_tabs_is_a_letter_unless_it_quotes_a_whole_cell(read):
    notes = ['"Evergreen" game', '"never closed', 'a "b"', "plain"]
    contents = "".join(f"{FEN}\t{note}\n" for note in [*notes, '"two\nlines"'])
    assert [row[1] for row in read(contents, "in.tsv")[1]] == [*notes, "two\nlines"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("," * 1_000_000, "line 1 .* over 500,000 characters"),
        ("," * 20_000, "line 1 .* over 16,384 columns"),
        (',"\n"' * 150_000, "line 1 .* over 500,000 characters"),
    ],
    ids=len,
)
def test_a_row_past_the_limits_is_refused_in_little_memory(read, row, cause):
    tracemalloc.start()
    with pytest.raises(FileError, match=cause):
        read(f"{FEN}{row}\n" * 5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 30e6


def test_a_wide_table_is_scored_whole_without_being_held_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(row_scores, "PART_BYTES", 1 << 20)
    notes = ",".join(["x" * 20_000] * 5)
    rows = [f"{number},{'bad' if number % 7 == 3 else FEN},{notes}\n" for number in range(300)]
    (tmp_path / "in.csv").write_text("".join(rows))
    (tmp_path / "first.csv").write_text(rows[0])
    run_command(["analyse", str(tmp_path / "first.csv"), "--depth", "1"])  # For its imports.
    tracemalloc.start()
    run_command(["analyse", str(tmp_path / "in.csv"), "--depth", "1", "--jobs", "2"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    table = pd.read_csv(tmp_path / "in.annotated.csv")
    assert list(table.column_1) == list(range(300))
    assert list(table.best_move.isna()) == [number % 7 == 3 for number in range(300)]
    assert peak < sum(map(len, rows)) / 2
