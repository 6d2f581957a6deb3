import random
from collections import Counter

import chess
import numpy as np
import pytest

from bench.human.choice_fit import PLACES, Example, gradients
from bench.people import mates_with
from coachwhip import Control, Engine, Limits
from coachwhip.driver.skill import share_of_time
from coachwhip.opponent.cues import Opinion, cues_of, places_of
from coachwhip.opponent.levels import Level
from tests.games import random_game
from tests.support import result_between

NO_HURRY = Limits(movetime=3600)


def after(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


def moves_played(elo, board, times):
    with Engine(elo=elo) as engine:
        return Counter(board.san(engine.search(board, NO_HURRY).move) for _ in range(times))


def made_up_opinions(board, chooser):
    moves = sorted(board.legal_moves, key=str)
    return [Opinion(move, tuple(chooser.choices(range(-900, 900), k=4)), None) for move in moves]


def mirrored(move):
    ends = map(chess.square_mirror, (move.from_square, move.to_square))
    return chess.Move(*ends, move.promotion)


@pytest.mark.parametrize(
    ("moves", "answer"),
    [
        ("e4 e5 Nf3 Nc6 Bc4 Bc5 Nxe5", "Nxe5"),
        ("d4 d5 c4 Nf6 Bg5 e6 e3 Nbd7 Nc3 Bb4 a3 Bxc3+", "bxc3"),
    ],
)
def test_a_club_player_takes_what_is_offered_and_takes_back(moves, answer):
    assert moves_played(1700, after(moves), 40)[answer] >= 30


def test_first_moves_are_varied_and_ordinary():
    played = moves_played(1500, chess.Board(), 80)
    assert len(played) > 2
    assert sum(played[san] for san in ("e4", "d4", "c4", "Nf3")) >= 55


@pytest.mark.parametrize("kind", [chess.ROOK, chess.QUEEN])
def test_the_basic_mates_are_known(kind):
    with Engine(elo=1200) as level, Engine() as defender:
        assert all(mates_with(level, defender, kind, seed) for seed in range(3))


@pytest.mark.parametrize(
    ("elo", "fen"),
    [
        (1400, "8/8/4k3/8/8/8/8/2B1KB2 w - - 0 1"),
        (1400, "8/8/4kn2/8/8/8/8/Q3K3 w - - 0 1"),
        (2200, "8/8/4k3/8/8/8/8/1N2KB2 w - - 0 1"),
    ],
)
def test_the_harder_mates_are_known_from_their_rating(elo, fen):
    assert not Level.at(elo - 1).knows_the_mate(chess.Board(fen))
    with Engine(elo=elo) as level, Engine() as defender:
        assert result_between(level, defender, fen, Limits(nodes=30_000)) == "1-0"


def test_time_goes_on_open_choices_and_not_on_openings_or_only_moves():
    def share(board, weights):
        return share_of_time(board, weights, random.Random(1))

    unusual = after("a3 h6 Ra2 Rh7")
    assert share(unusual, [0.5, 0.5]) > share(unusual, [0.99, 0.01]) > share(after(""), [0.5, 0.5])
    assert share(unusual, [1]) == 0


@pytest.mark.parametrize("seed", range(3))
def test_the_cues_are_the_same_for_either_colour(seed):
    chooser = random.Random(seed)
    for board in [each.copy(stack=False) for each in random_game(seed)][::10]:
        if not (opinions := made_up_opinions(board, chooser)):
            continue
        other = board.mirror()
        theirs = [Opinion(mirrored(each.move), each.centipawns, None) for each in opinions]
        assert cues_of(board, opinions) == cues_of(other, theirs), board.fen()
        assert places_of(board, opinions[0].move) == places_of(other, theirs[0].move)


@pytest.mark.parametrize("seed", range(3))
def test_higher_ratings_lose_less_and_every_rating_has_a_move(seed):
    chooser, losses = random.Random(seed), Counter()
    for board in [each.copy() for each in random_game(seed)][10::15]:
        if opinions := made_up_opinions(board, chooser):
            for rating in (400, 1800, 2200, 2800):
                weights = Level.at(rating).weights(board, opinions)
                assert sum(weights) == pytest.approx(1)
                losses[rating] -= np.dot(weights, [each.centipawns[-1] for each in opinions])
    assert losses[1800] > losses[2200] > losses[2800]


def test_a_lead_that_makes_no_progress_is_played_with_more_care():
    def expected_value(clock):
        board = chess.Board(f"6k1/5pp1/8/8/8/8/5PP1/R5K1 w - - {clock} 60")
        opinions = made_up_opinions(board, random.Random(1))
        return np.dot(Level.at(1000).weights(board, opinions), [o.centipawns[-1] for o in opinions])

    assert expected_value(40) > expected_value(0) + 100


@pytest.mark.parametrize("limits", [Limits(depth=1), Limits(nodes=1), Limits(white_clock=0)])
def test_any_limit_gives_a_legal_move_with_its_own_line(limits):
    board = after("d4 Nf6 h4 b6")
    with Engine(elo=2600, multipv=6) as engine:
        result = engine.search(board, limits)
    assert result.move in board.legal_moves
    assert len({line.moves[0] for line in result.lines}) == 6


def test_human_timing_waits_only_under_a_clock_and_until_stopped():
    board, control = after("d4 Nf6 h4 b6"), Control()
    with Engine(elo=1500, human_timing=True) as engine:
        assert engine.search(board, Limits(white_clock=20, depth=1)).seconds > 0.02
        control.stop()  # Without these two rules, the searches would take days.
        assert engine.search(board, Limits(white_clock=1e6), control=control).move
        assert engine.search(board, Limits(movetime=1e6)).move


def test_the_fits_gradients_agree_with_finite_differences():
    chooser = np.random.default_rng(1)
    parameters = [chooser.normal(size=shape) for shape in [(4, 5), (4,), (PLACES,)]]
    batch = [
        Example(chooser.normal(size=(count, 5)), chooser.integers(3, size=(count, 2)), 1)
        for count in (2, 7, 4)
    ]
    loss, slopes = gradients(parameters, batch)
    for values, slope in zip(parameters, slopes, strict=True):
        values.flat[2] += 1e-7
        change = (gradients(parameters, batch)[0] - loss) / 1e-7
        values.flat[2] -= 1e-7
        assert change == pytest.approx(slope.flat[2], abs=1e-4)
