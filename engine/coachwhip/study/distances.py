"""Ways to measure the board."""

from coachwhip.board.bitboards import Square, file_of, rank_of
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int


@kernel
def manhattan_distance(one: Square, other: Square) -> Int:
    return abs(file_of(one) - file_of(other)) + abs(rank_of(one) - rank_of(other))


@kernel
def chebyshev_distance(one: Square, other: Square) -> Int:
    """The moves that a king needs on an empty board."""
    return max(abs(file_of(one) - file_of(other)), abs(rank_of(one) - rank_of(other)))


@kernel
def edge_distance(square: Square) -> Int:
    return min(file_of(square), 7 - file_of(square), rank_of(square), 7 - rank_of(square))
