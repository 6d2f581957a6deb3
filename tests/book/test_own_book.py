"""The book as a GUI meets it, through the engine's own process."""

import chess
import chess.engine
import chess.polyglot
import pytest

from bench.processes.host import Host, engine_command, notices_in
from coachwhip.book.book_moves import built_in_book
from tests.book.support import code_of, write_book

CASTLING_FEN = "4k3/pppp4/8/8/8/8/PPPP4/4K2R w K - 0 1"


def entry(fen, uci, weight):
    board = chess.Board(fen)
    return chess.polyglot.zobrist_hash(board), code_of(board, chess.Move.from_uci(uci)), weight


@pytest.fixture
def host(tmp_path):
    """With a book of moves that no search would choose."""
    weights = {"g2g4": 6, "f2f3": 4, "h2h4": 0, "e2e5": 99}
    entries = [entry(chess.STARTING_FEN, *each) for each in weights.items()]
    book = write_book(tmp_path / "my böök.bin", [*entries, entry(CASTLING_FEN, "e1g1", 1)])
    with Host() as host:
        host.ask("uci", f"setoption name BookFile value {book}", "position startpos")
        yield host


def options(**values):
    return [f"setoption name {name} value {value}" for name, value in values.items()]


def test_the_options_decide_whether_and_how_the_book_is_used(host):
    def moves(count, command="go depth 4"):
        return {host.answer(command).check(chess.Board()).move for _ in range(count)}

    assert not moves(1) & {"g2g4", "f2f3"}
    host.ask(*options(OwnBook="true"))
    assert moves(50) == {"g2g4", "f2f3"}
    assert moves(9, "go depth 4 searchmoves f2f3 e2e4") == {"f2f3"}
    assert moves(1, "go depth 4 searchmoves h2h4 e2e4") <= {"h2h4", "e2e4"}
    host.ask(*options(BookSelection="best"))
    assert moves(20) == {"g2g4"}


def test_the_book_ends_at_its_depth(host):
    host.ask(*options(OwnBook="true", BookDepth=4))
    for knights, is_in_book in [("", True), ("g1f3 g8f6 f3g1 f6g8", False)]:
        move = host.answer(f"position startpos moves {knights}", "go depth 4").move
        assert (move in {"g2g4", "f2f3"}) == is_in_book


def test_analysis_searches_and_pondering_waits(host):
    host.send(*options(OwnBook="true", BookSelection="best"), "go infinite")
    host.read_until("info depth 4")
    assert host.answer("stop").move != "g2g4"
    assert not any("bestmove" in line for line in host.ask("go ponder wtime 999 btime 999"))
    assert host.answer("ponderhit").move == "g2g4"


def test_python_chess_gets_searched_lines_in_analysis_and_the_book_in_play():
    board, limit = chess.Board(), chess.engine.Limit(depth=5)
    with chess.engine.SimpleEngine.popen_uci(engine_command()) as engine:
        engine.configure({"OwnBook": True})
        assert engine.analyse(board, limit)["depth"] == 5
        assert [line["depth"] for line in engine.analyse(board, limit, multipv=2)] == [5, 5]
        assert engine.play(board, limit, info=chess.engine.INFO_BASIC).info["nodes"] == 0


def test_several_lines_are_searched_for_a_host_that_names_no_mode(host):
    host.ask(*options(OwnBook="true", MultiPV=2))
    assert host.answer("go depth 4").best.number("depth") == 4


@pytest.mark.parametrize(("chess960", "move"), [("false", "e1g1"), ("true", "e1h1")])
def test_castling_is_written_as_the_host_expects(host, chess960, move):
    host.ask(*options(OwnBook="true", UCI_Chess960=chess960))
    assert host.answer(f"position fen {CASTLING_FEN}", "go depth 1").move == move


def test_a_bad_file_is_named_and_the_built_in_book_takes_over(host, tmp_path):
    (tmp_path / "short.bin").write_bytes(bytes(range(1, 10)))
    said = host.ask(*options(OwnBook="true", BookSelection="best", BookFile=tmp_path / "short.bin"))
    assert "short.bin" in notices_in(said)[0]
    with chess.polyglot.open_reader(built_in_book()) as reader:
        expected = reader.find(chess.Board()).move.uci()
    answer = host.answer("go depth 12")
    assert (answer.move, answer.best.number("nodes")) == (expected, 0)
