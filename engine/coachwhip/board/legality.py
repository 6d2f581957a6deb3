"""Whether one move is legal, without generating the others."""

from coachwhip.board.attacks import BETWEEN, PAWN_ATTACKS, RAY_THROUGH, piece_attacks
from coachwhip.board.bitboards import (
    BACK_RANKS,
    EVERY_SQUARE,
    Bitboard,
    Square,
    advance,
    bit,
    contains,
    forward_step,
    has_several,
    own_rank,
)
from coachwhip.board.moves import (
    CASTLING,
    EN_PASSANT,
    NORMAL,
    PROMOTION,
    Move,
    flag_of,
    origin_of,
    target_of,
)
from coachwhip.board.pieces import KING, KNIGHT, PAWN, QUEEN, kind_of
from coachwhip.board.position import Position, is_attacked, king_square, occupancy, threats_in
from coachwhip.native.intrinsics import lowest_bit
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool


@kernel
def castling_targets(king: Square, rook: Square) -> tuple[Square, Square]:
    """Where the king and the rook land: the g and f files, or the c and d files."""
    rank_start = king & 56
    return (rank_start + 6, rank_start + 5) if rook > king else (rank_start + 2, rank_start + 3)


@kernel
def can_castle(position: Position, king: Square, rook: Square, threats: Bitboard) -> Bool:
    """For a rook that has the right. `threats` are the squares that the opponent attacks."""
    king_target, rook_target = castling_targets(king, rook)
    others = occupancy(position) ^ bit(king) ^ bit(rook)
    king_path = BETWEEN[king][king_target] | bit(king_target)
    obstacles = (king_path | BETWEEN[rook][rook_target] | bit(rook_target)) & others
    # In Chess960 the rook may be all that shields the king.
    return not (obstacles | (king_path | bit(king)) & threats | position.pinned & bit(rook))


@kernel
def can_take_en_passant(position: Position, origin: Square, target: Square) -> Bool:
    """Two pawns leave the rank at once, which no pin describes, so try it and look."""
    victim = target - forward_step(position.side)
    after = occupancy(position) ^ bit(origin) ^ bit(victim) ^ bit(target)
    king = king_square(position, position.side)
    return not has_several(position.checkers) and not is_attacked(
        position, king, position.side ^ 1, after
    )


@kernel
def check_remedies(position: Position, king: Square) -> Bitboard:
    """Where a piece other than the king may move, as far as checks go."""
    if not position.checkers:
        return EVERY_SQUARE
    if has_several(position.checkers):
        return 0
    return position.checkers | BETWEEN[king][lowest_bit(position.checkers)]


@kernel
def pawn_targets(position: Position, origin: Square) -> Bitboard:
    """Ignores pins, checks and en passant."""
    us = position.side
    empty = ~occupancy(position)
    pushes = advance(bit(origin), us) & empty
    pushes |= advance(pushes & own_rank(us, 2), us) & empty
    captures = PAWN_ATTACKS[us][origin] & position.by_colour[us ^ 1]
    return pushes | captures


@kernel
def is_legal(position: Position, move: Move) -> Bool:
    """Takes any sixteen bits: a move from the table may belong to another position."""
    us, origin, target, flag = position.side, origin_of(move), target_of(move), flag_of(move)
    ours = position.by_colour[us]
    if not contains(ours, origin):
        return False
    kind = kind_of(position.piece_on[origin])
    if flag == CASTLING:
        has_right = kind == KING and contains(position.castling_rooks & ours, target)
        return has_right and can_castle(position, origin, target, threats_in(position))
    if flag == EN_PASSANT:
        is_aimed = target == position.en_passant and contains(PAWN_ATTACKS[us][origin], target)
        return kind == PAWN and is_aimed and can_take_en_passant(position, origin, target)

    if kind == PAWN and contains(BACK_RANKS, target):
        if not PROMOTION + KNIGHT <= flag <= PROMOTION + QUEEN:
            return False
    elif flag != NORMAL:
        return False
    occupied = occupancy(position)
    if kind == PAWN:
        reach = pawn_targets(position, origin)
    else:
        reach = piece_attacks(kind, origin, occupied) & ~ours
    if kind == KING:
        without_king = occupied ^ bit(origin)
        return contains(reach, target) and not is_attacked(position, target, us ^ 1, without_king)
    king = king_square(position, us)
    if contains(position.pinned, origin):
        reach &= RAY_THROUGH[king][origin]
    return contains(reach & check_remedies(position, king), target)
