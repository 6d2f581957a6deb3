import os
import re
import struct
import sys
from pathlib import Path

import chess
import chess.polyglot
import pytest

from bench.processes.host import notices_in
from coachwhip.build_name import build_name
from coachwhip.settings import Settings
from coachwhip.uci.options import OPTIONS
from tests.uci.helpers import search

MANUAL = Path(__file__).parents[2] / "docs" / "uci.md"
GROB_BOOK = struct.pack(
    ">QHHI", chess.polyglot.zobrist_hash(chess.Board()), chess.G2 << 6 | chess.G4, 1, 0
)


def lines_shown(host):
    return search(host, chess.Board(), "depth 2").variations[-1].number("multipv")


def plays_from_book(host):
    """Neither the search nor the best of the built-in book is 1. g4."""
    host.send("setoption name BookSelection value best")
    return search(host, chess.Board(), "depth 6").move == "g2g4"


def test_uci_gives_the_name_and_stockfishs_options(host):
    said = host.ask("uci")
    assert said[0] == f"id name Coachwhip {build_name()}" and said[-1] == "uciok"
    assert {
        "option name Hash type spin default 16 min 1 max 33554432",
        "option name Clear Hash type button",
        "option name Move Overhead type spin default 10 min 0 max 5000",
        "option name Ponder type check default false",
        "option name Skill Level type spin default 20 min 0 max 20",
        "option name SyzygyPath type string default <empty>",
        "option name Syzygy50MoveRule type check default true",
        "option name BookSelection type combo default weighted var weighted var best",
    } <= set(said)


def test_every_setting_is_an_option_and_every_option_is_in_the_manual():
    assert {option.setting for option in OPTIONS} - {""} == set(vars(Settings()))
    manual = MANUAL.read_text(encoding="utf-8")
    for option in OPTIONS:
        (row,) = re.findall(rf"^\| `{option.name}` \|.*", manual, re.MULTILINE)
        if type(option.default) is int:
            assert "| {} | {} to {} |".format(option.default, *option.bounds) in row


@pytest.mark.parametrize(
    "text", ["name MULTIPV value 3", "NAME multipv  VALUE\t3 ", 'name MultiPV value "3"']
)
def test_names_are_read_in_any_case(host, text):
    assert host.ask(f"setoption {text}", "setoption name move   overhead value 20") == []
    assert lines_shown(host) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("MultiPV value 0", "MultiPV takes a number from 1 to 256, not '0'"),
        ("MultiPV value 257", "from 1 to 256"),
        ("MultiPV value three", "not 'three'"),
        ("MultiPV", "not ''"),
        ("Ponder value maybe", "true or false"),
        ("BookSelection value worst", "weighted or best"),
        ("Contempt value 1", "no option 'Contempt'"),
        ("Hash value 33554432", "memory"),
    ],
)
def test_a_bad_value_is_named_and_the_old_one_kept(host, text, cause):
    (notice,) = notices_in(host.ask("setoption name MultiPV value 2", f"setoption name {text}"))
    assert cause in notice
    assert lines_shown(host) == 2


@pytest.mark.parametrize(
    ("name", "quote"),
    [("my  value book.bin", ""), ("a book.bin", '"'), ("défense.bin", ""), ("d\udce9f.bin", "")],
)
def test_a_path_opens_however_it_is_written(host, tmp_path, name, quote):
    if "\udce9" in name and sys.platform != "linux":
        pytest.skip("only Linux has file names that are not Unicode")
    (tmp_path / name).write_bytes(GROB_BOOK)
    host.write(os.fsencode(f"setoption name BookFile value {quote}{tmp_path / name}{quote}\n"))
    host.ask("setoption name OwnBook value true")
    assert plays_from_book(host)
    host.ask("setoption name BookFile value <empty>")
    assert not plays_from_book(host)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has code pages")
def test_a_path_in_the_code_page_opens(host, tmp_path):
    (tmp_path / "défense.bin").write_bytes(GROB_BOOK)
    host.write(f"setoption name BookFile value {tmp_path / 'défense.bin'}\n".encode("mbcs"))
    host.ask("setoption name OwnBook value true")
    assert plays_from_book(host)


@pytest.mark.parametrize(
    "option", ["BookFile", "EvalFile", "TablebasePath", "SyzygyPath", "Debug Log File"]
)
def test_a_path_that_cannot_be_read_is_named_and_play_goes_on(host, tmp_path, option):
    host.ask("setoption name OwnBook value true")
    host.write(f"setoption name {option} value {tmp_path / 'absent'}/".encode() + b"\xe9\n")
    assert any("absent" in notice for notice in notices_in(host.ask()))
    assert search(host, chess.Board()).move != "0000"


@pytest.mark.parametrize("command", ["setoption name Clear Hash", "ucinewgame"])
def test_clearing_makes_a_search_repeat_itself(host, command):
    def nodes():
        return search(host, chess.Board(), "depth 7").best.number("nodes")

    first, second = nodes(), nodes()
    host.send(command)
    assert nodes() == first != second


def test_wdl_is_shown_only_when_asked_for(host):
    board = chess.Board("4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - - 0 1")
    assert " wdl " not in search(host, board).best.text
    host.send("setoption name UCI_ShowWDL value true")
    win, draw, loss = map(int, search(host, board).best.text.partition(" wdl ")[2].split()[:3])
    assert win + draw + loss == 1000 and win > draw >= loss


def test_engines_that_share_a_log_name_keep_their_own_logs(host, start, tmp_path):
    other, answers = start(), []
    for engine, depth in [(host, 1), (other, 2)]:
        engine.ask(*[f"setoption name Debug Log File value {tmp_path / 'uci.log'}"] * 2)
        answers.append(engine.answer(f"go depth {depth}"))
    for engine in (host, other):
        engine.ask("setoption name Debug Log File value <empty>", "xyzzy")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["uci-2.log", "uci.log"]
    for depth, name in enumerate(["uci.log", "uci-2.log"], start=1):
        text = (tmp_path / name).read_text()
        entries = re.findall(r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} (.*)", text, re.MULTILINE)
        assert len(entries) == text.count("\n") and "xyzzy" not in text
        said = entries[entries.index(f">> go depth {depth}") + 1 : -1]
        assert said == [f"<< {line}" for line in answers[depth - 1].lines]
