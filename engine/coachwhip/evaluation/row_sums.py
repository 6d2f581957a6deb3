"""Adding and subtracting rows of the first layer's weights, which is most of the network's work."""

from typing import Annotated

from coachwhip.board.bitboards import Bitboard, without_lowest
from coachwhip.board.position import Position
from coachwhip.evaluation.changes import Inputs
from coachwhip.evaluation.network import USUAL_WIDTH, WIDTH_STEP, Network
from coachwhip.evaluation.perspectives import View, piece_square_on, row_of_piece
from coachwhip.evaluation.threat_rows import row_of_threat, turn_of
from coachwhip.evaluation.threats import MAX_THREATS
from coachwhip.native.intrinsics import local, lowest_bit, part, prefetch
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, I32, Array, Bool, Int, Record, Span
from coachwhip.native.vectors import (
    I16_LANES,
    VECTOR_BYTES,
    load_as,
    load_vector,
    store_vector,
    vector_registers,
)

# A tile of sums stays in registers while every row is added to it.
LARGEST_TILE = 512
# So much of a row of threat weights is fetched as soon as it is found.
FETCHED_AHEAD = USUAL_WIDTH


class Rows(Record):
    """Where some inputs' weights start."""

    piece_count: Int
    threat_count: Int
    pieces: Annotated[Array[I32], 32]
    threats: Annotated[Array[I32], MAX_THREATS]


class Update(Record):
    """By view."""

    views: Annotated[Array[View], 2]
    lost: Annotated[Array[Rows], 2]
    gained: Annotated[Array[Rows], 2]


class Tile(Record):
    sums: Annotated[Array[I16], LARGEST_TILE]


@inline_kernel
def find_piece_rows(
    rows: Span[Rows], network: Network, views: Span[View], position: Position, squares: Bitboard
) -> None:
    """For several views at once, since the end of each loop is a branch that is hard to foresee."""
    count = 0
    while squares:
        placed = piece_square_on(position, lowest_bit(squares))
        for side in range(len(views)):
            rows[side].pieces[count] = start = row_of_piece(views[side], placed) * network.width
            prefetch(part(network.piece_weights, start, 1))
        squares, count = without_lowest(squares), count + 1
    for side in range(len(views)):
        rows[side].piece_count = count


@inline_kernel
def find_rows(
    rows: Span[Rows], network: Network, views: Span[View], position: Position, inputs: Inputs
) -> None:
    find_piece_rows(rows, network, views, position, inputs.squares)
    for index in range(inputs.threats.count):
        row = row_of_threat(inputs.threats, index)
        for side in range(len(views)):
            rows[side].threats[index] = start = (row ^ turn_of(views[side])) * network.width
            for at in range(0, FETCHED_AHEAD, VECTOR_BYTES):
                prefetch(part(network.threat_weights, start + min(at, network.width - 1), 1))
    for side in range(len(views)):
        rows[side].threat_count = inputs.threats.count


@inline_kernel
def add_to_tile(
    tile: Tile, network: Network, rows: Rows, sign: Int, first: Int, size: Int, has_next: Bool
) -> None:
    for index in range(rows.piece_count):
        pieces = part(network.piece_weights, rows.pieces[index] + first, size)
        if has_next:
            for at in range(size, 2 * size, I16_LANES):
                prefetch(part(network.piece_weights, rows.pieces[index] + first + at, 1))
        for at in range(0, size, I16_LANES):
            store_vector(tile.sums, at, load_vector(tile.sums, at) + load_vector(pieces, at) * sign)
    for index in range(rows.threat_count):
        row = part(network.threat_weights, rows.threats[index] + first, size)
        if has_next:
            for at in range(size, 2 * size, VECTOR_BYTES):
                prefetch(part(network.threat_weights, rows.threats[index] + first + at, 1))
        for at in range(0, size, I16_LANES):
            store_vector(tile.sums, at, load_vector(tile.sums, at) + load_as(I16, row, at) * sign)


@inline_kernel
def change_tile(
    after: Span[I16],
    before: Span[I16],
    network: Network,
    lost: Rows,
    gained: Rows,
    first: Int,
    size: Int,
) -> Int:
    tile = local(Tile)
    for at in range(0, size, I16_LANES):
        store_vector(tile.sums, at, load_vector(before, first + at))
    # A wide network is too large for the cache, so each tile fetches the next.
    has_next = network.width > USUAL_WIDTH and first + 2 * size <= network.width
    add_to_tile(tile, network, lost, -1, first, size, has_next)
    add_to_tile(tile, network, gained, 1, first, size, has_next)
    for at in range(0, size, I16_LANES):
        store_vector(after, first + at, load_vector(tile.sums, at))
    return first + size


@kernel
def change_sums(
    after: Span[I16], before: Span[I16], network: Network, lost: Rows, gained: Rows
) -> None:
    """`after` may be `before`."""
    first, tile = 0, min(max(vector_registers() // 2 * I16_LANES, 2 * WIDTH_STEP), LARGEST_TILE)
    # Three quarters of the registers make fewer tiles of the usual width, with nothing over.
    wide_tile = min(3 * vector_registers() // 4 * I16_LANES, USUAL_WIDTH)
    while first < network.width:
        if network.width == USUAL_WIDTH:
            first = change_tile(after, before, network, lost, gained, first, wide_tile)
        elif network.width - first >= tile:
            first = change_tile(after, before, network, lost, gained, first, tile)
        elif network.width - first >= tile // 2:
            first = change_tile(after, before, network, lost, gained, first, tile // 2)
        else:
            first = change_tile(after, before, network, lost, gained, first, WIDTH_STEP)
