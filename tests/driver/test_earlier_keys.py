import chess
import pytest

from coachwhip.board.conversion import position_from
from coachwhip.driver.problem import earlier_keys
from coachwhip.driver.program import ENGINE


@pytest.mark.parametrize(
    ("moves", "count"),
    [
        ("", 0),
        ("e1g1 e8d8 f1f2 d8e8", 4),
        ("e1g1 e8d8 a2a3 d8e8 f1f2", 2),
        ("h1h2 0000 h2h3 e8d8", 2),
        ("h1h2 e8d8 0000", 0),
        ("h1g3 e8d8 g3g4", 2),
        ("h1h8 0000 h8h7 e8d8", 1),
        ("h1f1 e8f8 f1g1 f8e8 g1g2", 2),
    ],
)
def test_they_reach_back_to_the_last_pawn_move_or_illegal_move(moves, count):
    board, before = chess.Board("4k3/8/8/8/8/8/P7/4K2R w K - 0 1"), []
    for move in moves.split():
        before.append(board.copy())
        board.push(chess.Move.from_uci(move))
    kept = before[len(before) - count :]
    assert earlier_keys(board) == [position_from(each, ENGINE).key for each in kept]
