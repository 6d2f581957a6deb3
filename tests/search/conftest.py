import pytest

from coachwhip.board.situation import Situation
from coachwhip.driver.problem import Problem
from coachwhip.driver.program import ENGINE
from coachwhip.driver.thread_pool import ThreadPool
from coachwhip.evaluation.network_file import BUILT_IN, load_network


@pytest.fixture(scope="module")
def pool():
    return ThreadPool(load_network(BUILT_IN), threads=1, hash_mb=1)


@pytest.fixture
def rooted(pool):
    """Gives the worker and the shared state, at a root with these legal moves and no tablebases."""
    pool.forget()

    def root_at(board):
        worker = pool.threads[0].worker
        Problem(Situation(board, ENGINE), list(board.legal_moves), None, 1).give_to(
            worker, pool.shared
        )
        return worker, pool.shared

    return root_at
