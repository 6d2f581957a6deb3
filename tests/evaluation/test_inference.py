import platform
import random
import subprocess
import sys
from pathlib import Path

import chess
import pytest

from coachwhip import Engine
from coachwhip.board.conversion import position_from
from coachwhip.evaluation.accumulator import (
    Accumulators,
    clear_refresh_cache,
    pop_move,
    push_move,
    start_from,
)
from coachwhip.evaluation.inference import evaluate
from coachwhip.evaluation.network_file import BUILT_IN, load_network
from coachwhip.evaluation.threat_rows import THREAT_INPUTS, all_threats
from coachwhip.native.memory import allocate
from tests.evaluation import oracle
from tests.evaluation.made_up import SHAPES, write_network, write_version_1, write_version_2_or_3
from tests.evaluation.program import NETWORK
from tests.games import random_game

CROWDED = [
    "k7/1q1QqQ2/2QqQq2/1qQqQqQ1/1QqQqQq1/2QqQq2/2qQqQQ1/7K w - - 0 1",
    "k7/3pPp2/2pPpP2/1pPpPp2/1PpPpP2/1pPpPp2/1PpPpP2/7K w - - 0 1",
]


class Walker:
    def __init__(self, path=BUILT_IN):
        self.network, self.sums = load_network(path), allocate(Accumulators)
        NETWORK[clear_refresh_cache](self.sums)

    def start(self, board):
        NETWORK[start_from](self.sums, self.network, position_from(board, NETWORK))
        return self.score(board)

    def push(self, board, move):
        board.push(move)
        NETWORK[push_move](self.sums, position_from(board, NETWORK))

    def score(self, board):
        return NETWORK[evaluate](self.sums, self.network, position_from(board, NETWORK))


def scores_of_a_game():
    walker = Walker()
    return [walker.start(board) for board in random_game(1)]


@pytest.mark.parametrize(("seed", "name"), list(enumerate([*SHAPES, *SHAPES, *["built in"] * 6])))
def test_lazy_updates_equal_a_fresh_sum_after_any_moves_and_takebacks(seed, name, tmp_path):
    path = write_network(tmp_path / "n.cwn", SHAPES[name]) if name in SHAPES else BUILT_IN
    arrays, chooser, walker = oracle.read_file(path), random.Random(seed), Walker(path)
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


def test_a_start_does_not_depend_on_the_one_before(tmp_path):
    path = write_network(tmp_path / "n.cwn", SHAPES["two layers"])
    stored, walker, chooser = oracle.read_file(path), Walker(path), random.Random(1)
    boards = [board.copy(stack=False) for seed in range(2) for board in random_game(seed, 300)]
    boards += map(chess.Board, CROWDED)
    order = sorted(range(len(boards)), key=lambda index: index + chooser.gauss(0, 8))
    scores = [walker.start(boards[index]) for index in order]
    assert scores == [oracle.score_of(boards[index], stored) for index in order]
    assert len(set(scores)) > 100


def test_threats_have_the_rows_that_the_manual_gives():
    assert all_threats() == list(oracle.threat_rows())
    assert len(all_threats()) == THREAT_INPUTS


@pytest.mark.parametrize(
    ("version", "scores", "centipawns"),
    [
        (1, [985, 13498, 5655, 2942, -214, 2673], [492, 6749, 2827, 1471, -107, 1336]),
        (2, [8650, 6782, 1849, 2069, 383, 3160], [4325, 3391, 924, 1034, 191, 1580]),
        (3, [8650, 6782, 1849, 2069, 383, 3160], [4235, 3301, 834, 944, 153, 1490]),
    ],
)
def test_a_released_version_scores_as_it_did(tmp_path, version, scores, centipawns):
    """The figures are those that 6f3b9de gives."""
    path = tmp_path / "old.cwn"
    walker = Walker(write_version_1(path) if version == 1 else write_version_2_or_3(path, version))
    boards = [board.copy() for board in random_game(3)][::20]
    assert [walker.start(board) for board in boards] == scores
    with Engine(eval_file=str(path)) as engine:
        assert [engine.evaluate(board).centipawns for board in boards] == centipawns
        assert list(engine.evaluate_many(boards)) == centipawns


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
