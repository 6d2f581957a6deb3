"""The last search's value, by which the clock tells that the game has taken a turn."""

import chess

from coachwhip.driver.iterations import Deepening
from coachwhip.driver.program import ENGINE
from coachwhip.search.bulk import start_afresh
from tests.games import KIWIPETE

A_ROOK_UP = "1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQk - 0 1"


def searched(rooted, fen):
    deepening = Deepening(*rooted(chess.Board(fen)))
    list(deepening.passes(4))
    return deepening.last_iteration()


def test_it_is_from_the_view_of_the_side_now_to_move(rooted):
    first, second = searched(rooted, A_ROOK_UP), searched(rooted, A_ROOK_UP.replace(" w ", " b "))
    third = searched(rooted, KIWIPETE.replace(" w ", " b "))
    assert first.value > 0 > second.value
    assert (second.former_value, third.former_value) == (-first.value, second.value)


def test_a_new_game_or_the_next_of_many_positions_has_none(rooted, pool):
    for begin in pool.forget, lambda: ENGINE[start_afresh](pool.threads[0].worker, pool.shared):
        searched(rooted, A_ROOK_UP)
        begin()
        iteration = searched(rooted, KIWIPETE)
        assert iteration.former_value == iteration.value
