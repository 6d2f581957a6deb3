"""The two heuristics. Each is a cost: White wants it low, and Black wants it high."""

from coachwhip.board.attacks import KING_ATTACKS
from coachwhip.board.bitboards import Bitboard, advance, bit, shift_east, shift_west
from coachwhip.board.pieces import BLACK, WHITE
from coachwhip.board.position import Position, attacked_squares, king_square
from coachwhip.native.intrinsics import popcount
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int
from coachwhip.study.distances import chebyshev_distance, edge_distance, manhattan_distance
from coachwhip.study.endings.placements import piece_square

SUFFOCATION = 100  # A king with no squares is close to stalemate.


@kernel
def safe_squares(position: Position) -> Bitboard:
    """For the black king. Only White's pieces block, so the piece attacks through the king."""
    return ~attacked_squares(position, WHITE, position.by_colour[WHITE])


@kernel
def with_neighbours(squares: Bitboard) -> Bitboard:
    row = squares | shift_west(squares) | shift_east(squares)
    return row | advance(row, WHITE) | advance(row, BLACK)


@kernel
def breathing_space(position: Position) -> Bitboard:
    """A flood fill: every other square that the black king could reach if White stood still."""
    king, safe = bit(king_square(position, BLACK)), safe_squares(position)
    reached = king
    while with_neighbours(reached) & safe & ~reached:
        reached |= with_neighbours(reached) & safe
    return reached ^ king


@kernel
def oxygen(position: Position) -> Int:
    return popcount(breathing_space(position))


@kernel
def suffocation(position: Position) -> Int:
    return SUFFOCATION if oxygen(position) == 0 else 0


@kernel
def king_distance(position: Position) -> Int:
    return chebyshev_distance(king_square(position, WHITE), king_square(position, BLACK))


@kernel
def rook_cost(position: Position) -> Int:
    """J, for king and rook."""
    return oxygen(position) + suffocation(position) + king_distance(position)


@kernel
def steps_to_edge(position: Position) -> Int:
    return edge_distance(king_square(position, BLACK))


@kernel
def mobility(position: Position) -> Int:
    """The black king's legal moves, as if it were Black's turn."""
    return popcount(KING_ATTACKS[king_square(position, BLACK)] & safe_squares(position))


@kernel
def queen_distance(position: Position) -> Int:
    return manhattan_distance(king_square(position, WHITE), piece_square(position))


@kernel
def queen_cost(position: Position) -> Int:
    """h, for king and queen."""
    return steps_to_edge(position) + mobility(position) + queen_distance(position)
