"""Settings and limits as callers give them, and as type checkers and the docs state them."""

import inspect
import re
import subprocess
import sys
from dataclasses import asdict, fields
from pathlib import Path

import chess
import chess.engine
import numpy as np
import pytest

from coachwhip import CoachwhipError, Engine, Limits
from coachwhip.driver.limits import limits_for
from coachwhip.settings import RANGES, Changes, Settings
from coachwhip.uci.options import OPTIONS, find_option

ROOT = Path(__file__).parents[1]


def table_rows(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in text.splitlines()]


def test_the_keywords_are_the_settings():
    names = [field.name for field in fields(Settings)]
    assert list(Changes.__annotations__) == names
    assert list(inspect.signature(Engine).parameters) == ["on_notice", *names]


def test_the_docs_give_each_options_default_and_range():
    stated = {row[0].strip("`"): row[1:3] for row in table_rows("uci.md") if len(row) == 4}
    for option in OPTIONS:
        default, values = stated[option.name]
        if option.default not in (None, ""):
            assert default == str(option.default).lower()
        if option.setting in RANGES:
            assert values == "{} to {}".format(*RANGES[option.setting])
        assert not option.choices or values == ", ".join(option.choices)


def test_the_docs_give_each_settings_option():
    stated = set()
    for row in table_rows("python.md"):
        if len(row) == 2:
            stated.update(zip(*(re.findall("`(.*?)`", cell) for cell in row), strict=False))
    assert {(option.setting, option.name) for option in OPTIONS if option.setting} <= stated


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("hash", "hash_mb"),
        ("Threads", "threads"),
        ("multi_pv", "multipv"),
        ("syzygy", "syzygy_path"),
    ],
)
def test_a_misspelt_setting_is_named_with_its_nearest_match(slip, meant):
    with pytest.raises(CoachwhipError, match=f"no setting called {slip}; did you mean {meant}"):
        Engine(**{slip: 1})


def test_a_rating_alone_weakens_play_except_over_uci():
    with Engine(elo=800, hash_mb=1) as engine:
        assert len({engine.search("startpos", Limits(depth=6)).move for _ in range(100)}) > 2
        engine.configure(elo=900, limit_strength=False)
        engine.configure(**find_option("UCI_Elo").changes(1000, engine.settings))
        assert (engine.settings.elo, engine.settings.limit_strength) == (1000, False)
        engine.configure(elo=1100)
        assert engine.settings.limit_strength


def test_numpys_numbers_are_numbers():
    given = Limits(nodes=np.int64(1000), movetime=np.float32(0.5), infinite=np.False_)
    assert repr(given) == repr(Limits(nodes=1000, movetime=0.5))
    given = Settings(threads=np.uint8(2), own_book=np.True_, eval_file=np.str_("net"))
    assert repr(given) == repr(Settings(threads=2, own_book=True, eval_file="net"))


def test_every_part_of_python_chesss_limit_is_kept():
    theirs = chess.engine.Limit(1.5, 2, 3, 4, 5.5, 6.5, 7.5, 8.5, 9)
    assert list(asdict(limits_for(theirs)).values())[:9] == [2, 3, 4, 1.5, 5.5, 6.5, 7.5, 8.5, 9]
    assert limits_for(chess.engine.Limit()) == Limits()


def test_a_fen_will_do_for_a_board():
    board = chess.Board.from_chess960_pos(0)
    with Engine(hash_mb=1) as engine:
        assert engine.perft(board.fen(), 3) == engine.perft(board, 3)
        assert engine.evaluate(board.fen()) == engine.evaluate(board)
        assert board.is_legal(engine.search(board.fen(), chess.engine.Limit(depth=2)).move)
        with pytest.raises(CoachwhipError, match=r"a FEN or a chess\.Board, not NoneType"):
            engine.evaluate(None)


def test_mypy_checks_the_keywords(tmp_path):
    program = """
from pathlib import Path
from coachwhip import Engine
Engine(hash_mb=8, eval_file=Path("a.cwn"))
Engine(hash=8)
Engine().configure(threads="2")
"""
    (tmp_path / "caller.py").write_text(program)
    command = [sys.executable, "-m", "mypy", tmp_path / "caller.py"]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    assert re.findall(r"caller\.py:(\d): error", report) == ["5", "6"]
