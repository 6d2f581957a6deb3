import random

import chess
import pytest

from coachwhip.board.conversion import position_from
from coachwhip.board.situation import Situation
from coachwhip.driver.program import ENGINE


@pytest.mark.parametrize(
    ("moves", "count"),
    [
        ("", 0),
        ("h1h2 e8d8 h2h1 d8e8", 4),
        ("e1g1 e8d8 f1f2 d8e8", 3),
        ("e1g1 e8d8 a2a3 d8e8 f1f2", 2),
        ("h1h2 0000 h2h3 e8d8", 2),
        ("h1h2 e8d8 0000", 0),
        ("h1g3 e8d8 g3g4", 2),
        ("h1h8 0000 h8h7 e8d8", 1),
        ("h1f1 e8f8 f1g1 f8e8 g1g2", 2),
    ],
)
def test_the_keys_reach_back_to_the_last_irreversible_or_illegal_move(moves, count):
    board, before = chess.Board("4k3/8/8/8/8/8/P7/4K2R w K - 0 1"), []
    for move in moves.split():
        before.append(board.copy())
        board.push(chess.Move.from_uci(move))
    kept = before[len(before) - count :]
    keys = [position_from(each, ENGINE).key for each in kept]
    assert list(Situation(board, ENGINE).earlier_keys) == keys


@pytest.mark.parametrize(
    "fen", ["4k2r/p7/8/8/8/8/8/R3K3 w Qk - 0 1", "rk6/8/8/8/8/8/8/5KR1 w Ga - 0 1"]
)
@pytest.mark.parametrize("seed", range(6))
def test_a_move_into_a_repeated_position_is_what_python_chess_calls_a_third_time(fen, seed):
    board, chooser, third_times = chess.Board(fen, chess960="G" in fen), random.Random(seed), 0
    while board.ply() < 90 and (moves := [m for m in board.legal_moves if not board.is_capture(m)]):
        repeated = {each.key for each in Situation(board, ENGINE).repeated()}
        back = board.ply() > 1 and board.move_stack[-2]
        undoing = [move for move in moves if back and move.to_square == back.from_square]
        board.push(chooser.choice(undoing if undoing and chooser.random() < 0.8 else moves))
        assert (position_from(board, ENGINE).key in repeated) == board.is_repetition()
        third_times += board.is_repetition()
    assert third_times
