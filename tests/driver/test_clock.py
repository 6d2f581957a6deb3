import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coachwhip import Control, Limits
from coachwhip.driver.time_manager import Clock, Difficulty, Iteration, allot

OVERHEAD = 0.01
LAG = 0.0005  # What a move costs beyond its search.
PLAIN = Iteration(best_move=1, value=30, former_value=30, node_share=0.6, changes_of_mind=0)


@given(st.floats(-10, 1e15), st.floats(-1, 1e15), st.integers(0, 500), st.floats(0, 5))
def test_the_hard_limit_always_leaves_the_overhead(clock, increment, moves_to_go, overhead):
    soft, hard = allot(clock, increment, moves_to_go, overhead)
    assert 0 <= soft <= hard <= max(clock - overhead, 0)


@pytest.mark.parametrize("clock", [10, 60, 300])
def test_three_hundred_moves_with_no_increment_are_all_searched(clock):
    for _ in range(300):
        soft, _ = allot(clock, 0, None, OVERHEAD)
        assert soft > 0
        clock -= soft + LAG
    assert clock > 0


@pytest.mark.parametrize("effort", [0.6, 1, 1.3])
def test_most_of_a_period_is_used(effort):
    clock = 120
    for moves_to_go in range(40, 0, -1):
        soft, hard = allot(clock, 0, moves_to_go, OVERHEAD)
        clock -= min(effort * soft, hard)
    assert 0.02 < clock / 120 < 0.30


def test_pondering_counts_towards_the_soft_limit_but_not_the_hard_one():
    control = Control()
    control.started_at -= 50
    clock = Clock(Limits(white_clock=60, ponder=True), True, control, OVERHEAD, True)
    assert clock.time_left() == math.inf
    control.ponderhit()
    assert clock.time_left() == pytest.approx(clock.hard, abs=1)
    clock.note_depth(PLAIN, is_obvious=False)
    assert clock.time_left() == 0


@pytest.mark.parametrize(("lag", "cushion"), [(0.003, 0.15), (0.008, 0.05)])
def test_a_bullet_clock_keeps_a_cushion_even_if_every_move_takes_its_hard_limit(lag, cushion):
    clock = lowest = 1.0
    for _ in range(300):
        clock -= allot(clock, 0.01, None, OVERHEAD)[1] + lag
        lowest, clock = min(lowest, clock), clock + 0.01
    assert lowest > cushion


def test_an_increment_larger_than_the_clock_still_buys_a_search():
    assert allot(0.1, 1, None, OVERHEAD)[0] > 0.02


@pytest.mark.parametrize(
    ("movetime", "overhead", "hard"),
    [(1, 0, 1), (1, OVERHEAD, 0.97), (0.1, OVERHEAD, 0.0775), (0.01, OVERHEAD, 0.005)],
)
def test_a_fixed_move_time_keeps_something_back_for_a_stall(movetime, overhead, hard):
    clock = Clock(Limits(movetime=movetime), True, Control(), overhead, may_ponder=False)
    assert clock.hard == pytest.approx(hard)


def difficulty_of(*iterations):
    difficulty = Difficulty()
    return [difficulty.after(iteration) for iteration in iterations][-1]


@pytest.mark.parametrize(
    "sign",
    [
        {"best_move": 2},
        {"value": -10},
        {"former_value": 70},
        {"node_share": 0.3},
        {"changes_of_mind": 2},
    ],
)
def test_each_sign_of_trouble_buys_time(sign):
    calm = [PLAIN] * 10
    assert difficulty_of(*calm, PLAIN._replace(**sign)) > 1.1 * difficulty_of(*calm, PLAIN)


VALUES = st.integers(-32_000, 32_000)
ITERATIONS = st.builds(
    Iteration, st.integers(1, 2), VALUES, VALUES, st.floats(0, 1), st.integers(0, 200)
)


@given(st.lists(ITERATIONS, min_size=1, max_size=40))
def test_no_run_of_depths_takes_all_time_away_or_asks_for_too_much(iterations):
    assert 0.25 < difficulty_of(*iterations) < 8
