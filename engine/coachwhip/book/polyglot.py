"""The Polyglot format: entries of sixteen big-endian bytes, sorted by the position's key."""

import struct

from coachwhip.board.attacks import PAWN_ATTACKS
from coachwhip.board.bitboards import NO_SQUARE, Square, file_of, without_lowest
from coachwhip.board.moves import Move, is_promotion, origin_of, promoted_kind, target_of
from coachwhip.board.pieces import PAWN, WHITE, colour_of
from coachwhip.board.position import Position, king_square, occupancy, pieces
from coachwhip.board.zobrist import Key
from coachwhip.native.intrinsics import lowest_bit, swap_bytes
from coachwhip.native.kernel import kernel, table
from coachwhip.native.layout import U64, Int, Span

# The key, the move, its weight, and four bytes for programs that learn.
ENTRY = struct.Struct(">QHHI")
MAX_WEIGHT = 0xFFFF

FIRST_CASTLING_KEY, FIRST_EN_PASSANT_KEY, WHITE_TO_MOVE_KEY = 768, 772, 780


def _published_key(index: int) -> int:
    import chess.polyglot  # Needed only to compile.

    return chess.polyglot.POLYGLOT_RANDOM_ARRAY[index]


KEYS = table(Key, 781, _published_key)


@kernel
def polyglot_key(position: Position, passed: Square) -> Key:
    """`passed` is the square that a pawn has just leapt over, or NO_SQUARE.

    It counts if a pawn stands ready to take there, even a pinned one, unlike `position.en_passant`.
    """
    us = position.side
    key = KEYS[WHITE_TO_MOVE_KEY] if us == WHITE else 0
    left = occupancy(position)
    while left:
        square = lowest_bit(left)
        key ^= KEYS[64 * (position.piece_on[square] ^ 1) + square]  # Polyglot counts Black first.
        left = without_lowest(left)
    rooks = position.castling_rooks
    while rooks:
        colour = colour_of(position.piece_on[lowest_bit(rooks)])
        is_queenside = lowest_bit(rooks) < king_square(position, colour)
        key ^= KEYS[FIRST_CASTLING_KEY + 2 * colour + is_queenside]
        rooks = without_lowest(rooks)
    if passed != NO_SQUARE and PAWN_ATTACKS[us ^ 1][passed] & pieces(position, us, PAWN):
        key ^= KEYS[FIRST_EN_PASSANT_KEY + file_of(passed)]
    return key


@kernel
def polyglot_move(move: Move) -> Int:
    """Target (6 bits), origin (6) and promotion (3). Castling is king takes rook here too."""
    promotion = promoted_kind(move) if is_promotion(move) else 0
    return target_of(move) | origin_of(move) << 6 | promotion << 12


@kernel
def first_entry(book: Span[U64], key: Key) -> Int:
    """The index of the first entry whose key is not below this one."""
    low, high = 0, len(book) // 2
    while low < high:
        middle = (low + high) // 2
        if swap_bytes(book[2 * middle]) < key:
            low = middle + 1
        else:
            high = middle
    return low
