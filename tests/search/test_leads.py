"""Static values in games that are won already."""

import chess
from hypothesis import given
from hypothesis import strategies as st

from coachwhip import Engine, Limits
from coachwhip.board.conversion import position_from
from coachwhip.driver.program import ENGINE
from coachwhip.driver.wdl import WDL_MODEL
from coachwhip.evaluation.network import MAX_EVALUATION, PAWN_SCORE
from coachwhip.search.iterative_deepening import widen
from coachwhip.search.leads import (
    DESPERADO_PARTS,
    SURPLUS_PARTS,
    WON_LEAD,
    as_centipawns,
    value_to_search_by,
    value_to_show,
)
from coachwhip.search.scores import INFINITY, MATE, is_decisive
from coachwhip.search.state import Aspiration
from tests.reference import reference_path
from tests.search.program import PARTS

FREE_KINGS, CORNERED_KING = "8/p7/8/4k3/8/8/1K5P/7Q w", "k7/p7/8/8/8/8/1K5P/1Q5R w"
evaluations = st.integers(-MAX_EVALUATION, MAX_EVALUATION)


def searched(fen, value):
    return PARTS[value_to_search_by](position_from(chess.Board(fen), ENGINE), value)


@given(evaluations)
def test_with_free_kings_a_value_is_shown_as_the_network_gave_it(value):
    assert abs(value_to_show(searched(FREE_KINGS, value)) - value) < SURPLUS_PARTS


@given(evaluations, st.integers(0, 500))
def test_a_greater_lead_is_never_worth_less(value, more):
    assert searched(CORNERED_KING, value) <= searched(CORNERED_KING, value + more)


def test_a_cornered_king_counts_only_in_a_won_game():
    assert searched(CORNERED_KING, WON_LEAD) == searched(FREE_KINGS, WON_LEAD) == WON_LEAD
    assert searched(CORNERED_KING, 2 * WON_LEAD) > searched(FREE_KINGS, 2 * WON_LEAD)


def test_a_rook_is_no_desperado_if_its_check_frees_the_kings_square():
    assert searched("7k/7p/6rP/8/8/1B6/8/1K6 b", -800) == -800 // DESPERADO_PARTS
    assert searched("6rk/7p/7P/8/8/3Q4/8/1K6 b", -800) == -800


@given(st.integers(-MATE, MATE))
def test_showing_neither_makes_nor_hides_a_mate(value):
    assert is_decisive(value_to_show(value)) == is_decisive(value)


@given(evaluations, st.integers(50, 400))
def test_an_even_chance_is_shown_as_100_and_so_is_each_pawn_of_a_won_game(value, even_chance):
    shown = as_centipawns(value, even_chance)
    assert as_centipawns(even_chance, even_chance) == 100
    assert as_centipawns(-value, even_chance) == -shown
    assert as_centipawns(value + 1, even_chance) >= shown
    assert value < WON_LEAD or as_centipawns(value + PAWN_SCORE, even_chance) == shown + 100


def test_openings_chosen_to_be_won_about_half_the_time_are_given_that_chance():
    lines = reference_path("openings/unbalanced_20000.epd").read_text().splitlines()[:100]
    boards = [chess.Board(" ".join(line.split()[:4])) for line in lines]
    with Engine() as engine:
        scores = [each.score.white() for each in engine.search_many(boards, Limits(depth=10))]
    pairs = zip(scores, boards, strict=True)
    chances = [WDL_MODEL.win(score.centipawns, len(board.piece_map())) for score, board in pairs]
    assert 0.35 < sum(chances) / len(chances) < 0.6


def test_a_mate_that_turns_up_at_a_great_depth_is_followed_no_deeper_than_it_needs():
    aim = Aspiration(alpha=-20, beta=20, margin=20, depth=40)
    widen(aim, MATE - 15, 40)
    assert aim.beta == INFINITY
    assert 15 <= aim.depth < 20
