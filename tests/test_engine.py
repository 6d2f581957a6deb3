"""The Python API, with python-chess as the judge of every line."""

import re
import threading
import time
from pathlib import Path

import chess
import chess.polyglot
import pytest

import coachwhip
from bench.tablebases import known_mates
from coachwhip import CoachwhipError, Control, Engine, Limits
from coachwhip.benchmark import run_benchmark
from tests.book.support import code_of, write_book
from tests.games import KIWIPETE, random_game
from tests.reference import reference_path
from tests.support import all_end, running_threads


@pytest.fixture
def engine():
    with Engine() as engine:
        yield engine


def played(board, line):
    """The board at the line's end. Every move must be legal, and none may follow a draw."""
    board = board.copy()
    for index, move in enumerate(line.moves):
        assert move in list(board.legal_moves)
        is_drawn = board.is_repetition() or board.is_fifty_moves()
        assert not index or not (is_drawn or board.is_insufficient_material())
        board.push(move)
    if mate := line.score.mate:
        assert board.is_checkmate()
        assert len(line.moves) == (2 * mate - 1 if mate > 0 else -2 * mate)
    return board


@pytest.mark.parametrize("seed", range(6))
def test_every_reported_line_is_legal_and_reaches_its_mate(engine, seed):
    engine.configure(multipv=1 + seed % 3, threads=1 + seed // 4)
    for board in random_game(seed, plies=260):
        if board.ply() % 4 == 0 and any(board.legal_moves):
            reports, before = [], board.copy()
            result = engine.search(board, Limits(nodes=3000), reports.append)
            assert (board, board.move_stack) == (before, before.move_stack)
            assert reports[-1].lines == result.lines
            assert result.move == result.lines[0].moves[0]
            for line in (line for report in reports for line in report.lines):
                played(board, line)


def test_short_mates_are_found_at_their_true_length(engine):
    suite = known_mates(reference_path("mates/mates2000.epd"))
    problems = [(board.fen(), moves) for board, moves in suite if moves in (1, 2)]
    problems += [("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - -", 2)]
    problems += [("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -", 3)]
    for fen, moves in problems:
        result = engine.search(chess.Board(fen), Limits(mate=moves, nodes=5_000_000))
        assert result.score.mate == moves, fen


def test_one_thread_repeats_a_search_exactly(engine):
    def search():
        engine.new_game()
        result = engine.search(chess.Board(KIWIPETE), Limits(depth=9))
        return result.nodes, result.lines

    first = search()
    engine.configure(threads=3)
    engine.search(chess.Board(), Limits(depth=7))
    engine.configure(threads=1)
    assert search() == first


def test_bench_counts_the_same_nodes_each_time():
    first, second = [], []
    run_benchmark(6, first.append)
    run_benchmark(6, second.append)
    assert re.fullmatch(r"\d+ nodes \d+ nps", first[-1])
    assert first[-1].split()[0] == second[-1].split()[0]


def test_a_node_limit_is_kept(engine):
    assert engine.search(chess.Board(), Limits(nodes=20_000)).nodes in range(20_000, 20_010)


def test_several_lines_are_distinct_and_in_order(engine):
    engine.configure(multipv=4)
    board = chess.Board(KIWIPETE)
    lines = engine.search(board, Limits(depth=7)).lines
    assert len({line.moves[0] for line in lines}) == 4
    scores = [line.score.centipawns for line in lines]
    assert scores == sorted(scores, reverse=True)
    wanted = [board.parse_san(move) for move in ("a3", "O-O")]
    lines = engine.search(board, Limits(depth=5, root_moves=[*wanted, chess.Move.null()])).lines
    assert {line.moves[0] for line in lines} == set(wanted)


def test_the_losing_side_repeats_and_the_winning_side_does_not(engine):
    board = chess.Board("6k1/6pp/8/8/8/8/1Q4PP/6K1 w - - 0 1")
    for move in ["Kh1", "Kh8", "Kg1", "Kg8", "Kh1", "Kh8", "Kg1"]:
        board.push_san(move)
    result = engine.search(board, Limits(depth=6))
    assert (board.san(result.move), result.score.centipawns) == ("Kg8", 0)
    board.push(result.move)
    board.push(engine.search(board, Limits(depth=6)).move)
    assert not board.is_repetition(2)


@pytest.mark.parametrize(
    "fen",
    [
        "r3k3/7p/8/8/8/8/Q6P/1N2K3 b - - 120 90",
        "4k3/8/8/3r4/8/8/3Q4/6K1 w - - 120 90",
        "8/8/8/3k4/3B4/8/8/K7 w - - 0 1",
        "8/8/8/3k4/4N3/8/8/K7 w - - 0 1",
    ],
)
def test_a_drawn_position_gives_nothing_away(engine, fen):
    board = chess.Board(fen)
    board.push(engine.search(board, Limits(depth=6)).move)
    assert not any(board.generate_legal_captures())


def test_a_control_stops_an_endless_search_from_another_thread(engine):
    control = Control()
    threading.Timer(0.05, control.stop).start()
    assert engine.search(chess.Board(), control=control).move in chess.Board().legal_moves


def test_an_error_in_the_callback_ends_the_search_and_spares_the_engine(engine):
    with pytest.raises(CoachwhipError, match="busy"):
        engine.search(chess.Board(), on_progress=lambda _: engine.new_game())
    assert engine.search(chess.Board(), Limits(depth=3)).lines[0].depth == 3


def test_there_is_a_move_to_ponder_even_after_depth_one(engine):
    board = chess.Board()
    result = engine.search(board, Limits(depth=1))
    board.push(result.move)
    assert result.ponder_move in board.legal_moves


def test_perft_equals_python_chess(engine):
    board, expected = chess.Board(KIWIPETE), {}
    for move in board.legal_moves:
        board.push(move)
        expected[move] = board.legal_moves.count()
        board.pop()
    assert engine.perft(board, 2) == expected


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"hash_mb": 0}, "from 1 to"),
        ({"hash_mb": 1 << 25}, "not enough memory"),
        ({"threads": "2"}, "type int"),
        ({"colour": 1}, "no setting called colour"),
        ({"eval_file": "absent.cwn"}, "absent.cwn"),
        ({"book_file": "absent.bin"}, "absent.bin"),
    ],
)
def test_a_bad_setting_is_refused_and_play_goes_on(engine, settings, cause):
    before = engine.settings
    with pytest.raises(CoachwhipError, match=cause):
        engine.configure(**settings)
    assert engine.settings == before
    assert engine.search(chess.Board(), Limits(depth=2)).move


def test_a_closed_engine_ends_its_threads():
    before = running_threads()
    engine = Engine(threads=3)
    engine.search(chess.Board(), Limits(depth=3))
    started = running_threads() - before
    engine.close()
    assert len(started) == 3 and all_end(started)
    with pytest.raises(CoachwhipError, match="closed"):
        engine.new_game()


def test_a_weak_level_varies_its_moves_but_takes_a_free_queen(engine):
    engine.configure(limit_strength=True, elo=1000)
    limits = Limits(movetime=60)
    assert len({engine.search(chess.Board(), limits).move for _ in range(100)}) > 2
    board = chess.Board("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3")
    assert [board.san(engine.search(board, limits).move) for _ in range(30)].count("Nxh4") > 15


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (Path(__file__).parents[1] / page).read_text(encoding="utf-8")
    examples, names = re.findall(r"```python\n(.*?)```", text, re.DOTALL), {}
    assert examples
    for example in examples:
        exec(example, names)
    if "table" in names:
        assert names["table"]["score"].dtype == "int64"


def test_all_that_is_exported_is_documented():
    text = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in coachwhip.__all__ if f"`{name}" not in text] == []
    assert all(getattr(coachwhip, name) for name in coachwhip.__all__)


def test_reports_that_are_waiting_are_dropped_once_the_search_is_stopped(engine):
    control, reports = Control(), []

    def dawdle(progress):
        reports.append(progress)
        time.sleep(0.2)
        control.stop()

    result = engine.search(chess.Board(), Limits(depth=8), dawdle, control)
    assert [report.depth for report in reports] == [1, result.lines[0].depth]


def test_the_current_move_is_never_one_from_an_earlier_search(engine):
    for board in [chess.Board(), chess.Board().mirror()] * 5:
        control, reports = Control(), []
        control.started_at -= 5
        engine.search(board, Limits(depth=3), reports.append, control)
        assert {report.current_move for report in reports} <= {None, *board.legal_moves}


def test_pondering_with_no_limit_ends_at_ponderhit(engine):
    control = Control()
    threading.Timer(0.05, control.ponderhit).start()
    assert engine.search(chess.Board(), Limits(ponder=True), control=control).move
    assert control.ponderhit_at


def test_a_mate_by_a_quiet_move_after_a_queen_sacrifice_is_found(engine):
    board = chess.Board("r3r1k1/pp1q1pp1/4b1p1/3p2B1/3Q1R2/8/PPP3PP/4R1K1 w - - 0 1")
    assert engine.search(board, Limits(mate=4, nodes=3_000_000)).score.mate == 4


@pytest.mark.parametrize("pawns", ["P7/P7/8", "8/P7/P7", "P7/P7/P7"])
def test_a_bare_king_is_never_ahead(engine, pawns):
    board = chess.Board(f"k7/8/8/{pawns}/8/4K3 w - - 0 1")  # Drawn: the king holds the corner.
    for depth in range(1, 5):
        assert engine.search(board, Limits(depth=depth)).score.centipawns >= 0


def test_a_book_move_that_repeats_a_third_time_is_left_to_the_search(engine, tmp_path):
    board, sources = chess.Board(), []
    shuffle = [chess.Move.from_uci(move) for move in ("g1f3", "g8f6", "f3g1", "f6g8")]
    entries = []
    for move in shuffle:
        entries.append((chess.polyglot.zobrist_hash(board), code_of(board, move), 1))
        board.push(move)
    engine.configure(own_book=True, book_file=write_book(tmp_path / "shuffle.bin", entries))
    for move in shuffle:
        sources.append(engine.search(board, Limits(depth=2)).source)
        board.push(move)
    assert board.is_repetition()
    assert sources == ["book", "book", "book", "search"]
