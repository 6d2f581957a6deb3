"""Scores, with python-chess's as the judge."""

import dataclasses

import chess
import chess.engine
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coachwhip import Engine, Limits, Score

SCORES = st.builds(Score, st.integers(-20_000, 20_000), turn=st.booleans()) | st.builds(
    Score, mate=st.integers(-3, 3), turn=st.booleans()
)


def theirs(score):
    relative = chess.engine.Cp(score.centipawns) if score.mate is None else None
    return chess.engine.PovScore(relative or chess.engine.Mate(score.mate), score.turn)


@given(SCORES, SCORES)
def test_order_and_sides_are_those_of_python_chess(one, other):
    left, right = theirs(one), theirs(other)
    assert (one < other, one >= other) == (left.relative < right.relative, not one < other)
    assert (one.white() < other.white()) == (left.white() < right.white())
    assert (one.white() == other.white()) == (left.white() == right.white())
    assert one.pov_score().white() == one.white().pov_score().white() == left.white()
    assert one.white().turn == chess.WHITE


@pytest.mark.parametrize(
    ("fen", "text", "for_white"),
    [
        ("3r2k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 1", "#1", "#-1"),
        ("6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1", "#1", "#1"),
        ("R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1", "#0", "#+0"),
        ("8/8/8/3k4/8/8/8/K7 b - - 0 1", "+0.00", "+0.00"),
        ("8/8/8/8/8/1k6/7r/K7 b - - 0 1", "#1", "#-1"),
    ],
)
def test_a_search_knows_whose_score_it_gives(fen, text, for_white):
    with Engine(hash_mb=1) as engine:
        score = engine.search(fen, Limits(depth=3)).score
        assert engine.evaluate(fen).turn == score.turn == chess.Board(fen).turn
    assert (str(score), f"{score.white():>6}") == (text, for_white.rjust(6))


def test_the_side_is_not_part_of_the_value():
    score = Score(35, turn=chess.BLACK)
    assert (score, hash(score), repr(score)) == (Score(35), hash(Score(35)), repr(Score(35)))
    assert dataclasses.asdict(score) == {"centipawns": 35, "mate": None, "turn": score.turn}
    assert dataclasses.replace(score, centipawns=9).white() == Score(-9)
