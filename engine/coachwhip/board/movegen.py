"""Legal move generation, in two stages so that a cut-off by a capture saves the quiet moves."""

from coachwhip.board.attacks import (
    KING_ATTACKS,
    PAWN_ATTACKS,
    RAY_THROUGH,
    piece_attacks,
)
from coachwhip.board.bitboards import (
    BACK_RANKS,
    NO_SQUARE,
    Bitboard,
    Square,
    advance,
    bit,
    contains,
    forward_step,
    lowest_or_none,
    own_rank,
    shift_east,
    shift_west,
    without_lowest,
)
from coachwhip.board.legality import can_castle, can_take_en_passant, check_remedies
from coachwhip.board.moves import CASTLING, EN_PASSANT, NORMAL, PROMOTION, MoveList, append, move_of
from coachwhip.board.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, Kind
from coachwhip.board.position import (
    Position,
    is_attacked,
    king_square,
    occupancy,
    pieces,
    threats_in,
)
from coachwhip.native.intrinsics import local, lowest_bit, popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Int

NOISY, QUIET = 1, 2
# So many moves of one piece are written at a time: see `add_all`.
FEW, MANY = 2, 8


@inline_kernel
def add_all(moves: MoveList, targets: Bitboard, origin: Square, step: Int, batch: Int) -> None:
    """From `origin`, or if that is NO_SQUARE, each from one `step` behind its target.

    Writing a few too many is cheaper than a loop whose end is hard to foresee.
    """
    count = moves.count
    moves.count += popcount(targets)
    while True:
        for index in range(batch):
            target = lowest_or_none(targets)
            start = target - step if origin == NO_SQUARE else origin
            moves.moves[count + index] = move_of(start, target, NORMAL)
            targets = without_lowest(targets)
        count += batch
        if not targets:
            return


@kernel
def add_promotions(moves: MoveList, targets: Bitboard, step: Int) -> None:
    while targets:
        target = lowest_bit(targets)
        for kind in range(QUEEN, PAWN, -1):
            append(moves, move_of(target - step, target, PROMOTION + kind))
        targets = without_lowest(targets)


@inline_kernel
def add_pawn_moves(
    position: Position, moves: MoveList, stages: Int, pawns: Bitboard, allowed: Bitboard
) -> None:
    """All the pawns move at once, as one shift of their bitboard."""
    us = position.side
    step = forward_step(us)
    ahead = advance(pawns, us)
    pushes = ahead & ~occupancy(position)
    if stages & NOISY:
        west = shift_west(ahead) & position.by_colour[us ^ 1] & allowed
        east = shift_east(ahead) & position.by_colour[us ^ 1] & allowed
        add_all(moves, west & ~BACK_RANKS, NO_SQUARE, step - 1, 1)
        add_all(moves, east & ~BACK_RANKS, NO_SQUARE, step + 1, 1)
        if ahead & BACK_RANKS:
            add_promotions(moves, west & BACK_RANKS, step - 1)
            add_promotions(moves, east & BACK_RANKS, step + 1)
            add_promotions(moves, pushes & allowed & BACK_RANKS, step)
    if stages & QUIET:
        leaps = advance(pushes & own_rank(us, 2), us) & ~occupancy(position)
        add_all(moves, pushes & allowed & ~BACK_RANKS, NO_SQUARE, step, MANY)
        add_all(moves, leaps & allowed, NO_SQUARE, 2 * step, MANY // 2)


@kernel
def add_pinned_pawn_moves(
    position: Position, moves: MoveList, stages: Int, king: Square, allowed: Bitboard
) -> None:
    pawns = position.pinned & position.by_kind[PAWN]
    while pawns:
        pawn = lowest_bit(pawns)
        add_pawn_moves(position, moves, stages, bit(pawn), allowed & RAY_THROUGH[king][pawn])
        pawns = without_lowest(pawns)


@kernel
def add_en_passant(position: Position, moves: MoveList) -> None:
    us, target = position.side, position.en_passant
    takers = PAWN_ATTACKS[us ^ 1][target] & pieces(position, us, PAWN)
    while takers:
        if can_take_en_passant(position, lowest_bit(takers), target):
            append(moves, move_of(lowest_bit(takers), target, EN_PASSANT))
        takers = without_lowest(takers)


@inline_kernel
def add_piece_moves(
    position: Position, moves: MoveList, kind: Kind, king: Square, allowed: Bitboard, batch: Int
) -> None:
    movers = pieces(position, position.side, kind)
    while movers:
        origin = lowest_bit(movers)
        targets = piece_attacks(kind, origin, occupancy(position)) & allowed
        if contains(position.pinned, origin):
            targets &= RAY_THROUGH[king][origin]
        add_all(moves, targets, origin, 0, batch)
        movers = without_lowest(movers)


@inline_kernel
def add_king_moves(position: Position, moves: MoveList, king: Square, allowed: Bitboard) -> None:
    targets = KING_ATTACKS[king] & allowed
    without_king = occupancy(position) ^ bit(king)  # It cannot hide behind itself.
    while targets:
        if not is_attacked(position, lowest_bit(targets), position.side ^ 1, without_king):
            append(moves, move_of(king, lowest_bit(targets), NORMAL))
        targets = without_lowest(targets)


@inline_kernel
def add_castling(position: Position, moves: MoveList, king: Square, threats: Bitboard) -> None:
    rooks = position.castling_rooks & position.by_colour[position.side]
    while rooks:
        if can_castle(position, king, lowest_bit(rooks), threats):
            append(moves, move_of(king, lowest_bit(rooks), CASTLING))
        rooks = without_lowest(rooks)


@inline_kernel
def add_safe_king_moves(
    position: Position, moves: MoveList, king: Square, allowed: Bitboard, threats: Bitboard
) -> None:
    if position.checkers:  # A slider's check reaches past the king.
        add_king_moves(position, moves, king, allowed & ~threats)
    else:
        add_all(moves, KING_ATTACKS[king] & allowed & ~threats, king, 0, MANY // 2)
        add_castling(position, moves, king, threats)


@inline_kernel
def add_all_but_the_kings(position: Position, moves: MoveList, stages: Int, king: Square) -> None:
    us, batch = position.side, MANY if stages & QUIET else FEW
    landing = position.by_colour[us ^ 1] if stages & NOISY else 0
    landing |= ~occupancy(position) if stages & QUIET else 0
    remedies = check_remedies(position, king)

    add_pawn_moves(position, moves, stages, pieces(position, us, PAWN) & ~position.pinned, remedies)
    if position.pinned & position.by_kind[PAWN]:
        add_pinned_pawn_moves(position, moves, stages, king, remedies)
    if stages & NOISY and position.en_passant != NO_SQUARE:
        add_en_passant(position, moves)
    add_piece_moves(position, moves, KNIGHT, king, landing & remedies, batch)
    add_piece_moves(position, moves, BISHOP, king, landing & remedies, batch)
    add_piece_moves(position, moves, ROOK, king, landing & remedies, batch)
    add_piece_moves(position, moves, QUEEN, king, landing & remedies, batch)


@kernel
def add_noisy_moves(position: Position, moves: MoveList) -> None:
    king = king_square(position, position.side)
    add_all_but_the_kings(position, moves, NOISY, king)
    add_king_moves(position, moves, king, position.by_colour[position.side ^ 1])


@kernel
def add_quiet_moves(position: Position, moves: MoveList, threats: Bitboard) -> None:
    """`threats` are the squares that the opponent attacks, which the search knows anyway."""
    king = king_square(position, position.side)
    add_all_but_the_kings(position, moves, QUIET, king)
    add_safe_king_moves(position, moves, king, ~occupancy(position), threats)


@kernel
def list_legal_moves(position: Position, moves: MoveList) -> None:
    moves.count, king = 0, king_square(position, position.side)
    add_all_but_the_kings(position, moves, NOISY | QUIET, king)
    landing = ~position.by_colour[position.side]
    add_safe_king_moves(position, moves, king, landing, threats_in(position))


@kernel
def has_legal_move(position: Position) -> Bool:
    moves = local(MoveList)
    list_legal_moves(position, moves)
    return moves.count > 0
