"""What the pawns make of the board: passed and weak pawns, outposts and open files."""

import chess

CENTRE_FILES = chess.BB_FILE_D | chess.BB_FILE_E
OUTPOST_RANKS = (5, 6)


def rank_of(square: chess.Square, side: chess.Color) -> int:
    """As that side counts them, from 1."""
    return chess.square_rank(square) + 1 if side == chess.WHITE else 8 - chess.square_rank(square)


def is_passed(board: chess.Board, square: chess.Square, side: chess.Color) -> bool:
    return all(distance > 1 for distance in _files_to_enemies_ahead(board, square, side))


def is_outpost(board: chess.Board, square: chess.Square, side: chess.Color) -> bool:
    """In the other side's half, where a pawn guards it and none can ever attack it."""
    is_guarded = bool(board.attackers_mask(side, square) & board.pawns)
    is_safe = 1 not in _files_to_enemies_ahead(board, square, side)
    return is_guarded and is_safe and rank_of(square, side) in OUTPOST_RANKS


def is_open_file(board: chess.Board, square: chess.Square) -> bool:
    return not board.pawns & chess.BB_FILES[chess.square_file(square)]


def king_cover(king: chess.Square, side: chess.Color) -> chess.Bitboard:
    """The squares beside it and up to two ranks ahead. In the centre, only the f-pawn's count."""
    ahead = chess.shift_up if side == chess.WHITE else chess.shift_down
    near = chess.BB_KING_ATTACKS[king]
    return near & chess.BB_FILE_F if chess.BB_SQUARES[king] & CENTRE_FILES else near | ahead(near)


def weak_pawns(board: chess.Board, side: chess.Color) -> dict[str, chess.SquareSet]:
    """Those that are "doubled", and those that are "isolated"."""
    files = {square: chess.square_file(square) for square in board.pieces(chess.PAWN, side)}
    held = list(files.values())
    doubled = [square for square, file in files.items() if held.count(file) > 1]
    isolated = [square for square, file in files.items() if not {file - 1, file + 1} & {*held}]
    return {"doubled": chess.SquareSet(doubled), "isolated": chess.SquareSet(isolated)}


def break_target(board: chess.Board, move: chess.Move) -> chess.Square | None:
    """The enemy pawn that a pawn's advance comes to attack."""
    if board.piece_type_at(move.from_square) != chess.PAWN or board.is_capture(move):
        return None
    attacked = chess.BB_PAWN_ATTACKS[board.turn][move.to_square]
    return next(chess.scan_forward(attacked & board.pieces_mask(chess.PAWN, not board.turn)), None)


def _files_to_enemies_ahead(
    board: chess.Board, square: chess.Square, side: chess.Color
) -> list[int]:
    return [
        abs(chess.square_file(enemy) - chess.square_file(square))
        for enemy in board.pieces(chess.PAWN, not side)
        if rank_of(enemy, side) > rank_of(square, side)
    ]
