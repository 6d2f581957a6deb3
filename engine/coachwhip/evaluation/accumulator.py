"""The first layer's sums, kept up to date move by move.

A move only notes the position that it leads to. The sums are brought up to date when a position is
evaluated, which many never are.
"""

from typing import Annotated

from coachwhip.board.position import Position, count_pieces, king_square
from coachwhip.evaluation.changes import (
    Changes,
    Inputs,
    changed_squares,
    list_all_inputs,
    list_inputs,
)
from coachwhip.evaluation.network import MAX_SUMS, Network
from coachwhip.evaluation.perspectives import View, view_of
from coachwhip.evaluation.refresh_cache import RefreshCache, forget_entries, piece_sums
from coachwhip.evaluation.row_sums import Update, change_sums, find_rows
from coachwhip.evaluation.threat_rows import turn_of
from coachwhip.native.intrinsics import local, part, popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, U8, Array, Bool, Int, Record, Span, size_of
from coachwhip.native.vectors import I16_LANES, VECTOR_BYTES, load_vector, store_vector

STACK_HEIGHT = 208


class Accumulator(Record):
    sums: Annotated[Array[Array[I16]], 2, MAX_SUMS]  # By colour.
    position: Position
    views: Annotated[Array[View], 2]
    is_ready: Bool
    padding: Annotated[Array[U8], -(size_of(Position) + 17) % VECTOR_BYTES]


class Accumulators(Record):
    stack: Annotated[Array[Accumulator], STACK_HEIGHT]
    refresh_cache: RefreshCache
    top: Int


@kernel
def clear_refresh_cache(accumulators: Accumulators) -> None:
    """Needed once for each network."""
    accumulators.stack[0].is_ready = False
    forget_entries(accumulators.refresh_cache)


@inline_kernel
def has_threats(network: Network) -> Bool:
    return len(network.threat_weights) != 0


@inline_kernel
def is_far(before: Position, after: Position) -> Bool:
    """Whether a fresh sum would be quicker than changing one into the other.

    A change lists threats twice, and adds or subtracts each that touches a changed square.
    """
    return 3 * popcount(changed_squares(before, after)) > max(count_pieces(after), 12)


@kernel
def refresh(
    cache: RefreshCache, network: Network, position: Position, view: View, sums: Span[I16]
) -> None:
    """For a king that has changed wings, and with that the row of every input."""
    inputs, update = local(Inputs), local(Update)
    list_all_inputs(inputs, position, has_threats(network))
    update.views[0], inputs.squares = view, 0
    find_rows(update.gained, network, part(update.views, 0, 1), position, inputs)
    update.lost[0].piece_count = update.lost[0].threat_count = 0
    known = piece_sums(cache, network, position, view)
    change_sums(sums, known, network, update.lost[0], update.gained[0])


@kernel
def follow(
    cache: RefreshCache,
    network: Network,
    known: Accumulator,
    position: Position,
    wanted: Accumulator,
) -> None:
    """Sum a position that is near a known one. `wanted` may be `known`."""
    changes, update = local(Changes), local(Update)
    update.views, changed = known.views, changed_squares(known.position, position)
    # The gained rows are the less likely to be in the cache. They arrive while the lost are listed.
    list_inputs(changes.gained, position, changed, has_threats(network))
    find_rows(update.gained, network, update.views, position, changes.gained)
    list_inputs(changes.lost, known.position, changed, has_threats(network))
    find_rows(update.lost, network, update.views, known.position, changes.lost)
    for side in range(2):
        view = view_of(network.king_buckets, side, king_square(position, side))
        sums, lost, gained = wanted.sums[side], update.lost[side], update.gained[side]
        if view == update.views[side]:
            change_sums(sums, known.sums[side], network, lost, gained)
        elif turn_of(view) == turn_of(update.views[side]):
            # A new bucket changes the rows of all pieces, but not those of threats.
            new = piece_sums(cache, network, position, view)
            old = piece_sums(cache, network, known.position, update.views[side])
            for at in range(0, network.width, I16_LANES):
                change = load_vector(new, at) - load_vector(old, at)
                store_vector(sums, at, load_vector(known.sums[side], at) + change)
            lost.piece_count = gained.piece_count = 0
            change_sums(sums, sums, network, lost, gained)
        else:
            refresh(cache, network, position, view, sums)
        wanted.views[side] = view
    wanted.is_ready = True


@kernel
def sum_afresh(network: Network, position: Position, wanted: Accumulator) -> None:
    inputs, update = local(Inputs), local(Update)
    list_all_inputs(inputs, position, has_threats(network))
    for side in range(2):
        wanted.views[side] = view_of(network.king_buckets, side, king_square(position, side))
        update.lost[side].piece_count = update.lost[side].threat_count = 0
    find_rows(update.gained, network, wanted.views, position, inputs)
    for side in range(2):
        sums = wanted.sums[side]
        change_sums(sums, network.first_biases, network, update.lost[side], update.gained[side])
    wanted.is_ready = True


@inline_kernel
def bring_up_to_date(accumulators: Accumulators, network: Network) -> Accumulator:
    stack, top, cache = accumulators.stack, accumulators.top, accumulators.refresh_cache
    known = top
    while not stack[known].is_ready:
        known -= 1
    for height in range(known + 1, top + 1):
        follow(cache, network, stack[height - 1], stack[height].position, stack[height])
    return stack[top]


@kernel
def start_from(accumulators: Accumulators, network: Network, position: Position) -> None:
    """Quickest if the last start was from a position like this one."""
    accumulators.top = 0
    root = accumulators.stack[0]
    if not root.is_ready or is_far(root.position, position):
        sum_afresh(network, position, root)
    else:
        follow(accumulators.refresh_cache, network, root, position, root)
    root.position = position


@inline_kernel
def push_move(accumulators: Accumulators, after: Position) -> None:
    accumulators.top += 1
    accumulators.stack[accumulators.top].position = after
    accumulators.stack[accumulators.top].is_ready = False


@kernel
def pop_move(accumulators: Accumulators) -> None:
    accumulators.top -= 1
