"""Seeded random games, played by python-chess."""

import random

import chess

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def random_game(seed, plies=160):
    """Yields one board after each move. Odd seeds play Chess960, and rare moves are favoured."""
    chooser = random.Random(seed)
    board = chess.Board.from_chess960_pos(chooser.randrange(960)) if seed % 2 else chess.Board()
    yield board
    while board.ply() < plies and (moves := list(board.legal_moves)):
        rare = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
        board.push(chooser.choice(rare if rare and chooser.random() < 0.5 else moves))
        yield board
