"""Which part of a game a position belongs to, and which kind of ending."""

import chess

PHASES = ("opening", "middlegame", "endgame")
OPENING_MOVES = 12
# Of both sides together, not counting kings and pawns.
LEAST_OPENING_PIECES, MOST_ENDING_PIECES = 11, 6
ENDINGS = {
    (): ("pawn ending", "pawnEndgame"),
    (chess.KNIGHT,): ("knight ending", "knightEndgame"),
    (chess.BISHOP,): ("bishop ending", "bishopEndgame"),
    (chess.ROOK,): ("rook ending", "rookEndgame"),
    (chess.QUEEN,): ("queen ending", "queenEndgame"),
}


def phase_of(board: chess.Board) -> str:
    pieces = (board.occupied & ~board.kings & ~board.pawns).bit_count()
    if pieces <= MOST_ENDING_PIECES:
        return "endgame"
    is_early = board.fullmove_number <= OPENING_MOVES and pieces >= LEAST_OPENING_PIECES
    return "opening" if is_early else "middlegame"


def ending_of(board: chess.Board) -> tuple[str, str]:
    """Its name, and its theme."""
    kinds = {piece.piece_type for piece in board.piece_map().values()} - {chess.KING, chess.PAWN}
    return ENDINGS.get(tuple(kinds), ("ending", "endgame"))
