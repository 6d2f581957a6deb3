"""The hidden layer, kept up to date move by move.

A move only notes which inputs changed. The sums are brought up to date when a position is
evaluated, which many never are.
"""

from typing import Annotated

from coachwhip.board.bitboards import Bitboard, forward_step, without_lowest
from coachwhip.board.legality import castling_targets
from coachwhip.board.moves import CASTLING, EN_PASSANT, Move, flag_of, origin_of, target_of
from coachwhip.board.pieces import (
    NO_PIECE,
    PAWN,
    PIECES,
    Colour,
    colour_of,
    kind_of,
    piece_of,
)
from coachwhip.board.position import Position, king_square, pieces
from coachwhip.evaluation.network import (
    MAX_KING_BUCKETS,
    MAX_WIDTH,
    WIDTH_STEP,
    Network,
    input_of,
    row_of,
    view_of,
)
from coachwhip.native.intrinsics import clear, local, lowest_bit, part
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, Array, Bool, Int, Record, Span
from coachwhip.native.vectors import I16_LANES, load_vector, store_vector

STACK_HEIGHT = 208
NO_INPUT = -1


class Accumulator(Record):
    """By colour, and then what the last move changed. Padded to whole cache lines."""

    sums: Annotated[Array[Array[I16]], 2, MAX_WIDTH]
    views: Annotated[Array[Int], 2]
    is_ready: Annotated[Array[Bool], 2]
    padding: Int
    added: Int
    removed: Int
    also_added: Int
    also_removed: Int


class Snapshot(Record):
    """The last board summed in one view. A few changes to it are quicker than a fresh sum."""

    sums: Annotated[Array[I16], MAX_WIDTH]
    by_piece: Annotated[Array[Bitboard], PIECES]
    padding: Annotated[Array[Int], 4]


class Accumulators(Record):
    stack: Annotated[Array[Accumulator], STACK_HEIGHT]
    # By colour, bucket and mirroring.
    snapshots: Annotated[Array[Array[Array[Snapshot]]], 2, MAX_KING_BUCKETS, 2]
    top: Int


class Rows(Record):
    count: Int
    starts: Annotated[Array[Int], 32]


@kernel
def forget_snapshots(accumulators: Accumulators, network: Network) -> None:
    """Needed once for each network."""
    for colour in range(2):
        for index in range(2 * MAX_KING_BUCKETS):
            snapshot = accumulators.snapshots[colour][index >> 1][index & 1]
            clear(snapshot.by_piece)
            for neuron in range(network.width):
                snapshot.sums[neuron] = network.hidden_biases[neuron]


@inline_kernel
def weights_of(network: Network, view: Int, board_input: Int) -> Span[I16]:
    return part(network.input_weights, row_of(view, board_input) * network.width, network.width)


@inline_kernel
def list_rows(rows: Rows, network: Network, view: Int, piece: Int, squares: Bitboard) -> None:
    while squares:
        rows.starts[rows.count] = row_of(view, input_of(piece, lowest_bit(squares))) * network.width
        rows.count += 1
        squares = without_lowest(squares)


@kernel
def refresh(accumulators: Accumulators, network: Network, position: Position, side: Colour) -> None:
    accumulator = accumulators.stack[accumulators.top]
    view = accumulator.views[side]
    snapshot = accumulators.snapshots[side][view >> 7][view & 1]
    added, removed = local(Rows), local(Rows)
    added.count = removed.count = 0
    for piece in range(PIECES):
        now, before = pieces(position, colour_of(piece), kind_of(piece)), snapshot.by_piece[piece]
        list_rows(added, network, view, piece, now & ~before)
        list_rows(removed, network, view, piece, before & ~now)
        snapshot.by_piece[piece] = now
    weights = network.input_weights
    for first in range(0, network.width, WIDTH_STEP):
        second = first + I16_LANES
        low, high = load_vector(snapshot.sums, first), load_vector(snapshot.sums, second)
        for index in range(added.count):
            low += load_vector(weights, added.starts[index] + first)
            high += load_vector(weights, added.starts[index] + second)
        for index in range(removed.count):
            low -= load_vector(weights, removed.starts[index] + first)
            high -= load_vector(weights, removed.starts[index] + second)
        store_vector(snapshot.sums, first, low)
        store_vector(snapshot.sums, second, high)
        store_vector(accumulator.sums[side], first, low)
        store_vector(accumulator.sums[side], second, high)
    accumulator.is_ready[side] = True


@inline_kernel
def apply_move(network: Network, parent: Accumulator, child: Accumulator, side: Colour) -> None:
    """One pass over the sums, whichever kind of move it was."""
    view, width, before, after = (
        child.views[side],
        network.width,
        parent.sums[side],
        child.sums[side],
    )
    added, removed = (
        weights_of(network, view, child.added),
        weights_of(network, view, child.removed),
    )
    if child.also_removed == NO_INPUT:
        for at in range(0, width, I16_LANES):
            moved = load_vector(before, at) + load_vector(added, at) - load_vector(removed, at)
            store_vector(after, at, moved)
    else:
        taken = weights_of(network, view, child.also_removed)
        for at in range(0, width, I16_LANES):
            moved = load_vector(before, at) + load_vector(added, at) - load_vector(removed, at)
            store_vector(after, at, moved - load_vector(taken, at))
        if child.also_added != NO_INPUT:
            rook = weights_of(network, view, child.also_added)
            for at in range(0, width, I16_LANES):
                store_vector(after, at, load_vector(after, at) + load_vector(rook, at))
    child.is_ready[side] = True


@inline_kernel
def bring_up_to_date(
    accumulators: Accumulators, network: Network, position: Position, side: Colour
) -> None:
    stack, top = accumulators.stack, accumulators.top
    known = top
    while not stack[known].is_ready[side]:
        known -= 1
        if stack[known].views[side] != stack[top].views[side]:
            refresh(accumulators, network, position, side)
            return
    for height in range(known, top):
        apply_move(network, stack[height], stack[height + 1], side)


@kernel
def start_from(accumulators: Accumulators, network: Network, position: Position) -> None:
    accumulators.top = 0
    for side in range(2):
        view = view_of(network.king_buckets, side, king_square(position, side))
        accumulators.stack[0].views[side] = view
        refresh(accumulators, network, position, side)


@inline_kernel
def push_move(
    accumulators: Accumulators, network: Network, before: Position, move: Move, after: Position
) -> None:
    accumulators.top += 1
    change = accumulators.stack[accumulators.top]
    for side in range(2):
        change.views[side] = view_of(network.king_buckets, side, king_square(after, side))
        change.is_ready[side] = False
    origin, target = origin_of(move), target_of(move)
    victim = before.piece_on[target]
    change.removed = input_of(before.piece_on[origin], origin)
    change.added = input_of(after.piece_on[target], target)
    change.also_removed = NO_INPUT if victim == NO_PIECE else input_of(victim, target)
    change.also_added = NO_INPUT
    if flag_of(move) == CASTLING:
        king_target, rook_target = castling_targets(origin, target)
        change.added = input_of(before.piece_on[origin], king_target)
        change.also_added = input_of(victim, rook_target)
    elif flag_of(move) == EN_PASSANT:
        passer = target - forward_step(before.side)
        change.also_removed = input_of(piece_of(after.side, PAWN), passer)


@kernel
def pop_move(accumulators: Accumulators) -> None:
    accumulators.top -= 1
