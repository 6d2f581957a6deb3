"""Finds the move that a word names: standard algebraic notation, and its common dialects."""

from coachwhip.board.attacks import piece_attacks
from coachwhip.board.bitboards import (
    EVERY_SQUARE,
    FILE_A,
    NO_SQUARE,
    RANK_1,
    Bitboard,
    Square,
    bit,
    file_of,
    has_several,
    without_lowest,
)
from coachwhip.board.legality import is_legal
from coachwhip.board.moves import CASTLING, EN_PASSANT, NO_MOVE, NORMAL, PROMOTION, Move, move_of
from coachwhip.board.pieces import KING, NO_KIND, PAWN, Kind, kind_of
from coachwhip.board.position import Position, king_square, occupancy, pieces
from coachwhip.native.intrinsics import lowest_bit, part, unsigned
from coachwhip.native.kernel import kernel, table
from coachwhip.native.layout import U8, Bool, Int, Span

LETTER_A, DIGIT_1, HYPHEN = b"a1-"

KIND_NAMED = table(U8, 256, lambda code: b"PNBRQK".find(bytes([code]).upper()) % (NO_KIND + 1))
IS_CAPTURE_SIGN = table(Bool, 256, lambda code: code in b"xX:-")
IS_PROMOTION_SIGN = table(Bool, 256, lambda code: code in b"=/")
IS_RING = table(Bool, 256, lambda code: code in b"Oo0")


@kernel
def is_file(letter: Int) -> Bool:
    return LETTER_A <= letter < LETTER_A + 8


@kernel
def is_rank(letter: Int) -> Bool:
    return DIGIT_1 <= letter < DIGIT_1 + 8


@kernel
def castling_move(position: Position, is_kingside: Bool) -> Move:
    king = king_square(position, position.side)
    west = bit(king) - 1
    rooks = position.castling_rooks & position.by_colour[position.side]
    rooks &= ~west if is_kingside else west
    if rooks and is_legal(position, move_of(king, lowest_bit(rooks), CASTLING)):
        return move_of(king, lowest_bit(rooks), CASTLING)
    return NO_MOVE


@kernel
def match_castling(position: Position, word: Span[U8]) -> Move:
    rings = 0
    for index in range(len(word)):
        if IS_RING[word[index]]:
            rings += 1
        elif word[index] != HYPHEN:
            return NO_MOVE
    return castling_move(position, rings == 2) if 2 <= rings <= 3 else NO_MOVE


@kernel
def only_move(
    position: Position, kind: Kind, origins: Bitboard, target: Square, promotion: Kind
) -> Move:
    """NO_MOVE unless exactly one of the pieces on `origins` can go to the target."""
    origins &= pieces(position, position.side, kind)
    flag = NORMAL if promotion == NO_KIND else PROMOTION + promotion
    if kind != PAWN:
        origins &= piece_attacks(kind, target, occupancy(position))
    elif target == position.en_passant and flag == NORMAL:
        flag = EN_PASSANT
    found = NO_MOVE
    while origins:
        move = move_of(lowest_bit(origins), target, flag)
        if is_legal(position, move):
            if found != NO_MOVE:
                return NO_MOVE
            found = move
        origins = without_lowest(origins)
    return found


@kernel
def match_squares(position: Position, origin: Square, target: Square, promotion: Kind) -> Move:
    """As in `g1f3`, where castling is `e1g1` or `e1h1`."""
    kind = kind_of(position.piece_on[origin])
    if kind == NO_KIND:
        return NO_MOVE
    if is_legal(position, move_of(origin, target, CASTLING)):
        return move_of(origin, target, CASTLING)
    if kind == KING and abs(target - origin) == 2:
        return castling_move(position, target > origin)
    return only_move(position, kind, bit(origin), target, promotion)


@kernel
def read_target(word: Span[U8]) -> tuple[Span[U8], Square, Kind]:
    """What stands before the target, the target or else NO_SQUARE, and the promotion."""
    end, promotion = len(word), NO_KIND
    if end > 2 and KIND_NAMED[word[end - 1]] != NO_KIND:
        promotion = KIND_NAMED[word[end - 1]]
        end -= 2 if IS_PROMOTION_SIGN[word[end - 2]] else 1
    if end < 2 or not is_file(word[end - 2]) or not is_rank(word[end - 1]):
        return word, NO_SQUARE, promotion
    target = word[end - 2] - LETTER_A + 8 * (word[end - 1] - DIGIT_1)
    end -= 3 if end > 2 and IS_CAPTURE_SIGN[word[end - 3]] else 2
    return part(word, 0, end), target, promotion


@kernel
def match_move(position: Position, word: Span[U8]) -> Move:
    """NO_MOVE if it names none, or several. The word has a letter, and no `+` or `!` at its end."""
    if IS_RING[word[0]]:
        return match_castling(position, word)
    mover, target, promotion = read_target(word)
    if target == NO_SQUARE:
        return NO_MOVE

    kind, origins, index = NO_KIND, unsigned(EVERY_SQUARE), 0
    if len(mover) > 0 and not is_file(mover[0]) and KIND_NAMED[mover[0]] != NO_KIND:
        kind = KIND_NAMED[mover[0]]
        index += 1
    if index < len(mover) and is_file(mover[index]):
        origins &= unsigned(FILE_A) << (mover[index] - LETTER_A)
        index += 1
    elif kind == NO_KIND or kind == PAWN:  # noqa: SIM109
        origins &= unsigned(FILE_A) << file_of(target)
    if index < len(mover) and is_rank(mover[index]):
        origins &= unsigned(RANK_1) << 8 * (mover[index] - DIGIT_1)
        index += 1
    if index < len(mover):
        return NO_MOVE
    if kind == NO_KIND and not has_several(origins):
        return match_squares(position, lowest_bit(origins), target, promotion)
    return only_move(position, PAWN if kind == NO_KIND else kind, origins, target, promotion)
