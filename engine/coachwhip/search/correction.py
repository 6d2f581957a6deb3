"""Correction history: where the search has disagreed with the network, it is likely to again."""

from coachwhip.board.bitboards import Bitboard
from coachwhip.board.moves import NO_MOVE, Move
from coachwhip.board.pieces import BISHOP, BLACK, KING, KNIGHT, WHITE
from coachwhip.board.position import Position, is_noisy
from coachwhip.board.zobrist import Key
from coachwhip.native.intrinsics import divide, part, prefetch, signed, unsigned
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Int
from coachwhip.search import tunables as tune
from coachwhip.search.history import MAX_HISTORY, earlier_arrival, nudge
from coachwhip.search.leads import value_to_search_by
from coachwhip.search.scores import Value
from coachwhip.search.state import CORRECTION_SLOTS, Corrections, Histories, Node
from coachwhip.search.transposition_table import LOWER_BOUND, UPPER_BOUND

# In a fortress the search meets only corrected values, so a correction would feed on itself.
# It fades over so many plies without a capture or a pawn move, and is gone at that count.
FADING_PLIES, GONE_AT_CLOCK = 32, 48


@kernel
def slot_of(key: Key) -> Int:
    return signed(key & (CORRECTION_SLOTS - 1))


@kernel
def move_slot(node: Node, plies_ago: Int) -> Int:
    """For the last move together with an earlier one."""
    pair = earlier_arrival(node, plies_ago) << 16 | earlier_arrival(node, 1)
    return pair * 0x9E37_79B9 >> 16 & 0xFFFF


@inline_kernel
def hashed(key: Key, squares: Bitboard) -> Key:
    return (key ^ key >> 32 ^ squares) * unsigned(0x1E37_79B9_7F4A_7C15)


@inline_kernel
def minor_slot(position: Position) -> Int:
    """For both sides' knights, bishops and kings."""
    knights, bishops = position.by_kind[KNIGHT], position.by_kind[BISHOP]
    key = hashed(hashed(unsigned(0), (knights | bishops) & position.by_colour[WHITE]), knights)
    return slot_of(hashed(hashed(key, bishops), position.by_kind[KING]) >> 50)


@inline_kernel
def prefetch_corrections(corrections: Corrections, histories: Histories, node: Node) -> None:
    position = node.position
    prefetch(corrections.pawn[slot_of(position.pawn_key)])
    for colour in range(2):
        prefetch(corrections.non_pawn[colour][slot_of(position.non_pawn_keys[colour])])
    prefetch(corrections.minor[minor_slot(position)])
    prefetch(part(histories.reply_correction, move_slot(node, 2), 1))
    prefetch(part(histories.plan_correction, move_slot(node, 3), 1))


@inline_kernel
def correct_static_eval(
    corrections: Corrections, histories: Histories, node: Node, evaluation: Value
) -> None:
    position, side = node.position, node.position.side
    non_pawn = corrections.non_pawn[WHITE][slot_of(position.non_pawn_keys[WHITE])][side]
    non_pawn += corrections.non_pawn[BLACK][slot_of(position.non_pawn_keys[BLACK])][side]
    total = tune.NON_PAWN_CORRECTION_WEIGHT * non_pawn
    total += tune.PAWN_CORRECTION_WEIGHT * corrections.pawn[slot_of(position.pawn_key)][side]
    total += tune.MINOR_CORRECTION_WEIGHT * corrections.minor[minor_slot(position)][side]
    total += tune.MOVE_CORRECTION_WEIGHT * histories.move_correction[earlier_arrival(node, 1)]
    total += tune.REPLY_CORRECTION_WEIGHT * histories.reply_correction[move_slot(node, 2)]
    total += tune.PLAN_CORRECTION_WEIGHT * histories.plan_correction[move_slot(node, 3)]
    trust = max(0, min(GONE_AT_CLOCK - position.halfmove_clock, FADING_PLIES))
    node.correction = divide(total * trust, FADING_PLIES * MAX_HISTORY)
    node.faded_correction = divide(total, MAX_HISTORY) - node.correction
    # An advantage that makes no progress fades as the fifty-move rule nears.
    remaining = max(tune.FIFTY_MOVE_HORIZON - position.halfmove_clock, 0)
    value = divide(evaluation * remaining, tune.FIFTY_MOVE_HORIZON) + node.correction
    node.static_eval = value_to_search_by(position, value)


@inline_kernel
def error_of(node: Node, value: Value) -> Value:
    """What has faded counts too. Otherwise no learning could close the error, or ever stop."""
    return value - node.static_eval - node.faded_correction


@inline_kernel
def shows_misjudgement(node: Node, best_move: Move, value: Value, bound: Int) -> Bool:
    """Whether the result proves the static evaluation wrong, for a reason other than tactics."""
    if node.position.checkers or (best_move != NO_MOVE and is_noisy(node.position, best_move)):
        return False
    return bound != (UPPER_BOUND if error_of(node, value) > 0 else LOWER_BOUND)


@kernel
def learn_correction(
    corrections: Corrections, histories: Histories, node: Node, value: Value, depth: Int
) -> None:
    position, side = node.position, node.position.side
    bonus = divide(error_of(node, value) * depth * tune.CORRECTION_RATE, 16)
    bonus = max(-tune.CORRECTION_MAX_BONUS, min(bonus, tune.CORRECTION_MAX_BONUS))
    nudge(corrections.pawn[slot_of(position.pawn_key)], side, bonus)
    for colour in range(2):
        nudge(corrections.non_pawn[colour][slot_of(position.non_pawn_keys[colour])], side, bonus)
    nudge(corrections.minor[minor_slot(position)], side, bonus)
    nudge(histories.move_correction, earlier_arrival(node, 1), bonus)
    nudge(histories.reply_correction, move_slot(node, 2), bonus)
    nudge(histories.plan_correction, move_slot(node, 3), bonus)
