"""The prover alone, against python-chess trying every move."""

import random

import chess
import pytest

from coachwhip.board.situation import Situation
from coachwhip.driver.mate_proof import MateProof
from coachwhip.driver.program import ENGINE
from coachwhip.search.state import Shared


def mates_within(board, plies):
    """The attacker has the move if `plies` is odd."""
    if board.is_checkmate():
        return plies % 2 == 0
    if not plies or board.is_game_over() or board.halfmove_clock >= 100 or board.is_repetition():
        return False
    return (any if plies % 2 else all)(after(board, move, plies - 1) for move in board.legal_moves)


def after(board, move, plies):
    board.push(move)
    is_mate = mates_within(board, plies)
    board.pop()
    return is_mate


def settled(board, moves, lines=1, step=10**9):
    proof = MateProof(Shared(), Situation(board, ENGINE), list(board.legal_moves), moves, lines)
    while not (proof.mates or proof.is_refuted):
        proof.advance(proof.nodes + step)
    for mate in proof.mates:
        end = board.copy()
        for move in mate.line:
            assert end.is_legal(move) and not end.is_repetition()
            end.push(move)
        assert end.is_checkmate() and len(mate.line) == mate.plies
    return proof.mates


def cornered_kings(seed):
    chooser = random.Random(seed)
    while True:
        board = chess.Board(None)
        board.set_piece_at(chooser.choice([chess.H8, chess.G8]), chess.Piece.from_symbol("k"))
        board.set_piece_at(chooser.choice([chess.F6, chess.G6]), chess.Piece.from_symbol("K"))
        for symbol in chooser.choice(["RP", "BNp", "PPn", "Rp", "NPP"]):
            board.set_piece_at(chooser.randrange(24, 64), chess.Piece.from_symbol(symbol))
        board.turn = chooser.random() < 0.7
        board.halfmove_clock = chooser.choice([0, 0, 96, 97, 98])
        if board.is_valid() and not board.is_game_over():
            yield board


def test_it_finds_the_shortest_mate_and_no_other():
    lengths = set()
    for board, _ in zip(cornered_kings(1), range(120), strict=False):
        shortest = [next((plies for plies in range(1, 5) if mates_within(board, plies)), None)]
        assert ([mate.plies for mate in settled(board, 2)] or [None]) == shortest, board.fen()
        lengths.update(shortest)
    assert lengths == {None, 1, 2, 3, 4}


@pytest.mark.parametrize(
    "fen",
    [
        "8/5P1k/5K2/8/8/8/8/8 w - - 0 1",  # A queen would stalemate.
        "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1",  # Zugzwang, after a quiet sacrifice.
        "8/8/8/8/8/8/8/R3K1k1 w Q - 0 1",  # Castling checks, and no more.
        "7k/8/8/8/8/8/R7/1R2K3 w - - 0 1",  # There are two keys.
    ],
)
def test_it_finds_every_key_even_when_often_interrupted(fen):
    board = chess.Board(fen)
    keys = {move for move in board.legal_moves if after(board, move, 2)}
    assert {mate.line[0] for mate in settled(board, 2, lines=9)} == keys
    assert {mate.line[0] for mate in settled(board, 2, step=60)} <= keys


def test_a_mate_does_not_pass_through_a_third_repetition():
    board = chess.Board("7k/R7/8/8/8/8/8/1R2K3 b - - 0 1")
    assert [mate.plies for mate in settled(board, 1)] == [2]
    for move in ["h8g8", "b1c1", "g8h8", "c1b1", "h8g8", "b1c1", "g8h8", "c1b1"]:
        board.push_uci(move)
    assert not settled(board, 2)
