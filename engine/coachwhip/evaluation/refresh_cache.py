"""The pieces' part of the first layer's sums, for the last position seen in each view.

A king that enters another bucket changes the row of every piece. A few changes to the position that
was last there are quicker than summing them all again.
"""

from typing import Annotated

from coachwhip.board.pieces import KING
from coachwhip.board.position import Position, count_pieces, occupancy
from coachwhip.evaluation.changes import changed_squares
from coachwhip.evaluation.network import MAX_KING_BUCKETS, MAX_SUMS, Network
from coachwhip.evaluation.perspectives import View, bucket_of
from coachwhip.evaluation.row_sums import Update, change_sums, find_piece_rows
from coachwhip.evaluation.threat_rows import TURNS, turn_of
from coachwhip.native.intrinsics import local, part, popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, U8, Array, Record, Span, size_of
from coachwhip.native.vectors import VECTOR_BYTES


class RefreshEntry(Record):
    sums: Annotated[Array[I16], MAX_SUMS]
    position: Position  # With no kings until it is first used.
    padding: Annotated[Array[U8], -size_of(Position) % VECTOR_BYTES]


class RefreshCache(Record):
    entries: Annotated[Array[RefreshEntry], MAX_KING_BUCKETS * TURNS]


@inline_kernel
def forget_entries(cache: RefreshCache) -> None:
    for index in range(len(cache.entries)):
        cache.entries[index].position.by_kind[KING] = 0


@kernel
def piece_sums(cache: RefreshCache, network: Network, position: Position, view: View) -> Span[I16]:
    """The biases and the pieces' rows."""
    entry, update = cache.entries[bucket_of(view) * TURNS + turn_of(view)], local(Update)
    update.views[0], sums = view, part(entry.sums, 0, network.width)
    known, changed = sums, changed_squares(entry.position, position)
    lost, gained = changed & occupancy(entry.position), changed & occupancy(position)
    is_far = popcount(lost) + popcount(gained) > count_pieces(position)
    if is_far or not entry.position.by_kind[KING]:
        known, lost, gained = network.first_biases, 0, occupancy(position)
    find_piece_rows(update.gained, network, part(update.views, 0, 1), position, gained)
    find_piece_rows(update.lost, network, part(update.views, 0, 1), entry.position, lost)
    update.lost[0].threat_count = update.gained[0].threat_count = 0
    change_sums(sums, known, network, update.lost[0], update.gained[0])
    entry.position = position
    return sums
