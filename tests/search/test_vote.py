"""Which thread's line is played."""

import pytest

from coachwhip.driver.vote import elect
from coachwhip.search.scores import MATE
from coachwhip.search.state import Found
from coachwhip.search.transposition_table import EXACT, LOWER_BOUND


def line(move, value, depth, bound=EXACT):
    found = Found(value=value, depth=depth, bound=bound)
    found.variation.moves[0], found.variation.length = move, 1
    return found


@pytest.mark.parametrize(
    ("lines", "winner"),
    [
        pytest.param([(1, 30, 10), (2, 30, 10), (2, 30, 11)], 2, id="two against one"),
        pytest.param([(1, 30, 10), (2, 30, 12)], 1, id="deeper"),
        pytest.param([(1, 0, 10), (1, 0, 10), (2, 200, 10)], 2, id="far better"),
        pytest.param([(1, 30, 10), (2, 30, 10)], 0, id="a tie goes to the first"),
        pytest.param([(1, 30, 12, LOWER_BOUND), (1, 30, 11)], 1, id="exact before deep"),
        pytest.param([(1, 900, 30), (2, MATE - 9, 9), (3, MATE - 5, 5)], 2, id="quickest mate"),
        pytest.param([(1, 90, 20), (1, 8 - MATE, 9), (2, -300, 8)], 2, id="refuted by another"),
        pytest.param([(1, 8 - MATE, 9), (2, 50, 12)], 0, id="the first thread's proof stands"),
    ],
)
def test_the_vote(lines, winner):
    found = [line(*each) for each in lines]
    assert elect(found) is found[winner]
