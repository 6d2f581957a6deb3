"""Static exchange evaluation: what a move wins if both sides keep recapturing on its square."""

from coachwhip.board.attacks import (
    BETWEEN,
    BISHOP_RAYS,
    RAY_THROUGH,
    ROOK_RAYS,
    bishop_attacks,
    rook_attacks,
)
from coachwhip.board.bitboards import (
    Bitboard,
    Square,
    bit,
    forward_step,
    has_several,
    without_lowest,
)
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
from coachwhip.board.pieces import KING, PAWN, ROOK, kind_of
from coachwhip.board.position import (
    Position,
    attackers_of,
    captured_kind,
    diagonal_sliders,
    king_square,
    occupancy,
    straight_sliders,
)
from coachwhip.native.intrinsics import lowest_bit
from coachwhip.native.kernel import inline_kernel, kernel, listed
from coachwhip.native.layout import Bool, Int

# By kind. A king is never taken, and NO_KIND is nothing.
EXCHANGE_VALUES = listed(Int, [100, 320, 320, 500, 950, 0, 0])


@kernel
def immediate_gain(position: Position, move: Move) -> Int:
    gain = EXCHANGE_VALUES[captured_kind(position, move)]
    if is_promotion(move):
        gain += EXCHANGE_VALUES[promoted_kind(move)] - EXCHANGE_VALUES[PAWN]
    return gain


@inline_kernel
def pinned_defenders(position: Position, target: Square, occupied: Bitboard) -> Bitboard:
    """The pieces who could not take back on `target`, once a move there has left these occupied."""
    king = king_square(position, position.side ^ 1)
    aiming = BISHOP_RAYS[king] & diagonal_sliders(position)
    aiming |= ROOK_RAYS[king] & straight_sliders(position)
    aiming &= position.by_colour[position.side] & occupied
    pinned = 0
    while aiming:
        blockers = BETWEEN[king][lowest_bit(aiming)] & (occupied | bit(target))
        pinned |= 0 if has_several(blockers) else blockers
        aiming = without_lowest(aiming)
    return pinned & position.by_colour[position.side ^ 1] & ~RAY_THROUGH[king][target]


@kernel
def see_at_least(position: Position, move: Move, threshold: Int) -> Bool:
    """Whether the move gains at least `threshold`.

    A piece that is pinned at the start takes no part. Later pins and promotions are ignored.
    """
    if flag_of(move) == CASTLING:
        return threshold <= 0
    origin, target = origin_of(move), target_of(move)
    # How far the side that captured last is past its goal, if the exchange stops here.
    surplus = immediate_gain(position, move) - threshold
    if surplus < 0:
        return False
    exposed = promoted_kind(move) if is_promotion(move) else kind_of(position.piece_on[origin])
    if surplus >= EXCHANGE_VALUES[exposed]:
        return True

    occupied = occupancy(position) ^ bit(origin)
    if flag_of(move) == EN_PASSANT:
        occupied ^= bit(target - forward_step(position.side))
    attackers = attackers_of(position, target, occupied) & occupied
    leader = position.side
    if not attackers & position.by_colour[leader ^ 1]:
        return True
    held = position.pinned & ~RAY_THROUGH[king_square(position, leader)][target]
    held |= pinned_defenders(position, target, occupied)
    while attackers & position.by_colour[leader ^ 1] & ~held:
        replies = attackers & position.by_colour[leader ^ 1] & ~held
        cheapest = PAWN
        while not replies & position.by_kind[cheapest]:
            cheapest += 1
        occupied ^= bit(lowest_bit(replies & position.by_kind[cheapest]))
        if cheapest != ROOK:  # Sliders that stood behind it join in.
            attackers |= bishop_attacks(target, occupied) & diagonal_sliders(position)
        if cheapest >= ROOK:
            attackers |= rook_attacks(target, occupied) & straight_sliders(position)
        attackers &= occupied
        if cheapest == KING and attackers & position.by_colour[leader]:
            break
        leader ^= 1
        surplus = EXCHANGE_VALUES[exposed] - surplus - 1
        exposed = cheapest
        if surplus >= EXCHANGE_VALUES[exposed]:
            break  # The leader can lose this piece and still be ahead.
    return leader == position.side
