"""Setting a position up, and making moves in it."""

from coachwhip.board.attacks import BETWEEN, BISHOP_RAYS, KNIGHT_ATTACKS, PAWN_ATTACKS, ROOK_RAYS
from coachwhip.board.bitboards import (
    NO_SQUARE,
    Bitboard,
    Square,
    bit,
    contains,
    forward_step,
    has_several,
    own_rank,
    without_lowest,
)
from coachwhip.board.legality import can_take_en_passant, castling_targets
from coachwhip.board.moves import (
    CASTLING,
    EN_PASSANT,
    Move,
    flag_of,
    is_promotion,
    origin_of,
    promoted_kind,
    target_of,
)
from coachwhip.board.pieces import (
    BLACK,
    KING,
    KNIGHT,
    NO_PIECE,
    PAWN,
    ROOK,
    Colour,
    Kind,
    Piece,
    colour_of,
    kind_of,
    piece_of,
)
from coachwhip.board.position import (
    Position,
    diagonal_sliders,
    king_square,
    occupancy,
    pieces,
    straight_sliders,
)
from coachwhip.board.zobrist import (
    BLACK_TO_MOVE_KEY,
    CASTLING_KEYS,
    EN_PASSANT_KEYS,
    PIECE_KEYS,
    Key,
)
from coachwhip.native.intrinsics import clear, copy, lowest_bit
from coachwhip.native.kernel import inline_kernel, kernel


@inline_kernel
def toggle(position: Position, piece: Piece, square: Square) -> None:
    key = PIECE_KEYS[piece][square]
    position.by_kind[kind_of(piece)] ^= bit(square)
    position.by_colour[colour_of(piece)] ^= bit(square)
    position.key ^= key
    pawn_part = key if kind_of(piece) == PAWN else 0
    position.pawn_key ^= pawn_part
    position.non_pawn_keys[colour_of(piece)] ^= key ^ pawn_part


@inline_kernel
def put(position: Position, piece: Piece, square: Square) -> None:
    toggle(position, piece, square)
    position.piece_on[square] = piece


@inline_kernel
def lift(position: Position, piece: Piece, square: Square) -> None:
    toggle(position, piece, square)
    position.piece_on[square] = NO_PIECE


@kernel
def toggle_castling(position: Position, rooks: Bitboard) -> None:
    position.castling_rooks ^= rooks
    while rooks:
        position.key ^= CASTLING_KEYS[lowest_bit(rooks)]
        rooks = without_lowest(rooks)


@kernel
def offer_en_passant(position: Position, square: Square) -> None:
    us = position.side
    takers = PAWN_ATTACKS[us ^ 1][square] & pieces(position, us, PAWN)
    while takers:
        if can_take_en_passant(position, lowest_bit(takers), square):
            position.en_passant = square
            position.key ^= EN_PASSANT_KEYS[square]
            return
        takers = without_lowest(takers)


@inline_kernel
def find_checks_and_pins(position: Position) -> None:
    us = position.side
    king = king_square(position, us)
    theirs = position.by_colour[us ^ 1]
    checkers = KNIGHT_ATTACKS[king] & position.by_kind[KNIGHT]
    checkers |= PAWN_ATTACKS[us][king] & position.by_kind[PAWN]
    pinned = 0
    aiming = BISHOP_RAYS[king] & diagonal_sliders(position)
    aiming = (aiming | ROOK_RAYS[king] & straight_sliders(position)) & theirs
    while aiming:
        blockers = BETWEEN[king][lowest_bit(aiming)] & occupancy(position)
        if not blockers:
            checkers |= bit(lowest_bit(aiming))
        elif not has_several(blockers):
            pinned |= blockers
        aiming = without_lowest(aiming)
    position.checkers = checkers & theirs
    position.pinned = pinned & ~theirs


@kernel
def clear_board(position: Position) -> None:
    """To set a position up: this, then `put` for each piece, then `finish_setup`."""
    clear(position)
    for square in range(64):
        position.piece_on[square] = NO_PIECE


@kernel
def finish_setup(position: Position, side: Colour, rooks: Bitboard, en_passant: Square) -> None:
    """Each side has one king, the rooks may castle, and a pawn has just passed `en_passant`."""
    position.side = side
    position.key ^= BLACK_TO_MOVE_KEY if side == BLACK else 0
    toggle_castling(position, rooks)
    find_checks_and_pins(position)
    position.en_passant = NO_SQUARE
    if en_passant != NO_SQUARE:
        offer_en_passant(position, en_passant)


@kernel
def put_all(position: Position, kind: Kind, squares: Bitboard, black: Bitboard) -> None:
    while squares:
        square = lowest_bit(squares)
        put(position, piece_of(contains(black, square), kind), square)
        squares = without_lowest(squares)


@inline_kernel
def pass_turn(position: Position, child: Position) -> None:
    copy(child, position)
    child.side ^= 1
    child.key ^= BLACK_TO_MOVE_KEY
    child.halfmove_clock += 1
    if child.en_passant != NO_SQUARE:
        child.key ^= EN_PASSANT_KEYS[child.en_passant]
        child.en_passant = NO_SQUARE


@kernel
def copy_make_null(position: Position, child: Position) -> None:
    pass_turn(position, child)
    find_checks_and_pins(child)


@kernel
def copy_make(position: Position, move: Move, child: Position) -> None:
    """Write the position after a legal move into `child`, which must be another record."""
    us, origin, target = position.side, origin_of(move), target_of(move)
    piece, victim = position.piece_on[origin], position.piece_on[target]
    pass_turn(position, child)
    lift(child, piece, origin)
    if flag_of(move) == CASTLING:
        king_target, rook_target = castling_targets(origin, target)
        lift(child, victim, target)
        put(child, piece, king_target)
        put(child, piece_of(us, ROOK), rook_target)
    else:
        if victim != NO_PIECE:
            toggle(child, victim, target)
        elif flag_of(move) == EN_PASSANT:
            lift(child, piece_of(us ^ 1, PAWN), target - forward_step(us))
        put(child, piece_of(us, promoted_kind(move)) if is_promotion(move) else piece, target)
        if victim != NO_PIECE or kind_of(piece) == PAWN:
            child.halfmove_clock = 0

    if child.castling_rooks:
        disturbed = bit(origin) | bit(target) | (own_rank(us, 0) if kind_of(piece) == KING else 0)
        toggle_castling(child, child.castling_rooks & disturbed)
    find_checks_and_pins(child)
    if kind_of(piece) == PAWN and origin ^ target == 16:
        offer_en_passant(child, origin + forward_step(us))


@kernel
def likely_key_after(position: Position, move: Move) -> Key:
    """Right for plain moves and captures, and early enough to prefetch with."""
    origin, target = origin_of(move), target_of(move)
    piece, victim = position.piece_on[origin], position.piece_on[target]
    key = position.key ^ BLACK_TO_MOVE_KEY
    key ^= PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target]
    if victim != NO_PIECE:
        key ^= PIECE_KEYS[victim][target]
    return key
