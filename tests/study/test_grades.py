import math
from dataclasses import asdict
from statistics import fmean
from xml.etree import ElementTree

import chess
import pytest

from coachwhip import CoachwhipError
from coachwhip.board.conversion import board_from
from coachwhip.study import grade
from coachwhip.study.endings.lessons import LESSONS
from tests.study.support import played, plies_to_mate, report_of, stated_cost


@pytest.mark.parametrize(("ending", "count"), [("krk", 175_168), ("kqk", 144_508)])
def test_all_positions_are_as_many_as_published(ending, count):
    assert len(LESSONS[ending].won_placements(None, seed=0)) == count


def test_a_grade_sums_up_the_games_that_the_command_plays(capsys):
    lesson, optimal, wasted = LESSONS["krk"], [], []
    for placement in lesson.won_placements(20, seed=3):
        board = board_from(lesson.position_at(placement))
        game = report_of(capsys, "krk", "--fen", board.fen(), "--depth", "4", "--repeats", "allow")
        optimal.append(plies_to_mate(played(board, game["moves"][:1])) < plies_to_mate(board))
        if played(board, game["moves"]).is_checkmate():
            wasted.append((len(game["moves"]) - plies_to_mate(board)) / 2)
    [result] = grade("krk", depths=[4], sample=20, seed=3)
    assert 0 < result.won < 1
    assert (result.optimal, result.won) == (fmean(optimal), len(wasted) / 20)
    assert result.wasted == pytest.approx(fmean(wasted))


@pytest.mark.parametrize("ending", LESSONS)
def test_the_stated_cost_in_plain_python_gets_the_built_in_grades(ending):
    seen = []

    def cost(board):
        assert board.is_valid() and not board.is_game_over()
        seen.append(board.epd())
        return stated_cost(board) / 1024

    settings = {"depths": [1, 2, 3], "sample": 2}
    assert grade(ending, cost, **settings) == grade(ending, **settings)
    assert len(seen) == len(set(seen))


def test_the_tablebase_as_a_cost_gets_full_marks():
    [result] = grade("kqk", plies_to_mate, depths=[1], sample=10)
    assert (result.optimal, result.won, result.wasted) == (1, 1, 0)


@pytest.mark.parametrize("cost", [math.inf, -(10**400)], ids=["high", "low"])
def test_no_cost_hides_a_mate(cost):
    settings = {"depths": [3], "sample": 10}
    [extreme], [level] = (grade("kqk", lambda _, c=c: c, **settings) for c in (cost, 0))
    assert extreme == level and level.won > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"ending": "kpk"}, "'kpk'"),
        ({"cost": 3}, "function"),
        ({"cost": lambda _: None}, "is None, not a number"),
        ({"cost": lambda _: math.nan}, "is nan, not a number"),
        ({"depths": 3}, "depths"),
        ({"depths": [0]}, "depths"),
        ({"depths": [21]}, "depths"),
        ({"sample": 0}, "sample"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(CoachwhipError, match=cause):
        grade(**{"ending": "krk", **arguments})


def test_a_students_own_error_reaches_them():
    with pytest.raises(ZeroDivisionError):
        grade("krk", lambda board: 1 / len(board.pieces(chess.PAWN, chess.WHITE)))


def test_the_command_compares_monte_carlo_at_equal_nodes(capsys, tmp_path):
    arguments = ["grade", "kqk", "--depth", "2", "--sample", "20", "--svg", str(tmp_path / "g.svg")]
    report = report_of(capsys, *arguments)
    assert report["minimax"] == [asdict(each) for each in grade("kqk", depths=[1, 2], sample=20)]
    assert [row["nodes"] for row in report["mcts"]] == [row["nodes"] for row in report["minimax"]]
    assert report_of(capsys, *arguments) == report != report_of(capsys, *arguments, "--seed", "2")
    texts = set(ElementTree.parse(tmp_path / "g.svg").getroot().itertext())
    assert {"minimax", "Monte Carlo"} <= texts
