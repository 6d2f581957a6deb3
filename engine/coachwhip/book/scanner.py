"""A cursor over a piece of PGN, and the kernels that step over blanks and comments."""

from coachwhip.native.intrinsics import part
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import U8, Bool, Int, Record, Span

END = 0  # Never in the text itself.
NEWLINE, SPACE, QUOTE, BACKSLASH, DOT, PERCENT, ZERO, ONE, NINE = b'\n "\\.%019'
OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET = b"{}[]"

IS_BLANK = table(Bool, 256, lambda code: code in b" \t\n")
IS_ALPHANUMERIC = table(Bool, 256, lambda code: bytes([code]).isalnum())


class Scanner(Record):
    text: Span[U8]
    cursor: Int
    # Set by a look past the end, after which what was read may turn out to go on.
    ran_out: Bool


class Excerpt(Record):
    """A stretch of the scanner's text."""

    start: Int
    end: Int


@inline_kernel
def peek(scanner: Scanner, offset: Int) -> Int:
    if scanner.cursor + offset < len(scanner.text):
        return scanner.text[scanner.cursor + offset]
    scanner.ran_out = True
    return END


@kernel
def is_digit(letter: Int) -> Bool:
    return ZERO <= letter <= NINE


@kernel
def excerpted(scanner: Scanner, excerpt: Excerpt) -> Span[U8]:
    return part(scanner.text, excerpt.start, excerpt.end - excerpt.start)


@inline_kernel
def spells(word: Span[U8], letters: Span[U8]) -> Bool:
    if len(word) != len(letters):
        return False
    index = 0
    while index < len(letters) and word[index] == letters[index]:
        index += 1
    return index == len(letters)


@inline_kernel
def read_run(scanner: Scanner, belongs: Span[Bool]) -> Span[U8]:
    """The letters from the cursor on for which the table `belongs` is true."""
    start = scanner.cursor
    while belongs[peek(scanner, 0)]:
        scanner.cursor += 1
    return part(scanner.text, start, scanner.cursor - start)


@inline_kernel
def take(scanner: Scanner, letter: Int) -> Bool:
    """Steps over the letter, if it is next."""
    is_next = peek(scanner, 0) == letter
    scanner.cursor += is_next
    return is_next


@kernel
def skip_comment(scanner: Scanner) -> Bool:
    """False if it is never closed, or has a line that may be the next game's tag."""
    while not take(scanner, CLOSE_BRACE):
        if peek(scanner, 0) == END:
            return False
        if take(scanner, NEWLINE):
            read_run(scanner, IS_BLANK)
            if peek(scanner, 0) == OPEN_BRACKET and peek(scanner, 1) != PERCENT:
                return False
        else:
            scanner.cursor += 1
    return True
