"""Hands out a node's moves, likeliest first, and generates each kind only when it is needed."""

from typing import Annotated

from coachwhip.board.attacks import attacks_of_pawns
from coachwhip.board.bitboards import contains
from coachwhip.board.checks import CheckingSquares, add_quiet_checks, find_checking_squares
from coachwhip.board.movegen import add_noisy_moves, add_quiet_moves
from coachwhip.board.moves import (
    MAX_MOVES,
    NO_MOVE,
    Move,
    MoveList,
    append,
    is_promotion,
    origin_of,
    promoted_kind,
    target_of,
)
from coachwhip.board.pieces import PAWN, QUEEN, kind_of
from coachwhip.board.position import Position, pieces
from coachwhip.board.see import EXCHANGE_VALUES, immediate_gain, see_at_least
from coachwhip.native.intrinsics import divide, local
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import I32, Array, Bool, Int, Record
from coachwhip.native.vectors import (
    I32_LANES,
    broadcast,
    largest_lane,
    load_vector,
    max_lanes,
    store_vector,
)
from coachwhip.search import tunables as tune
from coachwhip.search.history import noisy_history, ordering_history, prefetch_histories
from coachwhip.search.state import Histories, Node

TT_MOVE, LIST_NOISY, GOOD_NOISY, QUIET, BAD_NOISY = range(5)
# Which quiet moves are wanted, after the noisy ones.
NO_QUIET, ONLY_CHECKS, ALL_QUIET = range(3)
NO_RANK = -(2**30)  # Every rank is nearer to zero.
LOST_TO_A_PAWN = table(Int, 6, lambda kind: max(EXCHANGE_VALUES[kind] - EXCHANGE_VALUES[PAWN], 0))


class MovePicker(Record):
    stage: Int
    tt_move: Move
    wanted: Int
    # In quiescence the caller judges exchanges itself.
    defers_bad_noisy: Bool
    remaining: Int
    # The rank of the best move that remains. Finding it a move early hides the wait for it.
    best: Int
    next_bad: Int
    listed: MoveList
    # A move's priority, with its index in the low bits, so that one maximum finds both.
    ranks: Annotated[Array[I32], MAX_MOVES + I32_LANES]
    bad_noisy: MoveList


@inline_kernel
def start_picking(picker: MovePicker, tt_move: Move, wanted: Int) -> None:
    """The table's move, if any, must be legal."""
    picker.stage = TT_MOVE if tt_move != NO_MOVE else LIST_NOISY
    picker.tt_move = tt_move
    picker.wanted, picker.defers_bad_noisy = wanted, wanted != NO_QUIET
    picker.next_bad = picker.bad_noisy.count = 0


@inline_kernel
def open_list(picker: MovePicker) -> None:
    picker.listed.count, picker.best = 0, NO_RANK


@inline_kernel
def set_priority(picker: MovePicker, index: Int, priority: Int) -> None:
    picker.ranks[index] = rank = priority * MAX_MOVES + index
    picker.best = max(picker.best, rank)


@inline_kernel
def close_list(picker: MovePicker) -> None:
    picker.remaining = picker.listed.count
    store_vector(picker.ranks, picker.listed.count, broadcast(I32, NO_RANK))


@inline_kernel
def rank_below(picker: MovePicker, taken: Int) -> Int:
    """Most nodes end after a move or two, so finding each maximum beats sorting.

    The shift makes every rank from `taken` up wrap round to below the rest. Striking each out
    instead would make the next load of the ranks wait for that store.
    """
    shift = 2**31 - taken
    best = load_vector(picker.ranks, 0) + shift
    for start in range(I32_LANES, picker.listed.count, I32_LANES):
        best = max_lanes(best, load_vector(picker.ranks, start) + shift)
    return largest_lane(best) - shift


@inline_kernel
def best_listed(picker: MovePicker) -> Move:
    return picker.listed.moves[picker.best & MAX_MOVES - 1]


@inline_kernel
def upcoming_move(picker: MovePicker) -> Move:
    """A guess at what `next_move` will give, or NO_MOVE."""
    is_listed = picker.stage == GOOD_NOISY or (picker.stage == QUIET and picker.wanted != NO_QUIET)
    return best_listed(picker) if is_listed and picker.remaining else NO_MOVE


@inline_kernel
def take_best(picker: MovePicker) -> Move:
    move = best_listed(picker)
    picker.remaining -= 1
    if picker.remaining:
        picker.best = rank_below(picker, picker.best)
    return move


@kernel
def list_noisy(picker: MovePicker, histories: Histories, position: Position) -> None:
    """The most valuable victim first, adjusted by history."""
    open_list(picker)
    add_noisy_moves(position, picker.listed)
    for index in range(picker.listed.count):
        move = picker.listed.moves[index]
        priority = tune.VICTIM_ORDER_WEIGHT * immediate_gain(position, move)
        set_priority(picker, index, priority + noisy_history(histories, position, move))
    close_list(picker)


@inline_kernel
def list_checks(picker: MovePicker, position: Position) -> None:
    """There are too few to be worth ordering by history."""
    open_list(picker)
    add_quiet_checks(position, picker.listed)
    for index in range(picker.listed.count):
        set_priority(picker, index, 0)
    close_list(picker)


@kernel
def list_quiet(picker: MovePicker, histories: Histories, node: Node) -> None:
    """By history, favouring safe checks and escapes from a pawn's attack."""
    position, checks = node.position, local(CheckingSquares)
    prefetch_histories(histories, node)
    find_checking_squares(position, checks)
    by_pawns = attacks_of_pawns(pieces(position, position.side ^ 1, PAWN), position.side ^ 1)
    open_list(picker)
    add_quiet_moves(position, picker.listed, node.threats)
    for index in range(picker.listed.count):
        move = picker.listed.moves[index]
        kind, target = kind_of(position.piece_on[origin_of(move)]), target_of(move)
        escapes = contains(by_pawns, origin_of(move)) - contains(by_pawns, target)
        priority = ordering_history(histories, node, move)
        priority += tune.THREAT_ORDER_WEIGHT * escapes * LOST_TO_A_PAWN[kind]
        if contains(checks.by_kind[kind], target):
            is_safe = not contains(node.threats, target) or see_at_least(position, move, 0)
            priority += tune.CHECK_ORDER_BONUS if is_safe else tune.SACRIFICE_CHECK_ORDER_BONUS
        set_priority(picker, index, priority)
    close_list(picker)


@kernel
def is_good_noisy(histories: Histories, position: Position, move: Move) -> Bool:
    if is_promotion(move) and promoted_kind(move) != QUEEN:
        return False
    allowance = divide(noisy_history(histories, position, move), tune.GOOD_NOISY_HISTORY_DIVISOR)
    return see_at_least(position, move, -allowance)


@inline_kernel
def next_move(picker: MovePicker, histories: Histories, node: Node) -> Move:
    """NO_MOVE when there are no more."""
    if picker.stage == TT_MOVE:
        picker.stage = LIST_NOISY
        return picker.tt_move
    if picker.stage == LIST_NOISY:
        list_noisy(picker, histories, node.position)
        picker.stage = GOOD_NOISY
    if picker.stage == GOOD_NOISY:
        while picker.remaining:
            move = take_best(picker)
            if move != picker.tt_move:
                if not picker.defers_bad_noisy or is_good_noisy(histories, node.position, move):
                    return move
                append(picker.bad_noisy, move)
        picker.stage = QUIET
        if picker.wanted == ALL_QUIET:
            list_quiet(picker, histories, node)
        elif picker.wanted == ONLY_CHECKS:
            list_checks(picker, node.position)
    if picker.stage == QUIET:
        while picker.remaining and picker.wanted != NO_QUIET:
            move = take_best(picker)
            if move != picker.tt_move:
                return move
        picker.stage = BAD_NOISY
    if picker.next_bad == picker.bad_noisy.count:
        return NO_MOVE
    picker.next_bad += 1
    return picker.bad_noisy.moves[picker.next_bad - 1]
