"""A position, and the questions that can be asked of one."""

from typing import Annotated

from coachwhip.board.attacks import (
    BETWEEN,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    OPEN_ATTACKS,
    PAWN_ATTACKS,
    attacks_of_pawns,
    bishop_attacks,
    rook_attacks,
)
from coachwhip.board.bitboards import Bitboard, Square, contains, without_lowest
from coachwhip.board.moves import (
    CASTLING,
    EN_PASSANT,
    Move,
    flag_of,
    origin_of,
    target_of,
)
from coachwhip.board.pieces import (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    NO_KIND,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Colour,
    Kind,
    kind_of,
)
from coachwhip.board.zobrist import Key
from coachwhip.native.intrinsics import lowest_bit, popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import U8, Array, Bool, Int, Record

MAX_PIECES_A_SIDE = 16
# Far past every rule that reads the clock, and small enough for any field that holds it.
MAX_HALFMOVE_CLOCK = 10_000


class Position(Record):
    """A move makes a changed copy, so there is nothing to undo."""

    by_kind: Annotated[Array[Bitboard], 6]
    by_colour: Annotated[Array[Bitboard], 2]
    piece_on: Annotated[Array[U8], 64]
    side: Colour
    castling_rooks: Bitboard
    # NO_SQUARE unless the capture is legal, so that equal positions have equal keys.
    en_passant: Square
    halfmove_clock: Int
    key: Key
    pawn_key: Key
    non_pawn_keys: Annotated[Array[Key], 2]
    # Both concern the king of the side to move.
    checkers: Bitboard
    pinned: Bitboard


@kernel
def occupancy(position: Position) -> Bitboard:
    return position.by_colour[WHITE] | position.by_colour[BLACK]


@kernel
def count_pieces(position: Position) -> Int:
    return popcount(occupancy(position))


@kernel
def pieces(position: Position, colour: Colour, kind: Kind) -> Bitboard:
    return position.by_colour[colour] & position.by_kind[kind]


@kernel
def king_square(position: Position, colour: Colour) -> Square:
    return lowest_bit(pieces(position, colour, KING))


@kernel
def diagonal_sliders(position: Position) -> Bitboard:
    return position.by_kind[BISHOP] | position.by_kind[QUEEN]


@kernel
def straight_sliders(position: Position) -> Bitboard:
    return position.by_kind[ROOK] | position.by_kind[QUEEN]


@kernel
def has_pieces(position: Position, colour: Colour) -> Bool:
    """Anything besides the king and pawns."""
    return position.by_colour[colour] & ~(position.by_kind[PAWN] | position.by_kind[KING]) != 0


@inline_kernel
def attackers_of(position: Position, square: Square, occupied: Bitboard) -> Bitboard:
    """Of both colours, with sliders blocked by `occupied`."""
    return (
        PAWN_ATTACKS[WHITE][square] & pieces(position, BLACK, PAWN)
        | PAWN_ATTACKS[BLACK][square] & pieces(position, WHITE, PAWN)
        | KNIGHT_ATTACKS[square] & position.by_kind[KNIGHT]
        | KING_ATTACKS[square] & position.by_kind[KING]
        | bishop_attacks(square, occupied) & diagonal_sliders(position)
        | rook_attacks(square, occupied) & straight_sliders(position)
    )


@kernel
def is_attacked(position: Position, square: Square, by: Colour, occupied: Bitboard) -> Bool:
    """Pieces that are missing from `occupied` neither block nor attack."""
    return attackers_of(position, square, occupied) & position.by_colour[by] & occupied != 0


@kernel
def attacked_squares(position: Position, by: Colour, occupied: Bitboard) -> Bitboard:
    attacked = attacks_of_pawns(pieces(position, by, PAWN), by)
    attacked |= KING_ATTACKS[king_square(position, by)]
    knights = pieces(position, by, KNIGHT)
    while knights:
        attacked |= KNIGHT_ATTACKS[lowest_bit(knights)]
        knights = without_lowest(knights)
    sliders = diagonal_sliders(position) & position.by_colour[by]
    while sliders:
        attacked |= bishop_attacks(lowest_bit(sliders), occupied)
        sliders = without_lowest(sliders)
    sliders = straight_sliders(position) & position.by_colour[by]
    while sliders:
        attacked |= rook_attacks(lowest_bit(sliders), occupied)
        sliders = without_lowest(sliders)
    return attacked


@kernel
def threats_in(position: Position) -> Bitboard:
    """The squares that the side which has just moved attacks."""
    return attacked_squares(position, position.side ^ 1, occupancy(position))


@kernel
def checks_directly(position: Position, move: Move) -> Bool:
    """Whether the moved piece attacks the king. Discovered checks are not seen."""
    king, target = king_square(position, position.side ^ 1), target_of(move)
    is_in_reach = contains(OPEN_ATTACKS[position.piece_on[origin_of(move)]][target], king)
    return is_in_reach and not BETWEEN[king][target] & occupancy(position)


@kernel
def captured_kind(position: Position, move: Move) -> Kind:
    """NO_KIND if the move takes nothing."""
    if flag_of(move) == EN_PASSANT:
        return PAWN
    return NO_KIND if flag_of(move) == CASTLING else kind_of(position.piece_on[target_of(move)])


@kernel
def is_noisy(position: Position, move: Move) -> Bool:
    """A capture or a promotion. Every other move is quiet."""
    takes = contains(position.by_colour[position.side ^ 1], target_of(move))
    return takes | (flag_of(move) >= EN_PASSANT)  # Promotions have the highest flags.
