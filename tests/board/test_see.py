import chess
import pytest

from coachwhip.board.conversion import encode_move, position_from
from coachwhip.board.see import EXCHANGE_VALUES, see_at_least
from tests.board.program import BOARD
from tests.games import random_game

VALUES = {None: 0, **dict(zip(chess.PIECE_TYPES, EXCHANGE_VALUES, strict=False))}


def pinned_away(board, target):
    pieces = chess.SquareSet(board.occupied_co[board.turn])
    return chess.SquareSet(
        square for square in pieces if target not in board.pin(board.turn, square)
    )


def played_out(board, move, held=None):
    """The exchange by its definition: the cheapest piece recaptures, if that pays."""
    target = move.to_square
    gain = VALUES[chess.PAWN if board.is_en_passant(move) else board.piece_type_at(target)]
    gain += VALUES[move.promotion] - VALUES[chess.PAWN] if move.promotion else 0
    after = board.copy(stack=False)
    after.push(move)
    if board.piece_type_at(move.from_square) == chess.KING and after.attackers(after.turn, target):
        return -10_000
    if held is None:
        held = pinned_away(board, target) | pinned_away(after, target)
    if attackers := after.attackers(after.turn, target) - held:
        cheapest = min(attackers, key=lambda square: (after.piece_type_at(square), square))
        gain -= max(0, played_out(after, chess.Move(cheapest, target), held))
    return gain


@pytest.mark.parametrize("seed", range(4))
def test_the_threshold_is_met_exactly_up_to_the_exchange_played_out(seed):
    for board in random_game(seed):
        position = position_from(board, BOARD)
        for move in board.legal_moves:
            value = 0 if board.is_castling(move) else played_out(board, move)
            word = encode_move(board, move)
            assert BOARD[see_at_least](position, word, value), (board.fen(), move)
            assert not BOARD[see_at_least](position, word, value + 1), (board.fen(), move)


def test_a_pinned_piece_defends_nothing():
    board = chess.Board("4k3/4n3/8/3p4/8/1Q6/8/4RK2 w - - 0 1")
    word = encode_move(board, board.parse_san("Qxd5"))
    assert BOARD[see_at_least](position_from(board, BOARD), word, VALUES[chess.PAWN])
