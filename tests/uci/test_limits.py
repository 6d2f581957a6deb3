"""Time is judged by depth and by generous guards. bench/ measures it."""

import struct
import time

import chess
import chess.polyglot
import pytest

from bench.processes.host import InfoLine, SearchOutput
from coachwhip.client import position_command
from tests.reference import reference_path
from tests.uci.helpers import (
    MATE_IN_ONE,
    ONLY_MOVE,
    SHALLOW,
    TEN_DAYS,
    board_after,
    megabytes,
    needs_proc,
    search,
    wait_until_idle,
)

ROOK_ENDING = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"


@pytest.fixture
def book(host, tmp_path):
    """Offers 1. a3, and far less often 1. h3."""
    key, path = chess.polyglot.zobrist_hash(chess.Board()), tmp_path / "book.bin"
    entries = [(chess.A2 << 6 | chess.A3, 60000), (chess.H2 << 6 | chess.H3, 1)]
    path.write_bytes(b"".join(struct.pack(">QHHI", key, *entry, 0) for entry in entries))
    settings = {"OwnBook": "true", "BookFile": path, "BookSelection": "best"}
    host.ask(*(f"setoption name {name} value {value}" for name, value in settings.items()))


@pytest.mark.parametrize(
    "limits",
    [
        "wtime 0 btime 0",
        "wtime -500 btime 1000",
        "wtime 5 btime 5",
        f"btime {TEN_DAYS}",
        "movetime 0",
        "movetime -1",
        "nodes 1",
        "nodes 0",
        "depth 0",
        "depth -3",
        "depth many",
    ],
)
def test_the_smallest_limit_gives_the_move_of_depth_one(host, limits):
    answer = search(host, chess.Board(), limits)
    assert answer.best.number("depth") == 1 and "bound" not in answer.best.text
    assert search(host, chess.Board(MATE_IN_ONE), limits).move == "a1a8"


def test_a_clock_below_the_move_overhead_gives_depth_one(host):
    host.send("setoption name Move Overhead value 5000")
    assert search(host, chess.Board(), "wtime 4000 btime 4000").best.number("depth") == 1


def test_stop_straight_after_go_gives_a_searched_move(host):
    board = chess.Board(MATE_IN_ONE)
    assert host.answer(position_command(board), "go infinite", "stop").check(board).move == "a1a8"


def test_an_only_move_is_played_at_once(host):
    answer = search(host, chess.Board(ONLY_MOVE), f"wtime {TEN_DAYS} btime {TEN_DAYS}")
    assert answer.move == "g7g6" and answer.best.number("depth") < SHALLOW


@pytest.mark.parametrize(
    "limits",
    [
        f"wtime {TEN_DAYS} btime {TEN_DAYS} winc {TEN_DAYS} binc {TEN_DAYS}",
        f"nodes {2**32 + 1}",
        f"nodes {2**64 + 1} movetime {2**64 + 1} mate {2**64 + 1}",
        f"wtime {2**64} btime {2**64} movestogo {2**64}",
        "depth 1000",
        f"depth {2**32 + 1}",
    ],
)
def test_huge_limits_do_not_wrap_round(host, limits):
    host.send(f"go {limits}")
    said = host.read_until((f"info depth {SHALLOW} ", "bestmove"))
    assert said[-1].startswith("info")
    host.send("stop")
    SearchOutput(said + host.read_until("bestmove")).check(chess.Board())


@needs_proc
def test_hash_above_four_gigabytes_is_used_or_refused(start):
    host = start()
    host.ask()
    said = host.ask("setoption name Hash value 4100")
    assert said or megabytes(host.process.pid, "VmRSS") > 4100
    assert search(host, chess.Board(), "depth 6").best.number("hashfull") < 10


def test_info_keeps_coming_while_one_iteration_goes_on(host):
    # So many lines make one iteration outlast the gap between reports.
    host.send("setoption name MultiPV value 20", "go infinite")
    while " currmove " not in (line := host.read_line()):
        pass
    report = InfoLine(line)
    assert chess.Move.from_uci(line.split()[4]) in chess.Board().legal_moves
    assert 1 <= report.number("currmovenumber") <= 20 and report.number("nodes") > 0
    host.answer("stop")


@pytest.mark.parametrize(
    "limits",
    [f"wtime 300 btime 300 winc {TEN_DAYS} binc {TEN_DAYS}", "wtime 300 btime 300 movestogo 1"],
)
def test_the_clock_caps_a_generous_allowance(host, limits):
    best = search(host, chess.Board(), limits).best
    assert best.number("depth") > 1 and best.number("time") < 3000


def test_a_long_game_with_no_increment_is_still_searched(host):
    board = board_after(moves="g1f3 g8f6 f3g1 f6g8 " * 149 + "e2e4 e7e5")
    best = search(host, board, "wtime 5000 btime 5000").best
    assert board.fullmove_number == 300
    assert best.number("depth") > 1 and best.number("time") < 2500


def test_movetime_counts_from_go_and_not_from_position(host):
    host.ask("position startpos")
    time.sleep(0.4)
    best = host.answer("go movetime 200").check(chess.Board()).best
    assert best.number("depth") > 1 and best.number("time") < 3000


def test_movetime_counts_from_ponderhit(host):
    host.send("go ponder movetime 200")
    time.sleep(0.3)
    said = host.ask()
    assert not any(line.startswith("bestmove") for line in said)
    host.send("ponderhit")
    SearchOutput(said + host.read_until("bestmove")).check(chess.Board())


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("first", ["depth 3", "nodes 500", "movetime 1", "wtime 1"])
def test_the_first_limit_reached_ends_the_search(host, first, is_reversed):
    distant = {"depth": 99, "nodes": 10**12, "movetime": TEN_DAYS, "wtime": TEN_DAYS, "mate": 1}
    limits = [first] + [f"{name} {value}" for name, value in distant.items() if name not in first]
    best = search(host, chess.Board(), " ".join(limits[::-1] if is_reversed else limits)).best
    assert best.number("depth") == 3 if "depth" in first else best.number("depth") < SHALLOW
    assert "nodes" not in first or best.number("nodes") <= 500


@pytest.mark.parametrize(
    "limits",
    ["searchmoves a2a3 e2e5 h2h4 depth 3", "depth 3 searchmoves nonsense a2a3 h2h4 a2a3"],
)
def test_searchmoves_keeps_to_its_legal_moves(host, limits):
    host.send("setoption name MultiPV value 5")
    answer = search(host, chess.Board(), limits)
    assert {variation.moves[0] for variation in answer.variations} == {"a2a3", "h2h4"}
    assert "not legal" in answer.notices[0]


@pytest.mark.usefixtures("book")
def test_searchmoves_binds_the_book(host):
    clock = "wtime 300 btime 300"
    assert search(host, chess.Board(), clock).move == "a2a3"
    assert search(host, chess.Board(), f"{clock} searchmoves h2h3 e2e5 e2e4").move == "h2h3"
    assert search(host, chess.Board(), f"{clock} searchmoves b2b4").move == "b2b4"


@pytest.mark.parametrize("uses_syzygy", [False, True])
def test_searchmoves_binds_the_tables(host, uses_syzygy):
    if uses_syzygy:
        host.send(f"setoption name SyzygyPath value {reference_path('syzygy')}")
    board = chess.Board("8/8/8/4k3/8/8/3R4/4K3 w - - 0 1")
    assert search(host, board, "depth 4 searchmoves d2d4 e1e3").move == "d2d4"  # It loses the rook.


def test_go_mate_stops_when_the_mate_is_proved(host):
    board = chess.Board("7k/8/8/8/8/8/R7/1R2K3 w - - 0 1")
    assert 0 < search(host, board, "mate 3").best.mate <= 3
    board = chess.Board("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1")
    assert search(host, board, "mate 3").best.mate == 3


@pytest.mark.usefixtures("book")
@pytest.mark.parametrize("fen", [chess.STARTING_FEN, ROOK_ENDING, ONLY_MOVE, MATE_IN_ONE])
@pytest.mark.parametrize(
    ("go", "release"),
    [
        ("go", "stop"),
        ("go infinite", "stop"),
        ("go ponder wtime 50 btime 50", "stop"),
        ("go ponder wtime 50 btime 50", "ponderhit"),
    ],
)
def test_no_move_comes_until_it_is_asked_for(host, fen, go, release):
    host.send(f"position fen {fen}", go)
    said = host.read_until("info depth")
    time.sleep(0.06)
    said += host.ask()
    assert not any(line.startswith("bestmove") for line in said)
    host.send(release)
    SearchOutput(said + host.read_until("bestmove")).check(chess.Board(fen))


@needs_proc
@pytest.mark.parametrize(
    ("fen", "go"),
    [
        (MATE_IN_ONE, "go infinite"),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", "go infinite"),
        (chess.STARTING_FEN, "go ponder depth 2"),
    ],
)
def test_no_cpu_is_burnt_once_nothing_is_left_to_search(host, fen, go):
    host.send(f"position fen {fen}", go)
    said = host.read_until("info depth")
    wait_until_idle(host.process.pid)
    said += host.ask()
    assert not any(line.startswith("bestmove") for line in said)
    host.send("stop")
    SearchOutput(said + host.read_until("bestmove")).check(chess.Board(fen))
