"""Draws that lie far beyond the horizon."""

import itertools

import chess
import chess.syzygy
import pytest

from bench.tablebases import random_boards
from coachwhip import Engine, Limits
from coachwhip.board.conversion import position_from
from coachwhip.driver.program import ENGINE
from coachwhip.pgn.games import read_game
from coachwhip.pool import Analyst
from coachwhip.review.examination import Examiner
from coachwhip.review.searches import DEFAULT_LIMITS
from coachwhip.search.leads import value_to_search_by
from coachwhip.tablebase.outcomes import DRAWN
from tests.reference import reference_path
from tests.search.program import PARTS
from tests.tablebase.support import endgames_with, probed, verdict_of


@pytest.fixture(scope="module")
def engine():
    with Engine() as engine:
        yield engine


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/4k3/8/8/8/KBN5 w - - 60 99",
        "8/8/8/4k3/8/8/8/KBN5 b - - 60 99",
        "8/8/8/3rk3/8/8/8/KQ6 w - - 90 99",
    ],
)
def test_a_mate_that_the_fifty_move_rule_forbids_is_a_draw(engine, fen):
    line = engine.search(fen, Limits(depth=4)).lines[0]
    assert line.score.centipawns == 0
    assert line.wdl[1] > 800


@pytest.mark.parametrize("name", ["KBNK", "KBBK", "KQKR", "KRKN", "KQKN"])
def test_syzygy_agrees_with_each_mate_that_is_called_too_late(name):
    endgames, late = endgames_with(), 0
    with chess.syzygy.open_tablebase(str(reference_path("syzygy"))) as oracle:
        for number, board in enumerate(itertools.islice(random_boards(name), 300)):
            if board.is_game_over() or not (plies_to_reset := abs(oracle.probe_dtz(board))):
                continue
            tables = verdict_of(endgames, board).tables
            board.halfmove_clock = 50 + number % 50
            if probed(tables, board)[0] == DRAWN:
                late += 1
                assert board.halfmove_clock + plies_to_reset >= 100
    assert late


def test_a_rook_that_checks_for_ever_or_is_taken_with_stalemate_holds(engine):
    board = chess.Board("7k/1R5P/8/2K5/8/1P6/8/r7 b - - 0 50")
    for each in board, board.mirror(), board.transform(chess.flip_horizontal):
        line = engine.search(each, Limits(nodes=300_000)).lines[0]
        assert abs(line.score.centipawns) < 70
        assert line.wdl[1] == max(line.wdl)


@pytest.mark.parametrize(
    ("fen", "move"),
    [("8/8/8/4k3/8/8/8/KBN5 w - - 60 99", "Kb2"), ("7k/1R5P/8/2K5/8/1P6/8/r7 b - - 0 50", "Rc1+")],
)
def test_a_review_takes_both_for_draws(engine, fen, move):
    game = read_game(f'[FEN "{fen}"]\n\n{move} *')
    (findings,) = Examiner([Analyst(engine)], DEFAULT_LIMITS).examine([game])
    assert [abs(each.score.centipawns) < 100 for each in findings] == [True, True]


def test_a_rook_that_can_be_taken_without_stalemate_loses(engine):
    result = engine.search("7k/5Q2/8/3K4/8/8/P7/1r6 b - - 0 1", Limits(nodes=300_000))
    assert result.score.pov_score().relative.score(mate_score=10_000) < -500


@pytest.mark.parametrize("name", ["KQKP", "KRKP", "KPK"])
def test_only_a_stalemate_is_evaluated_as_one(name):
    stalemates = 0
    for board in itertools.islice(random_boards(name), 3000):
        if not board.is_check() and board.turn == chess.BLACK:
            value = PARTS[value_to_search_by](position_from(board, ENGINE), -400)
            stalemates += value == 0
            assert value != 0 or board.is_stalemate()
    assert stalemates or name != "KQKP"
