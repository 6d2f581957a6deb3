"""Positions where a lead in material may be worth nothing, so the search must not prune by it.

A sound sacrifice looks like a blunder until the mate or the promotion comes into view. Pruning
by the static value would cut the line off just before that.
"""

from coachwhip.board.attacks import KING_ATTACKS, attacks_of_pawns
from coachwhip.board.bitboards import advance, own_rank
from coachwhip.board.pieces import PAWN, Colour
from coachwhip.board.position import Position, attacked_squares, king_square, occupancy, pieces
from coachwhip.native.intrinsics import popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool
from coachwhip.search import tunables as tune
from coachwhip.search.scores import Value
from coachwhip.search.state import Node


@kernel
def is_cornered(position: Position, colour: Colour) -> Bool:
    """The enemy bears on the squares around this king, and it has hardly any to flee to."""
    around = KING_ATTACKS[king_square(position, colour)]
    attacked = around & attacked_squares(position, colour ^ 1, occupancy(position))
    flights = around & ~attacked & ~position.by_colour[colour]
    return (
        popcount(attacked) >= tune.CORNERED_MIN_ATTACKED
        and popcount(flights) <= tune.CORNERED_MAX_FLIGHTS
    )


@kernel
def has_runner(position: Position, colour: Colour) -> Bool:
    """A passed pawn is one or two steps from promotion."""
    guards = pieces(position, colour ^ 1, PAWN)
    stopped = advance(guards, colour ^ 1) | attacks_of_pawns(guards, colour ^ 1)
    near_promotion = own_rank(colour, 5) | own_rank(colour, 6)
    return pieces(position, colour, PAWN) & near_promotion & ~stopped != 0


@kernel
def is_in_danger(position: Position, colour: Colour) -> Bool:
    return has_runner(position, colour ^ 1) or is_cornered(position, colour)


@inline_kernel
def has_unsafe_lead(node: Node, estimate: Value, beta: Value) -> Bool:
    """Far ahead but in danger: this is how it looks to have accepted a sound sacrifice."""
    position = node.position
    return estimate - tune.DANGER_MARGIN >= beta and is_in_danger(position, position.side)


@inline_kernel
def has_compensation(node: Node, alpha: Value) -> Bool:
    """The same, seen by the side that made the sacrifice."""
    position = node.position
    return (
        not position.checkers
        and node.static_value + tune.DANGER_MARGIN <= alpha
        and is_in_danger(position, position.side ^ 1)
    )
