"""Which squares a piece attacks. Sliders use magic bitboards.

Multiplying the blockers by a square's magic number gathers them in the top bits of the product,
which then index a table. That holds one-byte numbers of attack sets rather than the sets, so that
it takes a fifth of the cache.
"""

from functools import cache
from typing import NamedTuple

from coachwhip.board import rays
from coachwhip.board.bitboards import Bitboard, Square, advance, bit, shift_east, shift_west
from coachwhip.board.magics import BISHOP_MULTIPLIERS, ROOK_MULTIPLIERS
from coachwhip.board.pieces import BISHOP, KNIGHT, QUEEN, ROOK, Colour, Kind
from coachwhip.native.intrinsics import unsigned
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import I32, U8, U64, Int, Record

SLIDER_SLOTS = 107_648  # Two to the power of each mask's size, summed over both sliders.
ATTACK_SETS = 6328  # The different results among them.


class Magic(Record):
    mask: Bitboard
    multiplier: U64
    shift: I32
    first_slot: I32
    first_set: Int


class SliderTables(NamedTuple):
    magics: list[Magic]
    slots: list[int]
    attack_sets: list[int]


@cache
def _slider_tables() -> SliderTables:
    tables = SliderTables([], [], [])
    sliders = [(rays.BISHOP_STEPS, BISHOP_MULTIPLIERS), (rays.ROOK_STEPS, ROOK_MULTIPLIERS)]
    for steps, multipliers in sliders:
        for square, multiplier in enumerate(multipliers):
            mask = rays.blocker_mask(square, steps)
            magic = Magic(mask=mask, multiplier=multiplier, shift=64 - mask.bit_count())
            magic.first_slot, magic.first_set = len(tables.slots), len(tables.attack_sets)
            slots = [0] * 2 ** mask.bit_count()
            numbers: dict[int, int] = {}
            for blockers, seen in rays.blocked_slides(square, steps):
                slots[magic_index(magic, blockers)] = numbers.setdefault(seen, len(numbers))
            tables.magics.append(magic)
            tables.slots.extend(slots)
            tables.attack_sets.extend(numbers)
    return tables


@inline_kernel
def magic_index(magic: Magic, occupied: Bitboard) -> Int:
    return unsigned((occupied & magic.mask) * magic.multiplier) >> magic.shift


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
BETWEEN = table(Bitboard, (64, 64), rays.between)
RAY_THROUGH = table(Bitboard, (64, 64), rays.ray_through)

BISHOP_MAGICS = table(Magic, 64, lambda square: _slider_tables().magics[square])
ROOK_MAGICS = table(Magic, 64, lambda square: _slider_tables().magics[64 + square])
SLOT_CONTENTS = table(U8, SLIDER_SLOTS, lambda slot: _slider_tables().slots[slot])
SLIDER_ATTACKS = table(Bitboard, ATTACK_SETS, lambda index: _slider_tables().attack_sets[index])


@inline_kernel
def slider_attacks(magic: Magic, occupied: Bitboard) -> Bitboard:
    number = SLOT_CONTENTS[magic.first_slot + magic_index(magic, occupied)]
    return SLIDER_ATTACKS[magic.first_set + number]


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
