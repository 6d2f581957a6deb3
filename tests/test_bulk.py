"""`evaluate_many` and `search_many`, which must give what single calls give."""

import itertools
import random
import threading
import tracemalloc
from dataclasses import replace

import chess
import chess.engine
import numpy as np
import pytest

from coachwhip import CoachwhipError, Control, Engine, Limits, PositionError
from tests.games import KIWIPETE, random_game
from tests.support import all_end, running_threads

BOARDS = [board.copy() for seed in range(4) for board in random_game(seed, 300)]
SPECIAL = [
    "startpos",
    "7k/5Q2/6K1/p7/P7/8/8/8 b - - 0 1",  # Stalemate.
    "R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1",  # Checkmate.
    "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1",
    "6k1/5ppp/8/8/8/8/5PPP/2R1r1K1 w - - 99 80",
    "8/8/8/3k4/8/8/1R6/K7 w - - 0 1",  # In the tablebases,
    "8/8/8/3k4/8/1r6/1R4p1/K6B w - - 0 1",  # and near them.
    "8/8/8/2k5/3Pp3/8/6PP/4K3 b - d3 0 1",
    "r3k2r/1P6/8/8/8/8/6p1/R3K2R w KQkq - 0 1",
    f"\ufeff{KIWIPETE}\n",
]
FENS = SPECIAL + [board.shredder_fen() for board in BOARDS]
BAD = ["8/8/8/8/8/8/8/8 w - - 0 1", "", None, float("nan"), "caf\xe9", f"{KIWIPETE[:9]}\0"]


@pytest.fixture
def engine():
    with Engine(hash_mb=1) as engine:
        yield engine


def untimed(results):
    return [(replace(result, seconds=0), result.score.turn) for result in results]


def one_by_one(engine, positions, limits):
    for position in positions:
        engine.new_game()
        yield engine.search(position, limits)


@pytest.mark.parametrize("threads", [1, 3])
def test_evaluations_equal_single_ones(engine, threads):
    engine.configure(threads=threads)
    expected = [engine.evaluate(fen).centipawns for fen in FENS]
    scores = engine.evaluate_many(FENS * 4)
    assert (scores.dtype, scores.tolist()) == (np.int32, expected * 4)
    assert engine.evaluate_many(np.array(SPECIAL)).tolist() == expected[: len(SPECIAL)]
    assert engine.evaluate_many(BOARDS).tolist() == expected[len(SPECIAL) :]
    assert engine.evaluate_many([]).shape == (0,)


@pytest.mark.parametrize(
    ("limits", "multipv", "step"),
    [
        (Limits(depth=1), 1, 5),
        (Limits(depth=1), 3, 9),
        (Limits(depth=2), 1, 9),
        (Limits(nodes=1), 1, 19),
        (Limits(nodes=2500), 1, 29),
        (Limits(nodes=2500), 2, 47),
        (chess.engine.Limit(depth=7), 1, 47),
        (Limits(depth=4, movetime=600), 1, 47),
        (Limits(nodes=300_000), 1, 0),
    ],
)
def test_searches_equal_single_ones_in_any_order_on_any_threads(engine, limits, multipv, step):
    positions = SPECIAL + FENS[::step] + BOARDS[5::step] if step else ["startpos", KIWIPETE]
    engine.configure(multipv=multipv)
    expected = untimed(one_by_one(engine, positions, limits))
    assert untimed(engine.search_many(positions, limits)) == expected
    if step:
        order = random.Random(0).sample(range(len(positions)), len(positions))
        engine.configure(threads=3)
        shuffled = engine.search_many((positions[index] for index in order), limits)
        assert untimed(shuffled) == [expected[index] for index in order]


def test_a_result_has_every_field_that_its_constructor_would_set(engine):
    [result] = engine.search_many([KIWIPETE], Limits(depth=1))
    for report in (result, *result.lines):
        assert vars(report) == vars(replace(report))


def test_a_boards_moves_count_for_repetition(engine):
    board = chess.Board("6k1/6pp/8/8/8/8/1Q4PP/6K1 w - - 0 1")
    for move in ["Kh1", "Kh8", "Kg1", "Kg8", "Kh1", "Kh8", "Kg1"]:
        board.push_san(move)
    with_moves, without = engine.search_many([board, board.fen()], Limits(depth=4))
    assert (board.san(with_moves.move), with_moves.score.centipawns) == ("Kg8", 0)
    assert without.score < with_moves.score


@pytest.mark.parametrize(
    "start", ["startpos", chess.STARTING_FEN, chess.Board().epd(), f"{chess.Board().epd()} hmvc 0;"]
)
def test_moves_after_a_fen_are_played_and_count_for_repetition(engine, start):
    moves, board = "e2e4 g8f6 d1h5 f6h5 g1f3 h5f6 f3g1 f6h5 g1f3 h5f6 f3g1 f6h5", chess.Board()
    for move in moves.split():
        board.push_uci(move)
    text, limits = f"{start} moves {moves}", Limits(depth=3)
    expected = untimed(one_by_one(engine, [board], limits))
    assert untimed(one_by_one(engine, [text], limits)) == expected
    assert untimed(engine.search_many([text], limits)) == expected
    assert expected[0][0].score.centipawns == 0  # A queen down, White repeats.
    assert engine.evaluate_many([text]).tolist() == [engine.evaluate(board).centipawns]
    with pytest.raises(PositionError, match=r"^position 1: 'e2e5' is not a legal move"):
        engine.evaluate_many([start, f"{start} moves e2e5"])


@pytest.mark.parametrize("remark", ['c0 "White moves first";', 'bm e4; c0 "a; moves b";', "moves"])
def test_the_word_moves_alone_or_in_a_comment_plays_nothing(engine, remark):
    with_remark, without = engine.evaluate_many([f"{chess.Board().epd()} {remark}", "startpos"])
    assert with_remark == without


def test_one_board_may_be_moved_on_between_positions(engine):
    fens = [board.fen() for board in random_game(0, 40)]
    assert engine.evaluate_many(random_game(0, 40)).tolist() == engine.evaluate_many(fens).tolist()
    results = list(engine.search_many(random_game(0, 40), Limits(depth=1)))
    assert all(
        chess.Board(fen).is_legal(each.move) for fen, each in zip(fens, results, strict=True)
    )


@pytest.mark.parametrize("bad", BAD)
def test_a_bad_position_is_named_by_its_index(engine, bad):
    positions, results = [KIWIPETE] * 1500 + [bad, KIWIPETE], []
    with pytest.raises(PositionError, match=r"^position 1500: \S"):
        engine.evaluate_many(positions)
    with pytest.raises(PositionError, match=r"^position 20: ") as caught:
        results.extend(engine.search_many(positions[1480:], Limits(depth=1)))
    assert (caught.value.index, len(results)) == (20, 20)


def test_on_error_lets_the_rest_go_on(engine):
    positions, errors = [each for bad in BAD for each in (KIWIPETE, bad)], []
    scores = engine.evaluate_many(positions, on_error=errors.append)
    assert np.isnan(scores).tolist() == [False, True] * len(BAD)
    assert set(scores[::2]) == {engine.evaluate(KIWIPETE).centipawns}
    results = engine.search_many(positions, Limits(depth=2), on_error=errors.append)
    assert [result is None for result in results] == [False, True] * len(BAD)
    assert [error.index for error in errors] == list(range(1, len(positions), 2)) * 2
    assert "no kings" in str(errors[0])


def test_an_error_in_the_iterable_comes_after_the_results_before_it(engine):
    def positions():
        yield from FENS[:50]
        raise OSError("the disk is gone")

    results = []
    with pytest.raises(OSError, match="disk"):
        results.extend(engine.search_many(positions(), Limits(depth=1)))
    assert len(results) == 50


@pytest.mark.parametrize(
    ("positions", "limits", "cause"),
    [
        (KIWIPETE, Limits(depth=1), "in a list"),
        ([KIWIPETE], Limits(), "needs a limit"),
        ([KIWIPETE], Limits(depth=1, ponder=True), "needs a limit"),
        ([KIWIPETE], 12, r"Limits\(depth=12\)"),
    ],
)
def test_a_slip_is_refused_at_the_call(engine, positions, limits, cause):
    with pytest.raises(CoachwhipError, match=cause):
        engine.search_many(positions, limits)


def test_text_in_place_of_a_function_or_a_move_is_refused_at_the_call(engine):
    for name, call in [
        ("on_error", lambda: engine.search_many([], Limits(depth=1), on_error="skip")),
        ("on_error", lambda: engine.evaluate_many([], on_error="skip")),
        ("on_progress", lambda: engine.search(KIWIPETE, Limits(depth=1), "print")),
        ("on_notice", lambda: Engine(on_notice="print")),
        ("root_moves", lambda: Limits(root_moves=["a2a3"])),
        ("root_moves", lambda: Limits(root_moves=chess.Move.from_uci("a2a3"))),
    ]:
        with pytest.raises(CoachwhipError, match=f"^{name} must be a"):
            call()


def test_an_endless_iterable_is_searched_in_flat_memory(engine):
    results = engine.search_many(itertools.cycle(FENS[20:200]), Limits(depth=1))
    tracemalloc.start()
    try:
        held = []
        for _ in range(2):
            assert sum(1 for _ in itertools.islice(results, 3000)) == 3000
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[1] < held[0] + 600_000


def test_the_engine_is_free_between_results_and_keeps_its_game(engine):
    engine.search(KIWIPETE, Limits(depth=5))
    second = engine.search(KIWIPETE, Limits(depth=5)).nodes
    engine.new_game()
    engine.search(KIWIPETE, Limits(depth=5))
    for _ in engine.search_many(SPECIAL, Limits(depth=3)):
        engine.evaluate_many(SPECIAL)
    assert engine.search(KIWIPETE, Limits(depth=5)).nodes == second


@pytest.mark.parametrize("limits", [Limits(depth=100), Limits(movetime=600)])
def test_a_control_ends_it_with_no_half_searched_result(engine, limits):
    control = Control()
    threading.Timer(0.05, control.stop).start()
    assert list(engine.search_many(itertools.repeat(KIWIPETE), limits, control=control)) == []


@pytest.mark.parametrize("is_dropped", [True, False])
def test_searches_in_hand_end_with_their_iterator_or_their_engine(engine, is_dropped):
    before = running_threads()
    results = engine.search_many([SPECIAL[2], KIWIPETE, KIWIPETE], Limits(depth=100))
    assert next(results).score.mate == 0
    started = running_threads() - before
    if is_dropped:
        del results
    else:
        engine.close()
        with pytest.raises(CoachwhipError, match="closed"):
            next(results)
    assert started and all_end(started)
