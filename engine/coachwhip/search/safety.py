"""How safe a move is, judged by one reply. It orders the root moves before any search, and in a
search to depth 1 it is much of the work."""

from coachwhip.board.attacks import BETWEEN, BISHOP_RAYS, KING_ATTACKS, ROOK_RAYS
from coachwhip.board.bitboards import (
    BACK_RANKS,
    NO_SQUARE,
    Bitboard,
    bit,
    contains,
    has_several,
    without_lowest,
)
from coachwhip.board.checks import CheckingSquares, find_checking_squares
from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import (
    FEW,
    NOISY,
    QUIET,
    add_castling,
    add_king_moves,
    add_pawn_moves,
    add_piece_moves,
    has_legal_move,
    list_legal_moves,
)
from coachwhip.board.moves import NORMAL, Move, MoveList, flag_of, origin_of, target_of
from coachwhip.board.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, kind_of
from coachwhip.board.position import (
    Position,
    diagonal_sliders,
    is_attacked,
    king_square,
    occupancy,
    pieces,
    straight_sliders,
    threats_in,
)
from coachwhip.board.see import immediate_gain, see_at_least
from coachwhip.native.intrinsics import local, lowest_bit
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Int

STALEMATE_COST, MATE_COST = 1000, 2000  # More than any piece.


@kernel
def material_at_stake(position: Position, move: Move) -> Int:
    """What the move takes, less the most that one reply could cost."""
    child, grandchild, replies = local(Position), local(Position), local(MoveList)
    copy_make(position, move, child)
    checks, screens = local(CheckingSquares), screening_pieces(child)
    find_checking_squares(child, checks)
    list_forcing_moves(child, checks, screens, replies)
    worst = 0 if replies.count or child.checkers or can_move(child) else STALEMATE_COST
    for index in range(replies.count):
        reply = replies.moves[index]
        origin = origin_of(reply)
        is_direct = contains(checks.by_kind[kind_of(child.piece_on[origin])], target_of(reply))
        if is_direct or contains(screens, origin) or flag_of(reply) != NORMAL:
            copy_make(child, reply, grandchild)
            if grandchild.checkers and not can_move(grandchild):
                return -MATE_COST
        if immediate_gain(child, reply) > worst and see_at_least(child, reply, 1):
            worst = immediate_gain(child, reply)
    return immediate_gain(position, move) - worst


@kernel
def screening_pieces(position: Position) -> Bitboard:
    """Those of the side to move that could uncover a check."""
    king, ours = king_square(position, position.side ^ 1), position.by_colour[position.side]
    aiming = BISHOP_RAYS[king] & diagonal_sliders(position)
    aiming = (aiming | ROOK_RAYS[king] & straight_sliders(position)) & ours
    screens = 0
    while aiming:
        blockers = BETWEEN[king][lowest_bit(aiming)] & occupancy(position)
        screens |= 0 if has_several(blockers) else blockers
        aiming = without_lowest(aiming)
    return screens & ours


@kernel
def list_forcing_moves(
    position: Position, checks: CheckingSquares, screens: Bitboard, moves: MoveList
) -> None:
    """Every capture, promotion and check. In a rare or awkward position, the other moves too."""
    pawns = pieces(position, position.side, PAWN)
    if position.checkers or screens or position.pinned & pawns or position.en_passant != NO_SQUARE:
        list_legal_moves(position, moves)
        return
    king, empty = king_square(position, position.side), ~occupancy(position)
    victims, squares = position.by_colour[position.side ^ 1], checks.by_kind
    moves.count = 0
    add_pawn_moves(position, moves, NOISY | QUIET, pawns, victims | squares[PAWN] | BACK_RANKS)
    add_piece_moves(position, moves, KNIGHT, king, victims | squares[KNIGHT] & empty, FEW)
    add_piece_moves(position, moves, BISHOP, king, victims | squares[BISHOP] & empty, FEW)
    add_piece_moves(position, moves, ROOK, king, victims | squares[ROOK] & empty, FEW)
    add_piece_moves(position, moves, QUEEN, king, victims | squares[QUEEN] & empty, FEW)
    add_king_moves(position, moves, king, victims)
    if position.castling_rooks:
        add_castling(position, moves, king, threats_in(position))


@kernel
def can_move(position: Position) -> Bool:
    """The king usually can, which saves listing the moves."""
    king = king_square(position, position.side)
    flights = KING_ATTACKS[king] & ~position.by_colour[position.side]
    without_king = occupancy(position) ^ bit(king)
    while flights:
        if not is_attacked(position, lowest_bit(flights), position.side ^ 1, without_king):
            return True
        flights = without_lowest(flights)
    return has_legal_move(position)
