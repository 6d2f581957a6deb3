"""The definitions once more, on python-chess alone."""

import json
import math
import random
from functools import cache

import chess
import chess.gaviota

from coachwhip.cli.commands import run_command
from tests.reference import reference_path

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
PIECES = {"krk": chess.ROOK, "kqk": chess.QUEEN}


def report_of(capsys, *arguments):
    assert run_command(["study", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def text_of(capsys, *arguments):
    assert run_command(["study", *arguments]) == 0
    return capsys.readouterr().out


def played(board, moves):
    board = board.copy()
    for move in moves:
        board.push_uci(move)
    return board


def children(board):
    for move in list(board.legal_moves):
        child = board.copy(stack=False)
        child.push(move)
        yield child


def leaf_score(board, depth=0):
    if not any(board.legal_moves):
        return -1000 - depth if board.is_check() else 0
    return sum(
        worth * (len(board.pieces(kind, board.turn)) - len(board.pieces(kind, not board.turn)))
        for kind, worth in WORTH.items()
    )


def negamax(board, depth):
    """The value and the nodes."""
    results = [negamax(child, depth - 1) for child in children(board)] if depth else []
    if not results:
        return leaf_score(board, depth), 1
    return max(-value for value, _ in results), 1 + sum(nodes for _, nodes in results)


def random_endings(ending, count, turn=chess.WHITE):
    chooser, pieces = random.Random(count), ["K", chess.piece_symbol(PIECES[ending]).upper(), "k"]
    while count:
        board = chess.Board(None)
        for symbol, square in zip(pieces, chooser.sample(chess.SQUARES, 3), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        board.turn = turn
        if board.is_valid():
            count -= 1
            yield board


def terms_of(board):
    white, black = board.king(chess.WHITE), board.king(chess.BLACK)
    if board.queens:
        file, rank = chess.square_file(black), chess.square_rank(black)
        to_move = board.copy(stack=False)
        to_move.turn = chess.BLACK
        return {
            "edge": min(file, rank, 7 - file, 7 - rank),
            "mobility": to_move.legal_moves.count(),
            "distance": chess.square_manhattan_distance(white, chess.lsb(board.queens)),
        }
    still, reached = board.copy(stack=False), [black]
    still.remove_piece_at(black)
    for square in reached:
        for step in chess.SquareSet(chess.BB_KING_ATTACKS[square]):
            if step not in reached and not still.is_attacked_by(chess.WHITE, step):
                reached.append(step)
    return {
        "oxygen": len(reached) - 1,
        "suffocation": 100 if len(reached) == 1 else 0,
        "distance": chess.square_distance(white, black),
    }


def stated_cost(board):
    return sum(terms_of(board).values())


def minimax_cost(board, depth):
    """A pair, so that the nearer mate wins ties."""
    if board.is_checkmate():
        return -math.inf, -depth
    if board.is_stalemate() or board.is_insufficient_material():
        return math.inf, 0
    if depth == 0:
        return stated_cost(board), 0
    choose = min if board.turn == chess.WHITE else max
    return choose(minimax_cost(child, depth - 1) for child in children(board))


@cache
def gaviota():
    tables = chess.gaviota.PythonTablebase()
    tables.add_directory(str(reference_path("gaviota")))
    return tables


def plies_to_mate(board):
    return 0 if board.is_checkmate() else abs(gaviota().probe_dtm(board)) or math.inf
