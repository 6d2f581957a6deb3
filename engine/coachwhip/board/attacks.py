"""Which squares a piece attacks. Sliders use magic bitboards.

Multiplying the blockers by a square's magic number gathers them in the top bits of the product,
which then index a table of attacks.
"""

from functools import cache

from coachwhip.board import rays
from coachwhip.board.bitboards import Bitboard, Square, advance, bit, shift_east, shift_west
from coachwhip.board.magics import BISHOP_MULTIPLIERS, ROOK_MULTIPLIERS
from coachwhip.board.pieces import BISHOP, KNIGHT, QUEEN, ROOK, Colour, Kind
from coachwhip.native.intrinsics import unsigned
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import U64, Int, Record

SLIDER_SLOTS = 107_648  # Two to the power of each mask's size, summed over both sliders.


class Magic(Record):
    mask: Bitboard
    multiplier: U64
    shift: Int
    first_slot: Int


@cache
def _slider_tables() -> tuple[list[Magic], list[int]]:
    magics: list[Magic] = []
    attacks: list[int] = []
    sliders = [(rays.BISHOP_STEPS, BISHOP_MULTIPLIERS), (rays.ROOK_STEPS, ROOK_MULTIPLIERS)]
    for steps, multipliers in sliders:
        for square, multiplier in enumerate(multipliers):
            mask = rays.blocker_mask(square, steps)
            shift, first = 64 - mask.bit_count(), len(attacks)
            magics.append(Magic(mask=mask, multiplier=multiplier, shift=shift, first_slot=first))
            attacks += [0] * 2 ** mask.bit_count()
            for blockers, seen in rays.blocked_slides(square, steps):
                attacks[first + (unsigned(blockers * multiplier) >> shift)] = seen
    return magics, attacks


@kernel
def attacks_of_pawns(pawns: Bitboard, colour: Colour) -> Bitboard:
    ahead = advance(pawns, colour)
    return shift_west(ahead) | shift_east(ahead)


PAWN_ATTACKS = table(Bitboard, (2, 64), lambda colour, at: attacks_of_pawns(bit(at), colour))
KNIGHT_ATTACKS = table(Bitboard, 64, lambda square: rays.leaps(square, rays.KNIGHT_STEPS))
KING_ATTACKS = table(Bitboard, 64, lambda square: rays.leaps(square, rays.KING_STEPS))

# On an empty board.
BISHOP_RAYS = table(Bitboard, 64, lambda square: rays.slides(square, rays.BISHOP_STEPS))
ROOK_RAYS = table(Bitboard, 64, lambda square: rays.slides(square, rays.ROOK_STEPS))
# By kind, and empty for a kind that does not slide.
_SLIDER_STEPS = {BISHOP: rays.BISHOP_STEPS, ROOK: rays.ROOK_STEPS, QUEEN: rays.KING_STEPS}
SLIDER_RAYS = table(
    Bitboard, (6, 64), lambda kind, square: rays.slides(square, _SLIDER_STEPS.get(kind, ()))
)
BETWEEN = table(Bitboard, (64, 64), rays.between)
RAY_THROUGH = table(Bitboard, (64, 64), rays.ray_through)

BISHOP_MAGICS = table(Magic, 64, lambda square: _slider_tables()[0][square])
ROOK_MAGICS = table(Magic, 64, lambda square: _slider_tables()[0][64 + square])
SLIDER_ATTACKS = table(Bitboard, SLIDER_SLOTS, lambda slot: _slider_tables()[1][slot])


@inline_kernel
def slider_attacks(magic: Magic, occupied: Bitboard) -> Bitboard:
    slot = unsigned((occupied & magic.mask) * magic.multiplier) >> magic.shift
    return SLIDER_ATTACKS[magic.first_slot + slot]


@inline_kernel
def bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return slider_attacks(BISHOP_MAGICS[square], occupied)


@inline_kernel
def rook_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return slider_attacks(ROOK_MAGICS[square], occupied)


@inline_kernel
def piece_attacks(kind: Kind, square: Square, occupied: Bitboard) -> Bitboard:
    """Of any kind but a pawn, whose attacks depend on its colour."""
    if kind == BISHOP:
        return bishop_attacks(square, occupied)
    if kind == ROOK:
        return rook_attacks(square, occupied)
    if kind == QUEEN:
        return bishop_attacks(square, occupied) | rook_attacks(square, occupied)
    return KNIGHT_ATTACKS[square] if kind == KNIGHT else KING_ATTACKS[square]
