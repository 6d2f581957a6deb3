import chess
import numpy as np
import pytest

from coachwhip.driver.iterations import Deepening
from coachwhip.search.history import MAX_HISTORY
from tests.search.program import PARTS, correction_after

BLOCKED = "2b1k3/8/p1p1p1p1/P1P1P1P1/8/8/8/2B1K3 w - - 0 1"


@pytest.mark.parametrize("clock", [0, 20, 40, 60, 90])
@pytest.mark.parametrize("error", [-40, 25])
def test_a_long_shuffle_teaches_the_error_and_no_more(rooted, clock, error):
    board = chess.Board(BLOCKED)
    board.halfmove_clock = clock
    assert PARTS[correction_after](*rooted(board), 0, error, 10_000) == pytest.approx(error, abs=2)


def test_a_search_of_nothing_but_shuffles_leaves_every_entry_far_from_its_limit(rooted):
    worker, shared = rooted(chess.Board(BLOCKED))
    worker.node_limit = 500_000
    list(Deepening(worker, shared).passes(100))
    assert 0 < abs(np.array(shared.corrections.pawn)).max() < MAX_HISTORY // 4
