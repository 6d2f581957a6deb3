"""Direct checks: the squares from which each kind of piece would attack the enemy king."""

from typing import Annotated

from coachwhip.board.attacks import KNIGHT_ATTACKS, PAWN_ATTACKS, bishop_attacks, rook_attacks
from coachwhip.board.bitboards import Bitboard
from coachwhip.board.movegen import (
    FEW,
    QUIET,
    add_pawn_moves,
    add_piece_moves,
    add_pinned_pawn_moves,
)
from coachwhip.board.moves import MoveList
from coachwhip.board.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from coachwhip.board.position import Position, king_square, occupancy, pieces
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Array, Record


class CheckingSquares(Record):
    by_kind: Annotated[Array[Bitboard], 6]


@inline_kernel
def find_checking_squares(position: Position, checks: CheckingSquares) -> None:
    king, occupied = king_square(position, position.side ^ 1), occupancy(position)
    checks.by_kind[PAWN] = PAWN_ATTACKS[position.side ^ 1][king]
    checks.by_kind[KNIGHT] = KNIGHT_ATTACKS[king]
    checks.by_kind[BISHOP] = bishop_attacks(king, occupied)
    checks.by_kind[ROOK] = rook_attacks(king, occupied)
    checks.by_kind[QUEEN] = checks.by_kind[BISHOP] | checks.by_kind[ROOK]
    checks.by_kind[KING] = 0


@kernel
def add_quiet_checks(position: Position, moves: MoveList) -> None:
    """For a side that is not in check itself. The heavier pieces come later."""
    checks, empty = local(CheckingSquares), ~occupancy(position)
    find_checking_squares(position, checks)
    king, pawns = king_square(position, position.side), pieces(position, position.side, PAWN)
    add_pawn_moves(position, moves, QUIET, pawns & ~position.pinned, checks.by_kind[PAWN])
    if pawns & position.pinned:
        add_pinned_pawn_moves(position, moves, QUIET, king, checks.by_kind[PAWN])
    add_piece_moves(position, moves, KNIGHT, king, checks.by_kind[KNIGHT] & empty, FEW)
    add_piece_moves(position, moves, BISHOP, king, checks.by_kind[BISHOP] & empty, FEW)
    add_piece_moves(position, moves, ROOK, king, checks.by_kind[ROOK] & empty, FEW)
    add_piece_moves(position, moves, QUEEN, king, checks.by_kind[QUEEN] & empty, FEW)
