"""Positions of king and piece against king, each as one small number.

A placement holds the white king's square, the piece's, the black king's, and the side to move.
"""

from typing import TypeAlias

from coachwhip.board.bitboards import NO_SQUARE, Square
from coachwhip.board.copy_make import clear_board, finish_setup, put
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.movegen import has_legal_move
from coachwhip.board.pieces import BLACK, KING, WHITE, Kind, piece_of
from coachwhip.board.position import Position, count_pieces, is_attacked, king_square, occupancy
from coachwhip.native.intrinsics import lowest_bit
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Int

Placement: TypeAlias = Int

WHITE_PLACEMENTS = 64**3  # Those with White to move come first.
PLACEMENTS = 2 * WHITE_PLACEMENTS

PLAYING, CHECKMATE, STALEMATE, PIECE_LOST, OUT_OF_MOVES, REPETITION = range(6)


@kernel
def piece_square(position: Position) -> Square:
    """Of White's rook or queen."""
    return lowest_bit(position.by_colour[WHITE] & ~position.by_kind[KING])


@kernel
def placement_of(position: Position) -> Placement:
    kings = king_square(position, WHITE) << 12 | king_square(position, BLACK)
    return position.side << 18 | kings | piece_square(position) << 6


@kernel
def place(position: Position, kind: Kind, placement: Placement) -> Bool:
    """Set the position up. False if it is illegal."""
    side, white_king = placement >> 18, placement >> 12 & 63
    piece, black_king = placement >> 6 & 63, placement & 63
    if white_king == piece or piece == black_king or black_king == white_king:
        return False
    clear_board(position)
    put(position, piece_of(WHITE, KING), white_king)
    put(position, piece_of(WHITE, kind), piece)
    put(position, piece_of(BLACK, KING), black_king)
    finish_setup(position, side, 0, NO_SQUARE)
    return not is_attacked(position, king_square(position, side ^ 1), side, occupancy(position))


@kernel
def state_on_board(position: Position) -> Int:
    """How the game stands, as far as the pieces alone can tell."""
    if count_pieces(position) == 2:
        return PIECE_LOST
    if position.side == WHITE or has_legal_move(position):
        return PLAYING
    return CHECKMATE if position.checkers else STALEMATE


@kernel
def state_in_game(position: Position) -> Int:
    """The same, with the fifty-move rule. Repetitions are for the caller to count."""
    state = state_on_board(position)
    return OUT_OF_MOVES if state == PLAYING and position.halfmove_clock >= FIFTY_MOVES else state
