"""What the static evaluation becomes where one side has won already, or has little left to move."""

from coachwhip.board.attacks import KING_ATTACKS, attacks_of_pawns, piece_attacks
from coachwhip.board.bitboards import NO_SQUARE, Bitboard, advance, bit, has_several
from coachwhip.board.draws import holds_the_corner
from coachwhip.board.pieces import KING, PAWN, Colour, kind_of
from coachwhip.board.position import (
    Position,
    attacked_squares,
    king_square,
    occupancy,
    pieces,
    straight_sliders,
)
from coachwhip.evaluation.network import PAWN_SCORE
from coachwhip.native.intrinsics import divide, lowest_bit, popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Int
from coachwhip.search.scores import DRAW, LEAST_WIN, Value, is_decisive

SLIGHTEST_EDGE = 1
# Beyond this lead, more of it counts for a part only. Every margin of the search is then wider in
# material, so that it looks at the sacrifices that mate instead of gathering the last pawns.
WON_LEAD, SURPLUS_PARTS = 9 * PAWN_SCORE // 2, 6
# And each flight square that the loser's king lacks, of so many, counts for this much.
ENOUGH_FLIGHTS, FLIGHT_VALUE = 4, 30
# From this far behind, a side looks for stalemate. A desperado leaves one part of the lead.
STALEMATE_DEFICIT, DESPERADO_PARTS = PAWN_SCORE // 4, 16


@inline_kernel
def flights_of(position: Position, colour: Colour, gone: Bitboard) -> Bitboard:
    """With its pieces on those squares taken off the board."""
    king = king_square(position, colour)
    attacked = attacked_squares(position, colour ^ 1, occupancy(position) ^ bit(king) ^ gone)
    return KING_ATTACKS[king] & ~(position.by_colour[colour] ^ gone) & ~attacked


@inline_kernel
def officers_of(position: Position, colour: Colour) -> Bitboard:
    return position.by_colour[colour] & ~(position.by_kind[PAWN] | position.by_kind[KING])


@kernel
def near_stalemate(position: Position, value: Value) -> Value:
    """For a side to move that is behind, with one piece at most besides its king and pawns.

    If nothing else can move, a rook or queen is a desperado: it checks until it is taken.
    """
    side, occupied = position.side, occupancy(position)
    pawns, last = pieces(position, side, PAWN), officers_of(position, side)
    can_push = advance(pawns, side) & ~occupied
    can_take = attacks_of_pawns(pawns, side) & position.by_colour[side ^ 1]
    is_minor = last & ~straight_sliders(position)
    if can_push or can_take or is_minor or flights_of(position, side, last):
        return value
    if not last:
        return value if position.en_passant != NO_SQUARE else DRAW
    kind, square = kind_of(position.piece_on[lowest_bit(last)]), lowest_bit(last)
    checks = piece_attacks(kind, king_square(position, side ^ 1), occupied)
    checks &= piece_attacks(kind, square, occupied) & ~position.by_colour[side]
    return divide(value, DESPERADO_PARTS) if checks else value


@kernel
def won_value(position: Position, loser: Colour, lead: Value) -> Value:
    flights, surplus = flights_of(position, loser, 0), (lead - WON_LEAD) // SURPLUS_PARTS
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
        value = -against_bare_king(position, side, -value)
    if value < -STALEMATE_DEFICIT and not has_several(officers_of(position, side)):
        return near_stalemate(position, value)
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
