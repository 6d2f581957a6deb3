import platform
import random
import subprocess
import sys
from pathlib import Path

import chess
import pytest

from coachwhip.board.conversion import encode_move, position_from
from coachwhip.evaluation.accumulator import (
    Accumulators,
    forget_snapshots,
    pop_move,
    push_move,
    start_from,
)
from coachwhip.evaluation.inference import evaluate
from coachwhip.evaluation.network_file import BUILT_IN, load_network
from coachwhip.native.memory import allocate
from tests.evaluation import oracle
from tests.evaluation.program import NETWORK
from tests.games import random_game


class Walker:
    def __init__(self):
        self.network, self.sums = load_network(BUILT_IN), allocate(Accumulators)
        NETWORK[forget_snapshots](self.sums, self.network)

    def start(self, board):
        NETWORK[start_from](self.sums, self.network, position_from(board, NETWORK))
        return self.score(board)

    def push(self, board, move):
        before, code = position_from(board, NETWORK), encode_move(board, move)
        board.push(move)
        NETWORK[push_move](self.sums, self.network, before, code, position_from(board, NETWORK))

    def score(self, board):
        return NETWORK[evaluate](self.sums, self.network, position_from(board, NETWORK))


def scores_of_a_game():
    walker = Walker()
    return [walker.start(board) for board in random_game(1)]


@pytest.mark.parametrize("seed", range(16))
def test_lazy_updates_equal_a_fresh_sum_after_any_moves_and_takebacks(seed):
    arrays, chooser, walker = oracle.read_arrays(BUILT_IN), random.Random(seed), Walker()
    game = random_game(seed, plies=190)
    board = next(game).copy()
    assert walker.start(board) == oracle.score_of(board, arrays)
    for later in game:
        walker.push(board, chooser.choice(list(board.legal_moves)))
        if chooser.random() < 0.3:
            assert walker.score(board) == oracle.score_of(board, arrays)
        board.pop()
        NETWORK[pop_move](walker.sums)
        walker.push(board, later.peek())
        if chooser.random() < 0.3:
            assert walker.score(board) == oracle.score_of(board, arrays)


def test_a_mirrored_position_scores_the_same():
    walker = Walker()
    for board in random_game(2):
        flipped = board.transform(chess.flip_horizontal)
        assert walker.start(board) == walker.start(board.mirror()) == walker.start(flipped)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs an x86 CPU")
def test_scores_are_the_same_without_wide_vectors(monkeypatch):
    expected = scores_of_a_game()
    monkeypatch.setenv("COACHWHIP_CPU", "x86-64-v2")
    code = f"from {__name__} import *; print(scores_of_a_game())"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    assert printed.decode().strip() == str(expected)
