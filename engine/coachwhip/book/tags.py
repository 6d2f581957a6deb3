"""The tags of a game that matter to a book."""

from coachwhip.book.scanner import (
    BACKSLASH,
    CLOSE_BRACKET,
    DOT,
    END,
    IS_ALPHANUMERIC,
    NEWLINE,
    ONE,
    OPEN_BRACKET,
    QUOTE,
    SPACE,
    ZERO,
    Excerpt,
    Scanner,
    excerpted,
    is_digit,
    peek,
    read_run,
    spells,
    take,
)
from coachwhip.native.intrinsics import clear, copy, local
from coachwhip.native.kernel import inline_kernel, kernel, listed, table
from coachwhip.native.layout import U8, Bool, Int, Record, Span

# A result is twice the score, so that it is also what the game adds to a move's weight.
LOSS, DRAW, WIN, UNFINISHED, NO_RESULT = range(5)
UNRATED, MAX_RATING = 0, 9999

EVENT, RESULT = listed(U8, list(b"event")), listed(U8, list(b"result"))
WHITE_ELO, BLACK_ELO = listed(U8, list(b"whiteelo")), listed(U8, list(b"blackelo"))
FEN, VARIANT = listed(U8, list(b"fen")), listed(U8, list(b"variant"))
WHITE_WINS, BLACK_WINS = listed(U8, list(b"1-0")), listed(U8, list(b"0-1"))
DRAWN, GOING_ON = listed(U8, list(b"1/2-1/2")), listed(U8, list(b"*"))

IN_NAME = table(Bool, 256, lambda code: bytes([code]).isalnum() or code == ord("_"))
IN_VALUE = table(Bool, 256, lambda code: code not in (END, NEWLINE, QUOTE, BACKSLASH))
LOWER_CASE = table(U8, 256, lambda code: bytes([code]).lower()[0])


class Tags(Record):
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
    if spells(word, DRAWN):
        return DRAW
    return UNFINISHED if spells(word, GOING_ON) else NO_RESULT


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


@inline_kernel
def is_named(name: Span[U8], lower_case: Span[U8]) -> Bool:
    if len(name) != len(lower_case):
        return False
    index = 0
    while index < len(name) and LOWER_CASE[name[index]] == lower_case[index]:
        index += 1
    return index == len(name)


@kernel
def starts_game(scanner: Scanner) -> Bool:
    """At a tag, or at the `1. e4` of a game that has none."""
    if peek(scanner, 0) == ONE and peek(scanner, 1) == DOT:
        letter = peek(scanner, 3 if peek(scanner, 2) == SPACE else 2)
        return IS_ALPHANUMERIC[letter] and not is_digit(letter)
    length = 1
    while IN_NAME[peek(scanner, length)]:
        length += 1
    is_quoted = peek(scanner, length) == SPACE and peek(scanner, length + 1) == QUOTE
    return peek(scanner, 0) == OPEN_BRACKET and length > 1 and is_quoted


@kernel
def read_value(scanner: Scanner, value: Excerpt) -> Bool:
    """From after the tag's name to the next line. False unless it is plainly written."""
    if not (take(scanner, SPACE) and take(scanner, QUOTE)):
        return False
    value.start = scanner.cursor
    read_run(scanner, IN_VALUE)
    value.end = scanner.cursor
    return take(scanner, QUOTE) and take(scanner, CLOSE_BRACKET) and take(scanner, NEWLINE)


@kernel
def read_tags(scanner: Scanner, tags: Tags) -> Bool:
    """False unless each is on a line of its own, and they are one game's."""
    clear(tags)
    tags.result = UNFINISHED
    value, events = local(Excerpt), 0
    while take(scanner, OPEN_BRACKET):
        name = read_run(scanner, IN_NAME)
        if len(name) == 0 or not read_value(scanner, value):
            return False
        events += is_named(name, EVENT)
        if is_named(name, RESULT):
            tags.result = result_named(excerpted(scanner, value))
        elif is_named(name, WHITE_ELO):
            tags.white_rating = rating_named(excerpted(scanner, value))
        elif is_named(name, BLACK_ELO):
            tags.black_rating = rating_named(excerpted(scanner, value))
        elif is_named(name, FEN):
            copy(tags.fen, value)
        elif is_named(name, VARIANT):
            copy(tags.variant, value)
    return events <= 1 and tags.result != NO_RESULT
