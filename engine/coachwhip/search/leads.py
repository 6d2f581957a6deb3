"""What the static evaluation becomes where one side has won already, or has only its king left."""

from coachwhip.board.attacks import KING_ATTACKS
from coachwhip.board.bitboards import bit, has_several
from coachwhip.board.draws import holds_the_corner
from coachwhip.board.pieces import Colour
from coachwhip.board.position import Position, attacked_squares, king_square, occupancy
from coachwhip.evaluation.network import PAWN_SCORE
from coachwhip.native.intrinsics import popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Int
from coachwhip.search.scores import LEAST_WIN, Value, is_decisive

SLIGHTEST_EDGE = 1
# Beyond this lead, more of it counts for a part only. Every margin of the search is then wider in
# material, so that it looks at the sacrifices that mate instead of gathering the last pawns.
WON_LEAD, SURPLUS_PARTS = 9 * PAWN_SCORE // 2, 6
# And each flight square that the loser's king lacks, of so many, counts for this much.
ENOUGH_FLIGHTS, FLIGHT_VALUE = 4, 30


@kernel
def won_value(position: Position, loser: Colour, lead: Value) -> Value:
    king, surplus = king_square(position, loser), (lead - WON_LEAD) // SURPLUS_PARTS
    flights = KING_ATTACKS[king] & ~position.by_colour[loser]
    flights &= ~attacked_squares(position, loser ^ 1, occupancy(position) ^ bit(king))
    # Phased in, so that the value has no step at WON_LEAD.
    per_flight = min(surplus // 2, FLIGHT_VALUE)
    return WON_LEAD + surplus + per_flight * max(ENOUGH_FLIGHTS - popcount(flights), 0)


@kernel
def against_bare_king(position: Position, defender: Colour, value: Value) -> Value:
    """Whatever the network says, a piece is worth keeping, and the wrong bishop cannot win."""
    return SLIGHTEST_EDGE if holds_the_corner(position, defender) else max(value, SLIGHTEST_EDGE)


@inline_kernel
def value_to_search_by(position: Position, value: Value) -> Value:
    side = position.side
    if value > WON_LEAD:
        value = won_value(position, side ^ 1, value)
    elif value < -WON_LEAD:
        value = -won_value(position, side, -value)
    if not has_several(position.by_colour[side ^ 1]):
        return against_bare_king(position, side ^ 1, value)
    if not has_several(position.by_colour[side]):
        return -against_bare_king(position, side, -value)
    return value


def value_to_show(value: Value) -> Value:
    """Back on the network's scale, on which a spare queen is worth a queen."""
    if abs(value) <= WON_LEAD or is_decisive(value):
        return value
    lead = min(WON_LEAD + (abs(value) - WON_LEAD) * SURPLUS_PARTS, LEAST_WIN - 1)
    return lead if value > 0 else -lead


@kernel
def as_centipawns(value: Value, even_chance: Value) -> Int:
    """An even chance of winning is 100. Once the game is won, each further pawn is 100."""
    in_doubt = min(abs(value), WON_LEAD)
    size = 100 * in_doubt // even_chance + 100 * (abs(value) - in_doubt) // PAWN_SCORE
    return size if value >= 0 else -size
