"""Random games, standard and Chess960, with python-chess as the oracle."""

from itertools import permutations

import chess
import numpy as np
import pytest

from coachwhip.board.conversion import board_from, decode_move, encode_move, position_from
from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import is_fifty_move_draw, is_repetition, lacks_mating_material
from coachwhip.board.movegen import add_noisy_moves, add_quiet_moves, list_legal_moves
from coachwhip.board.position import Position, checks_directly
from coachwhip.native.memory import span_of
from tests.board.program import BOARD, add_accepted_words, listed_by
from tests.games import random_game


@pytest.mark.parametrize("seed", range(30))
def test_each_stage_lists_the_legal_moves_and_is_legal_accepts_only_those(seed):
    for board in random_game(seed):
        legal = {encode_move(board, move): move for move in board.legal_moves}
        noisy = {word for word, move in legal.items() if board.is_capture(move) or move.promotion}
        threats = sum(1 << at for at in chess.SQUARES if board.is_attacked_by(not board.turn, at))
        assert listed_by(list_legal_moves, board) == sorted(legal)
        assert listed_by(add_accepted_words, board) == sorted(legal)
        assert listed_by(add_noisy_moves, board) == sorted(noisy)
        assert listed_by(add_quiet_moves, board, threats) == sorted(legal.keys() - noisy)
        assert all(decode_move(word, board.chess960) == move for word, move in legal.items())


@pytest.mark.parametrize("enemy_rank", [0, 3])
def test_castling_from_any_files_with_an_enemy_queen_on_any_square_of_a_rank(enemy_rank):
    for king, rook in permutations(range(8), 2):
        for queen in set(range(8 * enemy_rank, 8 * enemy_rank + 8)) - {king, rook}:
            board = chess.Board("4k3/8/8/8/8/8/8/8 w", chess960=True)
            for square, symbol in [(king, "K"), (rook, "R"), (queen, "q")]:
                board.set_piece_at(square, chess.Piece.from_symbol(symbol))
            board.castling_rights = chess.BB_SQUARES[rook]
            if board.is_valid():
                legal = sorted(encode_move(board, move) for move in board.legal_moves)
                assert listed_by(list_legal_moves, board) == legal, board.fen()
                assert listed_by(add_accepted_words, board) == legal, board.fen()


@pytest.mark.parametrize("seed", range(30))
def test_a_move_gives_the_position_and_keys_that_setting_up_gives(seed):
    game = random_game(seed, plies=300)
    before = next(game).copy()
    position = position_from(before, BOARD)
    for board in game:
        parent, position = position, Position()
        BOARD[copy_make](parent, encode_move(before, board.peek()), position)
        assert bytes(position) == bytes(position_from(board, BOARD))
        assert board_from(position, board.chess960).epd() == board.epd()
        assert BOARD[lacks_mating_material](position) == board.is_insufficient_material()
        assert BOARD[is_fifty_move_draw](position) == board.is_fifty_moves()
        before.push(board.peek())


def test_different_positions_have_different_keys_that_use_bit_63():
    boards = (board for seed in range(10) for board in random_game(seed))
    keys = {board.epd(shredder=True): position_from(board, BOARD).key for board in boards}
    assert len(set(keys.values())) == len(keys)
    assert 0.4 < np.mean([key >> 63 for key in keys.values()]) < 0.6


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/2k5/8/8/1B6/K5b1 w - -",
        "8/8/8/2k5/8/8/B7/K5b1 w - -",
        "8/8/8/2k5/8/8/N7/K7 w - -",
        "8/8/8/2k5/8/8/N7/K6n w - -",
        "8/8/8/2k5/8/8/8/K7 w - -",
    ],
)
def test_insufficient_material(fen):
    board = chess.Board(fen)
    lacks = BOARD[lacks_mating_material](position_from(board, BOARD))
    assert lacks == board.is_insufficient_material()


@pytest.mark.parametrize(("pawn", "is_draw"), [("6pp", False), ("6p1", True)])
def test_mate_on_the_hundredth_half_move_is_not_a_draw(pawn, is_draw):
    board = chess.Board(f"R6k/{pawn}/8/8/8/8/8/K7 b - - 100 80")
    assert BOARD[is_fifty_move_draw](position_from(board, BOARD)) == is_draw


@pytest.mark.parametrize("fen", ["4k3/8/8/8/3p4/8/4P3/4K3 w", "3k4/8/8/8/3p4/8/4P3/3RK3 w"])
def test_repetition_counts_an_en_passant_square_only_if_the_capture_is_legal(fen):
    board = chess.Board(fen)
    king = chess.square_name(board.king(chess.BLACK))
    keys = []
    for move in ["e2e4", *[f"{king}e7", "e1f1", f"e7{king}", "f1e1"] * 3]:
        board.push_uci(move)
        keys.append(position_from(board, BOARD).key)
        history = span_of(np.array(keys, np.uint64))
        assert BOARD[is_repetition](history, len(keys) - 1, 100, 0) == board.is_repetition(3)
        assert BOARD[is_repetition](history, len(keys) - 1, 100, 99) == board.is_repetition(2)


@pytest.mark.parametrize("seed", range(10))
def test_a_direct_check_is_one_by_the_piece_that_moved(seed):
    for board in random_game(seed):
        position = position_from(board, BOARD)
        for move in board.legal_moves:
            if not (move.promotion or board.is_castling(move)):
                after = board.copy(stack=False)
                after.push(move)
                is_check = BOARD[checks_directly](position, encode_move(board, move))
                assert is_check == (move.to_square in after.checkers()), (board.fen(), move)
