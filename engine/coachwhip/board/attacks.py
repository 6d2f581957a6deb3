"""Which squares a piece attacks.

A slider's are worked out by subtraction (hyperbola quintessence): taking its own bit from the
pieces on its line borrows from the nearest one above it, and so flips every square up to that
piece. The board turned upside down gives the other direction. A rank cannot be turned so, and has a
table.
"""

from coachwhip.board import rays
from coachwhip.board.bitboards import (
    Bitboard,
    Square,
    advance,
    bit,
    file_of,
    shift_east,
    shift_west,
)
from coachwhip.board.pieces import (
    BISHOP,
    KNIGHT,
    PAWN,
    PIECES,
    QUEEN,
    ROOK,
    Colour,
    Kind,
    Piece,
    colour_of,
    kind_of,
)
from coachwhip.native.intrinsics import swap_bytes, unsigned
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import U8, Int

DIAGONAL, ANTIDIAGONAL, FILE, RANK = range(4)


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


def _open_attacks(piece: Piece, square: Square) -> Bitboard:
    if (kind := kind_of(piece)) == PAWN:
        return PAWN_ATTACKS[colour_of(piece)][square]
    return KNIGHT_ATTACKS[square] if kind == KNIGHT else SLIDER_RAYS[kind][square]


# By piece, and empty for a king, which can give no check and make no threat.
OPEN_ATTACKS = table(Bitboard, (PIECES, 64), _open_attacks)
BETWEEN = table(Bitboard, (64, 64), rays.between)
RAY_THROUGH = table(Bitboard, (64, 64), rays.ray_through)
LINES = table(Bitboard, (64, 4), lambda square, line: rays.slides(square, rays.LINE_STEPS[line]))
# By the pieces on files b to g, and the slider's file.
RANK_ATTACKS = table(
    U8, (64, 8), lambda inner, file: rays.slides(file, rays.LINE_STEPS[RANK], inner << 1)
)


@inline_kernel
def line_attacks(square: Square, occupied: Bitboard, line: Int) -> Bitboard:
    pieces = occupied & LINES[square][line]
    upwards, downwards = pieces - bit(square), swap_bytes(swap_bytes(pieces) - bit(square ^ 56))
    return (upwards ^ downwards) & LINES[square][line]


@inline_kernel
def bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return line_attacks(square, occupied, DIAGONAL) | line_attacks(square, occupied, ANTIDIAGONAL)


@inline_kernel
def rook_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    first = square - file_of(square)
    along_rank = unsigned(RANK_ATTACKS[occupied >> first + 1 & 63][file_of(square)]) << first
    return along_rank | line_attacks(square, occupied, FILE)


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
