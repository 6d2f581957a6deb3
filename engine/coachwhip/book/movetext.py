"""Plays through the main line of one game, if it is plainly written."""

from typing import Annotated

from coachwhip.board.bitboards import NO_SQUARE, Square
from coachwhip.board.copy_make import copy_make
from coachwhip.board.moves import NO_MOVE, Move, origin_of, target_of
from coachwhip.board.pieces import PAWN, kind_of
from coachwhip.board.position import Position
from coachwhip.board.zobrist import Key
from coachwhip.book.polyglot import polyglot_key, polyglot_move
from coachwhip.book.san import match_move
from coachwhip.book.scanner import (
    DOT,
    END,
    IS_ALPHANUMERIC,
    IS_BLANK,
    ONE,
    OPEN_BRACE,
    ZERO,
    Scanner,
    is_digit,
    peek,
    read_run,
    skip_comment,
    take,
)
from coachwhip.book.tags import NO_RESULT, UNFINISHED, result_named, starts_game
from coachwhip.native.intrinsics import part
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import U8, U16, Array, Bool, Int, Record, Span

MAX_DEPTH = 1000  # In plies. Later moves are checked but not kept.

OPEN_PARENTHESIS, CLOSE_PARENTHESIS, DOLLAR, ASTERISK = b"()$*"
DUTCH_KNIGHT = ord("P")  # It is also the English pawn, and only the whole game tells which.
IN_WORD = table(Bool, 256, lambda code: bytes([code]).isalnum() or code in b"=+#:/-")
IS_DIGIT = table(Bool, 256, lambda code: bytes([code]).isdigit())
IS_IDLE = table(Bool, 256, lambda code: code in b" \t\n.!?")


class MainLine(Record):
    depth: Int
    # False if its moves do not matter, and only its end is looked for.
    is_followed: Bool
    # A move is made from one to the other, and the first holds the start.
    positions: Annotated[Array[Position], 2]
    passed: Square
    plies: Int
    words: Int  # In the main line, whether it is followed or not.
    keys: Annotated[Array[Key], MAX_DEPTH]
    moves: Annotated[Array[U16], MAX_DEPTH]  # As Polyglot writes them.
    result: Int  # White's, as the moves end.
    has_variations: Bool


@kernel
def play(main_line: MainLine, move: Move) -> None:
    position = main_line.positions[main_line.plies & 1]
    if main_line.plies < main_line.depth:
        main_line.keys[main_line.plies] = polyglot_key(position, main_line.passed)
        main_line.moves[main_line.plies] = polyglot_move(move)
    origin, target = origin_of(move), target_of(move)
    is_leap = kind_of(position.piece_on[origin]) == PAWN and origin ^ target == 16
    main_line.passed = (origin + target) // 2 if is_leap else NO_SQUARE
    main_line.plies += 1
    copy_make(position, move, main_line.positions[main_line.plies & 1])


@inline_kernel
def without_marks(word: Span[U8]) -> Span[U8]:
    """Takes off `+`, `#` and the like. Nothing is left of a sign such as `+/-`."""
    end = len(word)
    while end > 0 and not IS_ALPHANUMERIC[word[end - 1]]:
        end -= 1
    return part(word, 0, end)


@inline_kernel
def is_number(word: Span[U8]) -> Bool:
    digits = 0
    while digits < len(word) and is_digit(word[digits]):
        digits += 1
    return digits == len(word)


@kernel
def read_word(scanner: Scanner, word: Span[U8], main_line: MainLine) -> Bool:
    """A move, its number or the result. False if it is anything else."""
    if is_number(word):
        # A second move 1 may begin a game that has no tags, and 0000 is a null move.
        is_blacks = peek(scanner, 0) == DOT and peek(scanner, 1) == DOT
        may_start_game = len(word) == 1 and word[0] == ONE and main_line.words > 0 and not is_blacks
        return word[0] != ZERO and not may_start_game
    main_line.result = result_named(word)
    if main_line.result != NO_RESULT:
        return True
    bare = without_marks(word)
    if len(bare) == 0 or bare[0] == DUTCH_KNIGHT or (is_digit(bare[0]) and bare[0] != ZERO):
        return False
    main_line.words += 1
    if main_line.is_followed:
        move = match_move(main_line.positions[main_line.plies & 1], bare)
        if move == NO_MOVE:
            return False
        play(main_line, move)
    return True


@kernel
def read_moves(scanner: Scanner, main_line: MainLine) -> Bool:
    """False unless they end with a result, and the next game or the file's end follows."""
    main_line.plies, main_line.words, main_line.result = 0, 0, NO_RESULT
    open_variations, main_line.has_variations = 0, False
    while main_line.result == NO_RESULT:
        read_run(scanner, IS_IDLE)
        letter = peek(scanner, 0)
        if letter == OPEN_BRACE:
            if not skip_comment(scanner):
                return False
        elif take(scanner, DOLLAR):
            read_run(scanner, IS_DIGIT)
        elif take(scanner, OPEN_PARENTHESIS):
            open_variations += 1
            main_line.has_variations = True
        elif open_variations and take(scanner, CLOSE_PARENTHESIS):
            open_variations -= 1
        elif not open_variations and take(scanner, ASTERISK):
            main_line.result = UNFINISHED
        elif not IN_WORD[letter]:
            return False
        else:
            word = read_run(scanner, IN_WORD)
            if not open_variations and not read_word(scanner, word, main_line):
                return False
    read_run(scanner, IS_BLANK)
    return peek(scanner, 0) == END or starts_game(scanner)
