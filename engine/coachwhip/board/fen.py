"""Reads FENs by the million. It takes and refuses the same ASCII texts as `notation.read_position`,
which gives the cause of a refusal, and a property-based test holds the two together."""

from typing import Annotated

from coachwhip.board.bitboards import (
    BACK_RANKS,
    FILE_A,
    FILE_H,
    NO_SQUARE,
    Bitboard,
    Square,
    bit,
    contains,
    file_of,
    forward_step,
    own_rank,
    without_lowest,
)
from coachwhip.board.copy_make import clear_board, finish_setup, put
from coachwhip.board.pieces import BLACK, KING, PAWN, ROOK, WHITE, Colour
from coachwhip.board.position import (
    MAX_HALFMOVE_CLOCK,
    MAX_PIECES_A_SIDE,
    Position,
    is_attacked,
    king_square,
    occupancy,
    pieces,
)
from coachwhip.board.zobrist import Key
from coachwhip.native.intrinsics import highest_bit, local, lowest_bit, part, popcount, unsigned
from coachwhip.native.kernel import inline_kernel, kernel, listed, table
from coachwhip.native.layout import I8, U8, Array, Bool, Int, Record, Span

MAX_COUNTER_DIGITS = 9
MAX_CASTLING_LETTERS = 4
E_FILE, A8 = 4, 56
NOT_A_COUNTER, TOO_LARGE = -1, -2

END_OF_FEN = 0
SEMICOLON, SLASH, MINUS, ZERO, ONE, EIGHT, NINE = b";/-0189"
LETTER_A, LETTER_B, LETTER_H, LETTER_K, LETTER_W = b"abhkw"
PIECE_LETTERS = b"PpNnBbRrQqKk"
STARTPOS, HMVC, FMVN = (int.from_bytes(word, "big") for word in (b"startpos", b"hmvc", b"fmvn"))

START = listed(U8, list(b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq"))
PIECE_BY_LETTER = table(I8, 256, PIECE_LETTERS.find)
SQUARES_BY_LETTER = table(
    U8, 256, lambda code: code - ZERO if ONE <= code <= NINE else code in PIECE_LETTERS
)
LOWER_CASE = table(U8, 256, lambda code: bytes([code]).lower()[0])
IS_SPACE = table(Bool, 256, lambda code: chr(code).isspace())
IS_QUOTE = table(Bool, 256, lambda code: code in b"\"'")
IS_SIGN = table(Bool, 256, lambda code: code in b"+-")
IS_CASTLING_LETTER = table(Bool, 256, lambda code: code in b"KQABCDEFGHkqabcdefgh-")
ENDS_WORD = table(Bool, 256, lambda code: chr(code).isspace() or code == SEMICOLON)


class Setup(Record):
    """One of many positions to be evaluated or searched."""

    position: Position
    is_chess960: Bool
    is_playable: Bool
    # Of the game before it, oldest first. A FEN has none.
    earlier_keys: Span[Key]


class Listing(Record):
    """In a FEN's order, from a8 to h1, and a spare for whatever comes after."""

    pieces: Annotated[Array[I8], 65]


class Words(Record):
    text: Span[U8]
    cursor: Int


@kernel
def next_word(words: Words) -> Span[U8]:
    """Empty at the end of the text, and at a semicolon."""
    text, start = words.text, words.cursor
    while start < len(text) and IS_SPACE[text[start]]:
        start += 1
    end = start
    while end < len(text) and not ENDS_WORD[text[end]]:
        end += 1
    words.cursor = end
    return part(text, start, end - start)


@kernel
def spelling(word: Span[U8]) -> Int:
    """Up to eight letters as one number, in lower case. A longer word gives -1."""
    if len(word) > 8:
        return -1
    letters = 0
    for index in range(len(word)):
        letters = letters << 8 | LOWER_CASE[word[index]]
    return letters


@kernel
def unwrapped(text: Span[U8]) -> Span[U8]:
    """Without the spaces, and then the quotes, at its ends."""
    start, end = 0, len(text)
    while start < end and IS_SPACE[text[start]]:
        start += 1
    while start < end and IS_SPACE[text[end - 1]]:
        end -= 1
    while start < end and IS_QUOTE[text[start]]:
        start += 1
    while start < end and IS_QUOTE[text[end - 1]]:
        end -= 1
    return part(text, start, end - start)


@kernel
def read_placement(word: Span[U8], position: Position) -> Bool:
    """With no branch on each letter, which the processor could not predict."""
    listing, squares, slashes, occupied, is_wrong = local(Listing), 0, 0, 0, False
    for index in range(len(word)):
        letter, is_slash = word[index], word[index] == SLASH
        listing.pieces[min(squares, 64)] = PIECE_BY_LETTER[letter]
        occupied |= unsigned(PIECE_BY_LETTER[letter] >= 0) << (squares & 63)
        squares, slashes = squares + SQUARES_BY_LETTER[letter], slashes + is_slash
        is_wrong |= (SQUARES_BY_LETTER[letter] == 0) & ((not is_slash) | (squares != 8 * slashes))
    if is_wrong or squares != 64 or slashes < 7:
        return False
    clear_board(position)
    while occupied:
        put(position, listing.pieces[lowest_bit(occupied)], lowest_bit(occupied) ^ A8)
        occupied = without_lowest(occupied)
    return True


@kernel
def is_playable(position: Position, side: Colour) -> Bool:
    for colour in range(2):
        has_one_king = popcount(pieces(position, colour, KING)) == 1
        if not has_one_king or popcount(position.by_colour[colour]) > MAX_PIECES_A_SIDE:
            return False
    can_take_king = is_attacked(
        position, king_square(position, side ^ 1), side, occupancy(position)
    )
    return not can_take_king and position.by_kind[PAWN] & BACK_RANKS == 0


@kernel
def named_rook(position: Position, letter: Int, is_chess960: Bool) -> Bitboard:
    """The rook, if there is one, that a letter of the castling field speaks of."""
    name = LOWER_CASE[letter]
    colour = BLACK if name == letter else WHITE
    rooks = pieces(position, colour, ROOK) & own_rank(colour, 0)
    if name <= LETTER_H:
        return rooks & FILE_A << name - LETTER_A
    if not is_chess960:
        return rooks & (FILE_H if name == LETTER_K else FILE_A)
    before_king = pieces(position, colour, KING) - 1
    if name == LETTER_K:
        return bit(highest_bit(rooks)) if rooks & ~before_king else 0
    return bit(lowest_bit(rooks)) if rooks & before_king else 0


@kernel
def castling_rooks(position: Position, word: Span[U8], is_chess960: Bool) -> Bitboard:
    """Of the rooks named, the outermost on each side of a king that is at home."""
    named, kept = 0, 0
    for index in range(len(word)):
        if word[index] != MINUS:
            named |= named_rook(position, word[index], is_chess960)
    for colour in range(2):
        king, rooks = king_square(position, colour), named & own_rank(colour, 0)
        if not is_chess960:
            rooks &= FILE_A | FILE_H if file_of(king) == E_FILE else 0
        if rooks and contains(own_rank(colour, 0), king):
            kept |= bit(lowest_bit(rooks)) if lowest_bit(rooks) < king else 0
            kept |= bit(highest_bit(rooks)) if highest_bit(rooks) > king else 0
    return kept


@kernel
def is_castling_field(word: Span[U8]) -> Bool:
    for index in range(len(word)):
        if not IS_CASTLING_LETTER[word[index]]:
            return False
    return len(word) <= MAX_CASTLING_LETTERS


@kernel
def is_meant_as_chess960(position: Position, word: Span[U8], rooks: Bitboard) -> Bool:
    letters = 0
    for index in range(len(word)):
        if LETTER_A <= LOWER_CASE[word[index]] <= LETTER_H:
            return True
        letters += word[index] != MINUS
    if popcount(rooks) != letters:
        return False
    white, black = file_of(king_square(position, WHITE)), file_of(king_square(position, BLACK))
    if rooks & own_rank(WHITE, 0) and rooks & own_rank(BLACK, 0):
        return white == black or occupancy(position) & BACK_RANKS == BACK_RANKS
    return (white if rooks & own_rank(WHITE, 0) else black) != E_FILE


@kernel
def is_square(word: Span[U8]) -> Bool:
    return (
        len(word) == 2 and LETTER_A <= LOWER_CASE[word[0]] <= LETTER_H and ONE <= word[1] <= EIGHT
    )


@kernel
def passed_square(position: Position, side: Colour, word: Span[U8]) -> Square:
    """The square named, if a pawn can just have passed over it."""
    square, step = 8 * (word[1] - ONE) + LOWER_CASE[word[0]] - LETTER_A, forward_step(side)
    if not contains(own_rank(side, 5), square):
        return NO_SQUARE
    is_clear = occupancy(position) & (bit(square) | bit(square + step)) == 0
    has_pawn = contains(pieces(position, side ^ 1, PAWN), square - step)
    return square if is_clear and has_pawn else NO_SQUARE


@kernel
def counter_in(word: Span[U8]) -> Int:
    """A negative number counts as 0."""
    start = 1 if len(word) and IS_SIGN[word[0]] else 0
    if start == len(word):
        return NOT_A_COUNTER
    number = 0
    for index in range(start, len(word)):
        if not ZERO <= word[index] <= NINE:
            return NOT_A_COUNTER
        number = 10 * number + word[index] - ZERO
    if len(word) > MAX_COUNTER_DIGITS:
        return TOO_LARGE
    return 0 if word[0] == MINUS else number


@kernel
def read_clock(words: Words) -> Int:
    """From a FEN's counters or EPD's operations. TOO_LARGE if either counter is."""
    start = words.cursor
    clock = counter_in(next_word(words))
    if clock == TOO_LARGE or (clock >= 0 and counter_in(next_word(words)) == TOO_LARGE):
        return TOO_LARGE
    words.cursor = start
    while words.cursor < len(words.text):
        opcode = spelling(next_word(words))
        if opcode == HMVC or opcode == FMVN:  # noqa: SIM109 - kernels have no `in`.
            counter = counter_in(next_word(words))
            if counter == TOO_LARGE:
                return TOO_LARGE
            if counter >= 0 and opcode == HMVC:
                clock = counter
        while words.cursor < len(words.text) and words.text[words.cursor] != SEMICOLON:
            words.cursor += 1
        words.cursor += 1
    return max(clock, 0)


@inline_kernel
def read_fields(words: Words, placement: Span[U8], setup: Setup) -> Bool:
    position, turn = setup.position, next_word(words)
    castling = next_word(words)
    passed = next_word(words)
    side = BLACK if spelling(turn) == LETTER_B else WHITE
    if not (
        read_placement(placement, position)
        and (len(turn) == 0 or side == BLACK or spelling(turn) == LETTER_W)
        and is_playable(position, side)
        and is_castling_field(castling)
        and (len(passed) == 0 or spelling(passed) == MINUS or is_square(passed))
    ):
        return False
    usual = castling_rooks(position, castling, False)
    shuffled = castling_rooks(position, castling, True)
    setup.is_chess960 = usual != shuffled and is_meant_as_chess960(position, castling, shuffled)
    en_passant = passed_square(position, side, passed) if is_square(passed) else NO_SQUARE
    finish_setup(position, side, shuffled if setup.is_chess960 else usual, en_passant)
    clock = read_clock(words)
    position.halfmove_clock = min(clock, MAX_HALFMOVE_CLOCK)
    return clock != TOO_LARGE


@kernel
def read_fen(text: Span[U8], setup: Setup) -> Bool:
    words = local(Words)
    words.text, words.cursor = unwrapped(text), 0
    first = next_word(words)
    if spelling(first) == STARTPOS and len(next_word(words)) == 0:
        words.text, words.cursor = part(START, 0, len(START)), 0
        first = next_word(words)
    return read_fields(words, first, setup)


@kernel
def read_fens(text: Span[U8], setups: Span[Setup]) -> Int:
    """The text has a FEN and an END_OF_FEN for each setup. Returns how many are not playable."""
    start, refused = 0, 0
    for index in range(len(setups)):
        end = start
        while end < len(text) and text[end] != END_OF_FEN:
            end += 1
        setups[index].is_playable = read_fen(part(text, start, end - start), setups[index])
        refused += not setups[index].is_playable
        start = end + 1
    return refused
