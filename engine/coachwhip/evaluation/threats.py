"""Threat inputs and pawn pairs. The code calls both threats.

A piece is paired with those that it attacks or defends, and a pawn with the pawns on its own and
the next files. A network that is told so need not spend its neurons on working it out.
"""

from typing import Annotated

from coachwhip.board.attacks import (
    BETWEEN,
    KNIGHT_ATTACKS,
    PAWN_ATTACKS,
    RAY_THROUGH,
    SLIDER_RAYS,
    bishop_attacks,
    rook_attacks,
)
from coachwhip.board.bitboards import (
    FILE_A,
    Bitboard,
    Square,
    bit,
    file_of,
    lowest_or_none,
    shift_east,
    shift_west,
    without_lowest,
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
    Kind,
    colour_of,
    kind_of,
)
from coachwhip.board.position import Position, diagonal_sliders, occupancy, pieces, straight_sliders
from coachwhip.evaluation.perspectives import piece_square_on
from coachwhip.native.intrinsics import lowest_bit, popcount
from coachwhip.native.kernel import inline_kernel, table
from coachwhip.native.layout import U16, Array, Bool, Int, Record

# By kind. The other targets seldom last for more than a move, or are related the other way round.
TARGETS = {
    PAWN: (PAWN, KNIGHT, ROOK),
    KNIGHT: (PAWN, KNIGHT, BISHOP, ROOK, QUEEN),
    BISHOP: (PAWN, KNIGHT, BISHOP, ROOK),
    ROOK: (PAWN, KNIGHT, BISHOP, ROOK),
    QUEEN: (PAWN, KNIGHT, BISHOP, ROOK, QUEEN),
    KING: (),
}
IS_TARGET = table(Bool, (6, 6), lambda kind, target: target in TARGETS[kind])

# Thirty pieces have eight targets each at most, and pawns that stand in one block a few more.
MAX_THREATS = 320
NOTED_AT_ONCE = 4


def _near_files(square: Square) -> Bitboard:
    file = FILE_A << file_of(square)
    return (shift_west(file) | file | shift_east(file)) & ~bit(square)


NEAR_FILES = table(Bitboard, 64, _near_files)


class Threats(Record):
    count: Int
    sources: Annotated[Array[U16], MAX_THREATS + NOTED_AT_ONCE]
    targets: Annotated[Array[U16], MAX_THREATS + NOTED_AT_ONCE]


@inline_kernel
def note_all(
    threats: Threats, position: Position, one: Square, squares: Bitboard, is_source: Bool
) -> None:
    """Pair one piece with each on `squares`.

    Writing a few too many is cheaper than a loop whose end is hard to foresee.
    """
    ones = threats.sources if is_source else threats.targets
    others = threats.targets if is_source else threats.sources
    count, placed = threats.count, piece_square_on(position, one)
    threats.count += popcount(squares)
    while True:
        for index in range(NOTED_AT_ONCE):
            ones[count + index] = placed
            others[count + index] = piece_square_on(position, lowest_or_none(squares) & 63)
            squares = without_lowest(squares)
        count += NOTED_AT_ONCE
        if not squares:
            return


@inline_kernel
def targets_of(
    position: Position, square: Square, diagonal: Bitboard, straight: Bitboard
) -> Bitboard:
    """`diagonal` and `straight` are what a bishop and a rook would attack from the square."""
    piece, by_kind = position.piece_on[square], position.by_kind
    kind = kind_of(piece)
    if kind == PAWN:
        attacked = PAWN_ATTACKS[colour_of(piece)][square] & (by_kind[KNIGHT] | by_kind[ROOK])
        return attacked | NEAR_FILES[square] & by_kind[PAWN]
    attacked = (diagonal | straight) & SLIDER_RAYS[kind][square]
    attacked |= KNIGHT_ATTACKS[square] if kind == KNIGHT else 0
    ignored = by_kind[KING] | (0 if IS_TARGET[kind][QUEEN] else by_kind[QUEEN])
    return attacked & occupancy(position) & ~ignored


@inline_kernel
def sources_of(position: Position, square: Square, kind: Kind, sliders: Bitboard) -> Bitboard:
    """Of other kinds than its own. `sliders` are those that attack the square."""
    pawns = PAWN_ATTACKS[WHITE][square] & pieces(position, BLACK, PAWN)
    pawns |= PAWN_ATTACKS[BLACK][square] & pieces(position, WHITE, PAWN)
    sources = KNIGHT_ATTACKS[square] & position.by_kind[KNIGHT]
    sources |= pawns if IS_TARGET[PAWN][kind] else 0
    sources |= sliders if kind != QUEEN else 0
    return sources & ~position.by_kind[kind]


@inline_kernel
def list_crossings(
    threats: Threats,
    position: Position,
    changed: Bitboard,
    square: Square,
    sliders: Bitboard,
    seen: Bitboard,
) -> None:
    """The threats of sliders that look across this empty square at one of the pieces `seen`."""
    while sliders:
        source = lowest_bit(sliders)
        beyond = RAY_THROUGH[source][square] & seen
        target = lowest_bit(beyond if beyond else sliders)  # Paired with itself, it is not kept.
        kind, other = kind_of(position.piece_on[source]), kind_of(position.piece_on[target])
        threats.sources[threats.count] = piece_square_on(position, source)
        threats.targets[threats.count] = piece_square_on(position, target)
        is_first = BETWEEN[source][square] & changed == 0
        threats.count += is_first & IS_TARGET[kind][other] & ((kind != other) | (source > target))
        sliders = without_lowest(sliders)


@inline_kernel
def list_threats(threats: Threats, position: Position, changed: Bitboard) -> None:
    """Once each, those that start on a changed square, end on one or cross one."""
    threats.count = 0
    occupied, squares = occupancy(position), changed
    while squares:
        square = lowest_bit(squares)
        squares = without_lowest(squares)
        diagonal, straight = bishop_attacks(square, occupied), rook_attacks(square, occupied)
        sliders = diagonal & diagonal_sliders(position) | straight & straight_sliders(position)
        kind = kind_of(position.piece_on[square])
        if kind == NO_KIND:
            seen = (diagonal | straight) & occupied & ~changed
            list_crossings(threats, position, changed, square, sliders & ~changed, seen)
        elif kind != KING:
            targets = targets_of(position, square, diagonal, straight)
            targets &= ~(squares & position.by_kind[kind])  # Those will name this one.
            sources = sources_of(position, square, kind, sliders) & ~changed
            note_all(threats, position, square, targets, True)
            note_all(threats, position, square, sources, False)


@inline_kernel
def list_all_threats(threats: Threats, position: Position) -> None:
    """A kind at a time, so that branches are foreseen and only sliders look up their attacks."""
    threats.count, occupied = 0, occupancy(position)
    for kind in range(KING):
        squares = position.by_kind[kind]
        while squares:
            square = lowest_bit(squares)
            squares = without_lowest(squares)
            diagonal = bishop_attacks(square, occupied) if kind >= BISHOP else 0
            straight = rook_attacks(square, occupied) if kind >= ROOK else 0
            targets = targets_of(position, square, diagonal, straight) & ~squares
            note_all(threats, position, square, targets, True)
