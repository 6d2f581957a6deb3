"""The tags of a game that matter to a book."""

from coachwhip.book.scanner import (
    BACKSLASH,
    CLOSE_BRACKET,
    END,
    IS_ALPHANUMERIC,
    NEWLINE,
    QUOTE,
    ZERO,
    Excerpt,
    Scanner,
    excerpted,
    is_digit,
    past_spaces,
    peek,
    skip_blanks,
    spells,
    starts_tag,
)
from coachwhip.native.intrinsics import clear, copy, local, part
from coachwhip.native.kernel import kernel, listed
from coachwhip.native.layout import U8, Bool, Int, Record, Span

# A result is twice the score, so that it is also what the game adds to a move's weight.
LOSS, DRAW, WIN, UNFINISHED = range(4)
UNRATED, MAX_RATING = 0, 9999

EVENT, RESULT = listed(U8, list(b"Event")), listed(U8, list(b"Result"))
WHITE_ELO, BLACK_ELO = listed(U8, list(b"WhiteElo")), listed(U8, list(b"BlackElo"))
FEN, VARIANT = listed(U8, list(b"FEN")), listed(U8, list(b"Variant"))
WHITE_WINS, BLACK_WINS = listed(U8, list(b"1-0")), listed(U8, list(b"0-1"))
DRAWN, DRAWN_IN_SHORT = listed(U8, list(b"1/2-1/2")), listed(U8, list(b"1/2"))


class Tags(Record):
    count: Int
    has_event: Bool
    result: Int  # White's.
    white_rating: Int
    black_rating: Int
    fen: Excerpt
    variant: Excerpt


@kernel
def result_named(word: Span[U8]) -> Int:
    if spells(word, WHITE_WINS):
        return WIN
    if spells(word, BLACK_WINS):
        return LOSS
    return DRAW if spells(word, DRAWN) or spells(word, DRAWN_IN_SHORT) else UNFINISHED


@kernel
def rating_named(word: Span[U8]) -> Int:
    """Reads `2450` and the provisional `2450?`."""
    rating = 0
    for index in range(len(word)):
        if not is_digit(word[index]):
            break
        rating = 10 * rating + word[index] - ZERO
        if rating > MAX_RATING:
            return UNRATED
    return rating


@kernel
def read_name(scanner: Scanner) -> Span[U8]:
    scanner.cursor += past_spaces(scanner, 1)
    start = scanner.cursor
    while IS_ALPHANUMERIC[peek(scanner, 0)]:
        scanner.cursor += 1
    return part(scanner.text, start, scanner.cursor - start)


@kernel
def read_value(scanner: Scanner, value: Excerpt) -> None:
    """Many programs leave quotes in a value unescaped, so only `"]` or the line's end closes it."""
    scanner.cursor += past_spaces(scanner, 0)
    is_quoted = peek(scanner, 0) == QUOTE
    scanner.cursor += is_quoted
    value.start = scanner.cursor
    while peek(scanner, 0) != NEWLINE and peek(scanner, 0) != END:
        letter = peek(scanner, 0)
        if letter == (QUOTE if is_quoted else CLOSE_BRACKET):
            bracket = past_spaces(scanner, 1) if is_quoted else 0
            if peek(scanner, bracket) == CLOSE_BRACKET:
                value.end = scanner.cursor
                scanner.cursor += bracket + 1
                return
        is_escape = letter == BACKSLASH and peek(scanner, 1) > NEWLINE
        scanner.cursor += 2 if is_escape else 1
    value.end = scanner.cursor


@kernel
def read_tags(scanner: Scanner, tags: Tags) -> None:
    clear(tags)
    tags.result = UNFINISHED
    value = local(Excerpt)
    skip_blanks(scanner)
    while starts_tag(scanner):
        start = scanner.cursor
        name = read_name(scanner)
        if spells(name, EVENT):
            if tags.has_event:  # The game had no moves, and this is the next one.
                scanner.cursor = start
                return
            tags.has_event = True
        read_value(scanner, value)
        tags.count += 1
        if spells(name, RESULT):
            tags.result = result_named(excerpted(scanner, value))
        elif spells(name, WHITE_ELO):
            tags.white_rating = rating_named(excerpted(scanner, value))
        elif spells(name, BLACK_ELO):
            tags.black_rating = rating_named(excerpted(scanner, value))
        elif spells(name, FEN):
            copy(tags.fen, value)
        elif spells(name, VARIANT):
            copy(tags.variant, value)
        skip_blanks(scanner)
