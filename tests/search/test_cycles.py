"""The kernel looks at keys alone. python-chess makes every move and compares positions."""

import random
from array import array

import chess
import pytest

from coachwhip.board.conversion import encode_move
from coachwhip.native.memory import span_of
from tests.search.program import PARTS, can_repeat_after


def returns_to_one_of(board, earlier):
    """Legality is left to the search, which only uses the answer to raise alpha to a draw."""
    for move in board.pseudo_legal_moves:
        board.push(move)
        placement = board.board_fen(), board.turn
        board.pop()
        if placement in earlier:
            return True
    return False


@pytest.mark.parametrize(
    "fen",
    [
        "7k/6pp/8/8/8/8/PP6/KN6 w - - 0 1",
        "kr6/pp6/8/8/8/8/5PPP/5BRK b - - 0 1",
        "5nqk/5ppp/8/8/8/8/PPP5/KQ6 w - - 0 1",
    ],
)
def test_it_agrees_with_trying_every_move(rooted, fen):
    chooser, seen = random.Random(fen), set()
    for _ in range(15):
        # The root is not among the earlier positions: returning to it is no draw yet.
        board, codes, earlier = chess.Board(fen), array("H"), set()
        while len(codes) < 12 and (moves := list(board.legal_moves)):
            back = [move for move in moves if chess.Board(fen).piece_at(move.to_square)]
            quiet = [move for move in moves if not board.is_zeroing(move)]
            move = chooser.choice(chooser.choice([back, quiet, quiet]) or moves)
            codes.append(encode_move(board, move))
            board.push(move)
            expected = returns_to_one_of(board, earlier)
            found = PARTS[can_repeat_after](*rooted(chess.Board(fen)), span_of(codes))
            assert found == expected, (fen, board.move_stack)
            earlier.add((board.board_fen(), board.turn))
            seen.add(expected)
    assert seen == {False, True}
