import random

import chess
import pytest

from coachwhip.board.conversion import decode_move, encode_move
from coachwhip.board.moves import NO_MOVE, MoveList
from coachwhip.search.move_picker import ALL_QUIET, NO_QUIET, ONLY_CHECKS
from tests.games import random_game
from tests.search.program import PARTS, pick_all

MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"


def picked(worker, board, tt_move=None, wanted=ALL_QUIET):
    moves, code = MoveList(), encode_move(board, tt_move) if tt_move else NO_MOVE
    PARTS[pick_all](worker, code, wanted, moves)
    return [decode_move(move, board.chess960) for move in moves.moves[: moves.count]]


def is_noisy(board, move):
    return board.is_capture(move) or bool(move.promotion)


def checks_directly(board, move):
    after = board.copy(stack=False)
    after.push(move)
    return move.to_square in after.checkers() and not board.is_castling(move)


@pytest.mark.parametrize("seed", range(4))
def test_every_legal_move_comes_once_and_the_quiet_ones_together(rooted, seed):
    chooser = random.Random(seed)
    for board in [chess.Board(MOST_MOVES), *(each.copy() for each in random_game(seed))]:
        if not (legal := list(board.legal_moves)):
            continue
        worker, _ = rooted(board)
        for tt_move in (None, chooser.choice(legal)):
            moves = picked(worker, board, tt_move)
            assert sorted(moves, key=str) == sorted(legal, key=str), board.fen()
            assert tt_move in (None, moves[0])
            kinds = "".join("QN"[is_noisy(board, move)] for move in moves if move != tt_move)
            assert "N" not in kinds.strip("N"), board.fen()
        noisy = {move for move in legal if is_noisy(board, move)}
        assert sorted(picked(worker, board, wanted=NO_QUIET), key=str) == sorted(noisy, key=str)
        if not board.is_check():
            forcing = noisy | {move for move in legal if checks_directly(board, move)}
            moves = picked(worker, board, wanted=ONLY_CHECKS)
            assert sorted(moves, key=str) == sorted(forcing, key=str), board.fen()


def test_good_captures_come_first_and_losing_ones_last(rooted):
    board = chess.Board("4k3/6p1/2r1n2p/3P4/8/8/7Q/K7 w - - 0 1")
    worker, _ = rooted(board)
    moves = [board.san(move) for move in picked(worker, board, chess.Move.from_uci("a1b1"))]
    assert moves[:3] == ["Kb1", "dxc6", "dxe6"] and moves[-1] == "Qxh6"
