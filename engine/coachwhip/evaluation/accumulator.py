"""The first layer's sums, kept up to date move by move.

A move only notes the position that it leads to. The sums are brought up to date when a position is
evaluated, which many never are.
"""

from typing import Annotated

from coachwhip.board.pieces import KING, Colour
from coachwhip.board.position import Position, count_pieces, king_square
from coachwhip.evaluation.changes import (
    Changes,
    Inputs,
    changed_squares,
    list_all_inputs,
    list_changes,
    list_inputs,
)
from coachwhip.evaluation.network import MAX_KING_BUCKETS, MAX_WIDTH, WIDTH_STEP, Network
from coachwhip.evaluation.perspectives import View, bucket_of, view_of
from coachwhip.evaluation.row_sums import Update, change_sums, find_rows
from coachwhip.native.intrinsics import clear, local, part, popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, U8, Array, Bool, Int, Record, Span, size_of
from coachwhip.native.vectors import I16_LANES, VECTOR_BYTES, load_vector, store_vector

STACK_HEIGHT = 208
# The spare sums keep the two sides in different sets of the cache. A teacher has a use for them.
MAX_SUMS = MAX_WIDTH + WIDTH_STEP


class Accumulator(Record):
    sums: Annotated[Array[Array[I16]], 2, MAX_SUMS]  # By colour.
    position: Position
    views: Annotated[Array[View], 2]
    is_ready: Bool
    padding: Annotated[Array[U8], -(size_of(Position) + 17) % VECTOR_BYTES]


class RefreshEntry(Record):
    """The last position summed in one view. A few changes to it are quicker than a fresh sum."""

    sums: Annotated[Array[I16], MAX_SUMS]
    position: Position
    padding: Annotated[Array[U8], -size_of(Position) % VECTOR_BYTES]


class Accumulators(Record):
    stack: Annotated[Array[Accumulator], STACK_HEIGHT]
    # By colour, bucket and mirroring.
    refresh_cache: Annotated[Array[Array[Array[RefreshEntry]]], 2, MAX_KING_BUCKETS, 2]
    top: Int


@kernel
def clear_refresh_cache(accumulators: Accumulators, network: Network) -> None:
    """Needed once for each network."""
    accumulators.stack[0].is_ready = False
    for side in range(2):
        for index in range(2 * MAX_KING_BUCKETS):
            clear(accumulators.refresh_cache[side][index >> 1][index & 1].position.by_kind)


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
    accumulators: Accumulators,
    network: Network,
    position: Position,
    side: Colour,
    view: View,
    sums: Span[I16],
) -> None:
    cached = accumulators.refresh_cache[side][bucket_of(view)][view & 1]
    changes, update = local(Changes), local(Update)
    update.views[0], known = view, part(cached.sums, 0, network.width)
    if not cached.position.by_kind[KING] or is_far(cached.position, position):
        changes.lost.squares = changes.lost.threats.count = 0
        list_all_inputs(changes.gained, position, has_threats(network))
        known = network.first_biases
    else:
        list_changes(changes, cached.position, position, has_threats(network))
    find_rows(update.lost, network, part(update.views, 0, 1), cached.position, changes.lost)
    find_rows(update.gained, network, part(update.views, 0, 1), position, changes.gained)
    change_sums(cached.sums, known, network, update.lost[0], update.gained[0])
    cached.position = position
    for at in range(0, network.width, I16_LANES):
        store_vector(sums, at, load_vector(cached.sums, at))


@kernel
def follow(
    accumulators: Accumulators,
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
        sums, view = (
            wanted.sums[side],
            view_of(network.king_buckets, side, king_square(position, side)),
        )
        if view == update.views[side]:
            change_sums(sums, known.sums[side], network, update.lost[side], update.gained[side])
        else:
            refresh(accumulators, network, position, side, view, sums)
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
    stack, top = accumulators.stack, accumulators.top
    known = top
    while not stack[known].is_ready:
        known -= 1
    for height in range(known + 1, top + 1):
        follow(accumulators, network, stack[height - 1], stack[height].position, stack[height])
    return stack[top]


@kernel
def start_from(accumulators: Accumulators, network: Network, position: Position) -> None:
    """Quickest if the last start was from a position like this one."""
    accumulators.top = 0
    root = accumulators.stack[0]
    if not root.is_ready or is_far(root.position, position):
        sum_afresh(network, position, root)
    else:
        follow(accumulators, network, root, position, root)
    root.position = position


@inline_kernel
def push_move(accumulators: Accumulators, after: Position) -> None:
    accumulators.top += 1
    accumulators.stack[accumulators.top].position = after
    accumulators.stack[accumulators.top].is_ready = False


@kernel
def pop_move(accumulators: Accumulators) -> None:
    accumulators.top -= 1
