"""A cursor over a piece of PGN, and the kernels that step over what is not a move or a tag."""

from coachwhip.native.intrinsics import part
from coachwhip.native.kernel import inline_kernel, kernel, listed, table
from coachwhip.native.layout import U8, Bool, Int, Record, Span

END = 0  # Never in the text itself.
NEWLINE, SPACE, QUOTE, BACKSLASH, DOT, SEMICOLON, PERCENT, ZERO, NINE = b'\n "\\.;%09'
OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET = b"{}[]"

IS_ALPHANUMERIC = table(Bool, 256, lambda code: bytes([code]).isalnum())
ENDS_WORD = table(Bool, 256, lambda code: code <= SPACE or code in b"{}[]();$.,*")
EN_PASSANT_MARK = listed(U8, list(b"e.p"))

# How far a comment may run on after a line in it that looks like a tag.
QUOTED_GAME_BYTES = 8192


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
def looks_at(scanner: Scanner, letters: Span[U8]) -> Bool:
    index = 0
    while index < len(letters) and peek(scanner, index) == letters[index]:
        index += 1
    return index == len(letters)


@kernel
def starts_line(scanner: Scanner) -> Bool:
    return scanner.cursor == 0 or scanner.text[scanner.cursor - 1] == NEWLINE


@kernel
def past_spaces(scanner: Scanner, offset: Int) -> Int:
    while peek(scanner, offset) == SPACE:
        offset += 1
    return offset


@kernel
def starts_tag(scanner: Scanner) -> Bool:
    """Not `[%clk 0:01]` or `[#]`. Files that were joined may have a tag in the middle of a line."""
    if peek(scanner, 0) != OPEN_BRACKET:
        return False
    name_start = name_end = past_spaces(scanner, 1)
    while IS_ALPHANUMERIC[peek(scanner, name_end)]:
        name_end += 1
    is_quoted = peek(scanner, past_spaces(scanner, name_end)) == QUOTE
    return name_end > name_start and (is_quoted or starts_line(scanner))


@kernel
def skip_on_line(scanner: Scanner, last: Int) -> None:
    """To just after the letter `last`, or to the end of the line."""
    while peek(scanner, 0) != NEWLINE and peek(scanner, 0) != END:
        scanner.cursor += 1
        if scanner.text[scanner.cursor - 1] == last:
            return


@inline_kernel
def skip_blanks(scanner: Scanner) -> Int:
    """White space, and the comments that end with their line. Returns the line breaks passed."""
    breaks = 0
    while True:
        letter = peek(scanner, 0)
        if END < letter <= SPACE:
            breaks += letter == NEWLINE
            scanner.cursor += 1
        elif letter == SEMICOLON or (letter == PERCENT and starts_line(scanner)):
            skip_on_line(scanner, NEWLINE)
        else:
            return breaks


@kernel
def closes_soon(scanner: Scanner) -> Bool:
    for offset in range(QUOTED_GAME_BYTES):
        letter = peek(scanner, offset)
        if letter == OPEN_BRACE or letter == CLOSE_BRACE or letter == END:  # noqa: SIM109
            return letter == CLOSE_BRACE
    return False


@kernel
def skip_comment(scanner: Scanner) -> Bool:
    """False if it is never closed. It then ends at the next game, which it would swallow."""
    while True:
        letter = peek(scanner, 0)
        if letter == END:
            return False
        scanner.cursor += 1
        if letter == CLOSE_BRACE:
            return True
        if letter == NEWLINE and starts_tag(scanner) and not closes_soon(scanner):
            return False


@inline_kernel
def read_word(scanner: Scanner) -> Span[U8]:
    """At least one letter, so that the cursor always moves."""
    start = scanner.cursor
    scanner.cursor += 1
    while not ENDS_WORD[peek(scanner, 0)] and not looks_at(scanner, EN_PASSANT_MARK):
        scanner.cursor += 1
    return part(scanner.text, start, scanner.cursor - start)
