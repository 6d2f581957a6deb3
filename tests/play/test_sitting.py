from dataclasses import replace

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coachwhip import Engine, Limits
from coachwhip.pgn.games import read_game
from coachwhip.play import sitting as sitting_module
from coachwhip.play.record import Record
from coachwhip.play.sitting import Sitting
from coachwhip.play.terms import Terms
from coachwhip.play.time_control import TimeControl, clock_comment, clock_face
from coachwhip.settings import Settings
from tests.play.support import GIVEN_AWAY
from tests.support import games_in

TERMS = Terms(chess.WHITE, "Al", limits=Limits(depth=4))
BLITZ = TimeControl(180, 2)
LEVEL_ROOKS = "8/3rk3/8/8/8/8/4KR2/8 {} - - {} 60"


@pytest.fixture(scope="module")
def engine():
    with Engine() as engine:
        yield engine


@pytest.fixture
def wait(monkeypatch):
    """Time passes only when this is called."""
    waits = []
    monkeypatch.setattr(sitting_module, "monotonic", lambda: sum(waits))
    return waits.append


def sit(engine, moves="", fen=chess.STARTING_FEN, **terms):
    record = Record(read_game(f'[FEN "{fen}"]\n\n{moves} *'))
    return Sitting(engine, record, replace(TERMS, **terms), may_resign=True)


def test_a_clock_runs_on_its_own_turn_and_is_restored_by_undo(engine, wait):
    sitting = sit(engine, clock=BLITZ)
    for move, seconds in [("e2e4", 10), ("g1f3", 30)]:
        sitting.start_clock()
        wait(seconds)
        sitting.play(chess.Move.from_uci(move))
        wait(1000)  # As when the tutor has asked a question.
        sitting.take_engines_turn()
    assert [node.clock() for node in games_in(sitting.pgn())[0].mainline()] == [172, 182, 144, 184]
    sitting.undo()
    assert list(map(sitting.seconds_left, chess.COLORS)) == [172, 182]


@pytest.mark.parametrize(
    ("fen", "result"), [(chess.STARTING_FEN, "0-1"), ("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "1/2-1/2")]
)
def test_running_out_of_time_loses_unless_the_other_side_cannot_mate(engine, wait, fen, result):
    sitting = sit(engine, fen=fen, clock=BLITZ)
    sitting.start_clock()
    wait(179)
    assert not sitting.call_flag()
    wait(1)
    assert sitting.call_flag()
    assert sitting.result == result


def test_the_engine_plays_on_when_its_resignation_is_taken_back(engine):
    sitting = sit(engine, GIVEN_AWAY)
    assert (sitting.take_engines_turn(), sitting.result) == (None, "1-0")
    sitting.undo()
    assert sitting.take_engines_turn()


@pytest.mark.parametrize(
    "game",
    [
        {"moves": "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4"},
        {"moves": "1. e4 e5 2. Nf3 Nc6 3. Bb5 Qh4 4. Nxh4"},
        {
            "moves": "1. Kb1 Kd6 2. Ka1 Ke5 3. Kb1 Kf6 4. Kc2",
            "fen": "8/8/8/4k3/8/8/Q7/K7 w - - 0 1",
        },
        {"moves": GIVEN_AWAY + " { [%clk 0:00:10] }", "clock": BLITZ},
    ],
    ids=["level", "only just lost", "set up for practice", "the person is short of time"],
)
def test_the_engine_does_not_resign(engine, game):
    assert sit(engine, **game).take_engines_turn()


@pytest.mark.parametrize(
    ("game", "refusal"),
    [
        ({"moves": "1. a3 a6"}, "it is too early"),
        ({"moves": "1. e4 e5 2. Qh5 Nf6 3. a3 Nxh5"}, "it likes its position"),
        ({"moves": "1. e4 e5 2. Nf3 Qh4 3. Nxh4 a6"}, None),
        ({"fen": LEVEL_ROOKS.format("w", 90)}, None),
    ],
)
def test_the_answer_to_an_offer_of_a_draw(engine, game, refusal):
    sitting = sit(engine, **game)
    assert (sitting.offer_draw(), sitting.result) == (refusal, "*" if refusal else "1/2-1/2")


@pytest.mark.parametrize(("idle_plies", "is_offered"), [(0, False), (79, True), (82, False)])
def test_the_engine_offers_a_draw_now_and_then_in_a_dead_ending(engine, idle_plies, is_offered):
    sitting = sit(engine, fen=LEVEL_ROOKS.format("b", idle_plies))
    sitting.take_engines_turn()
    assert sitting.is_draw_offered == is_offered
    sitting.play(next(iter(sitting.board.legal_moves)))
    assert not sitting.is_draw_offered


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ({"moves": "1. e4 e5 2. Nf3"}, None),
        ({"moves": "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#"}, None),
        ({"moves": "1. e4 e5 2. Ba6"}, "Ba6 leaves the bishop on a6 hanging to "),
        ({"moves": "1. Qg6", "fen": "7k/8/8/6Q1/8/8/8/K7 w"}, "Qg6 draws the game by stalemate."),
    ],
)
def test_the_tutor_sees_at_full_strength_and_leaves_the_engine_weak(game, reason):
    with Engine(skill_level=0) as weak:
        sitting = sit(weak, **game)
        said = sitting.adviser.blunder_reason(sitting.board)
        assert said.startswith(reason) if reason else said is None
        assert weak.settings.skill_level == 0


def test_the_opening_in_the_tags_follows_an_undo(engine):
    sitting = sit(engine, "1. e4 e5 2. Nf3 Nc6 3. Bb5")
    assert games_in(sitting.pgn())[0].headers["Opening"] == "Ruy Lopez"
    while sitting.undo():
        pass
    assert "Opening" not in sitting.pgn()


@given(
    st.builds(
        Terms,
        colour=st.booleans(),
        name=st.sampled_from(["Al", "Coachwhip", 'a "b" \\', "棋士]"]),
        elo=st.integers(400, 2800),
        limits=st.builds(
            Limits,
            depth=st.none() | st.integers(1, 1000),
            nodes=st.none() | st.integers(1, 2**62),
            movetime=st.none() | st.integers(1, 10**9).map(lambda ms: ms / 1000),
        ),
        clock=st.none() | st.builds(TimeControl, st.integers(1, 10800), st.integers(0, 180)),
        has_tutor=st.booleans(),
    )
)
def test_the_terms_come_back_from_the_pgn(terms):
    record = Record.starting_from(chess.Board())
    record.set_tags(terms.tags(Settings(limit_strength=True, elo=terms.elo)))
    assert Terms.from_tags(read_game(record.game.text()).tags) == terms


@given(st.floats(0, 20_000))
def test_python_chess_reads_a_clock_comment(seconds):
    (game,) = games_in(f"1. e4 {clock_comment(seconds)} *")
    assert game.next().clock() == pytest.approx(seconds, abs=0.051)


def test_clock_faces():
    assert list(map(clock_face, [0, 0.1, 59.5, 3600])) == ["0:00", "0:01", "1:00", "1:00:00"]


def test_terms_may_be_typed_in_any_order():
    tags = {"White": "Al", "Black": "Coachwhip", "CoachwhipTerms": "tutor  movetime=2 version=1"}
    expected = Terms(chess.WHITE, "Al", limits=Limits(movetime=2), has_tutor=True)
    assert Terms.from_tags(tags | {"TimeControl": "-"}) == expected
