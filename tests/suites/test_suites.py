import chess
import pytest

from coachwhip.driver.reports import Score
from coachwhip.errors import FileError, PositionError
from coachwhip.suites.marks import add_up, mark_attempt
from coachwhip.suites.problems import read_puzzle, read_suite
from coachwhip.suites.solvers import Attempt, BestSoFar
from tests.reference import reference_path

START = chess.Board().epd()
E4, D4, A3 = map(chess.Move.from_uci, ["e2e4", "d2d4", "a2a3"])


def marked(operations, *choices):
    timed = [BestSoFar(move, score, 1, second) for second, (move, score) in enumerate(choices)]
    return mark_attempt(read_puzzle(f"{START} {operations}"), Attempt(timed, 1))


def test_a_published_suite_is_read_as_python_chess_reads_it():
    path = reference_path("tactics/wacnew.epd")
    puzzles = read_suite(path, pytest.fail)
    for puzzle, line in zip(puzzles, path.read_text().splitlines(), strict=True):
        board, operations = chess.Board.from_epd(line)
        assert (puzzle.board.epd(), puzzle.name) == (board.epd(), operations["id"])
        assert (list(puzzle.best), list(puzzle.avoid)) == (
            operations["bm"],
            operations.get("am", []),
        )


@pytest.mark.parametrize(
    "tail",
    [
        ' bm e4 d4; id "a; b";',
        ' 0 1 id "a; b"; bm e2e4, d4!',
        ' 0 1; bm e4 d4 ; c0 "depth=20"; id “a; b”',
        ';\tbm\t"e4 d4";id "a; b";c0 "bm a3; x";',
    ],
)
def test_operations_are_read_as_people_write_them(tail):
    puzzle = read_puzzle(START + tail)
    assert (puzzle.best, puzzle.name, puzzle.points) == ((E4, D4), "a; b", {})


@pytest.mark.parametrize(("tail", "mate"), [("dm 3;", 3), ("bm #4;", 4), ("bm #-1;", -1)])
def test_mates(tail, mate):
    assert read_puzzle(f"{START} {tail}").mate == mate


@pytest.mark.parametrize(
    "tail", ['c0 "e4=10, d4=3";', 'c8 "10 3"; c9 "e2e4 d2d4";', 'c7 "e4 d4"; c8 "10 3"; c0 "x";']
)
def test_points(tail):
    marks = [marked(tail, (move, None)) for move in (E4, D4, A3)]
    assert [(mark.points, mark.is_solved) for mark in marks] == [(10, True), (3, False), (0, False)]
    assert (add_up(marks).points, add_up(marks).most_points) == (13, 30)


def test_a_promotion_may_earn_points():
    puzzle = read_puzzle('7k/P7/8/8/8/8/8/K7 w - - c0 "a8=Q+=10, a8=R+=9";')
    assert {move.uci(): value for move, value in puzzle.points.items()} == {"a7a8q": 10, "a7a8r": 9}


@pytest.mark.parametrize("tail", ["", "bm e5;", "dm x;", "bm #0;", 'c0 "e5=10";', "x" * 10_000])
def test_a_line_that_tests_nothing_playable_is_refused(tail):
    with pytest.raises(PositionError):
        read_puzzle(f"{START} {tail}")


def test_a_solution_dates_from_the_last_change_of_mind():
    assert marked("bm e4", *[(move, None) for move in (E4, A3, E4, E4)]).solved_after == 2
    assert not marked("bm e4", (E4, None), (A3, None)).is_solved
    assert [marked("am e4", (move, None)).is_solved for move in (E4, D4, None)] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("sign", [1, -1])
def test_mates_are_sorted_by_length_and_sign(sign):
    scores = [Score(mate=sign * length) for length in (4, 5, 3, -4)] + [Score(900)]
    marks = [marked(f"bm #{4 * sign}", (E4, score)) for score in scores]
    assert [mark.mate_verdict for mark in marks] == [
        "exact",
        "longer",
        "shorter",
        "wrong_sign",
        "missed",
    ]
    assert [mark.is_solved for mark in marks] == [True, False, True, False, False]
    mates = add_up(marks).mates
    assert (mates.problems, mates.found, mates.exact, mates.shorter, mates.wrong_sign) == (
        5,
        3,
        1,
        1,
        1,
    )


@pytest.mark.parametrize("operations", ["bm e4 +; am d4 a3;", "bm e4 !; am d4; am a3 ?;"])
def test_loose_marks_and_repeated_operations_are_read(operations):
    puzzle = read_puzzle(f"{START} {operations}")
    assert (puzzle.best, puzzle.avoid) == ((E4,), (D4, A3))


def test_chess960_may_be_asked_for():
    line = "4k3/8/8/8/8/8/8/4K1R1 w K - bm O-O;"
    assert read_puzzle(line, chess960=True).best == (chess.Move.from_uci("e1g1"),)


def test_too_long_a_suite_is_refused_before_a_line_is_parsed(tmp_path, monkeypatch):
    monkeypatch.delattr("coachwhip.suites.problems.read_puzzle")
    (tmp_path / "long.epd").write_text(f"{START} bm e4;\n" * 200_001)
    with pytest.raises(FileError, match="over 200,000 lines"):
        read_suite(tmp_path / "long.epd", print)
