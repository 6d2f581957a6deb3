import multiprocessing
import sys

import pytest

from coachwhip.native.memory import HUGE_PAGE, reserve


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("size", [64, HUGE_PAGE])
def test_a_forked_child_writes_to_its_own_copy(size):
    memory = reserve(size)
    child = multiprocessing.get_context("fork").Process(target=memory.__setitem__, args=(0, 1))
    child.start()
    child.join()
    assert (child.exitcode, memory[0]) == (0, 0)
