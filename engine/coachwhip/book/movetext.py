"""Plays through the main line of one game."""

from typing import Annotated

from coachwhip.board.bitboards import NO_SQUARE, Square
from coachwhip.board.keys import Key
from coachwhip.board.making import make_move
from coachwhip.board.moves import NO_MOVE, Move, origin_of, target_of
from coachwhip.board.pieces import PAWN, kind_of
from coachwhip.board.position import Position
from coachwhip.book.polyglot import polyglot_key, polyglot_move
from coachwhip.book.san import match_move
from coachwhip.book.scanner import (
    CLOSE_BRACKET,
    DOT,
    EN_PASSANT_MARK,
    END,
    IS_ALPHANUMERIC,
    OPEN_BRACE,
    OPEN_BRACKET,
    Excerpt,
    Scanner,
    is_digit,
    looks_at,
    past_spaces,
    peek,
    read_word,
    skip_blanks,
    skip_comment,
    skip_on_line,
    spells,
    starts_tag,
)
from coachwhip.book.tags import UNFINISHED, result_named
from coachwhip.native.intrinsics import part
from coachwhip.native.kernel import inline_kernel, kernel, listed, table
from coachwhip.native.layout import U8, U16, Array, Bool, Int, Record, Span

MAX_DEPTH = 1000  # In plies. Later moves are checked but not kept.

NO_FAULT, BAD_MOVE, OPEN_COMMENT, OPEN_VARIATION = range(4)

OPEN_PARENTHESIS, CLOSE_PARENTHESIS, ASTERISK = b"()*"
# After `$` comes the number of an annotation, which is passed over like that of a move.
IS_IDLE = table(Bool, 256, lambda code: code in b".,$]}")
FIRST_MOVE_NUMBER = listed(U8, list(b"1."))
NULL_MOVE, CHESSBASE_NULL_MOVE = listed(U8, list(b"--")), listed(U8, list(b"Z0"))
SHORT_EN_PASSANT_MARK, NOVELTY_MARK = listed(U8, list(b"ep")), listed(U8, list(b"N"))


class Game(Record):
    depth: Int
    # False once its moves no longer matter, and only its end is looked for.
    is_followed: Bool
    # A move is made from one to the other, and the first holds the start.
    positions: Annotated[Array[Position], 2]
    passed: Square
    plies: Int
    keys: Annotated[Array[Key], MAX_DEPTH]
    moves: Annotated[Array[U16], MAX_DEPTH]  # As Polyglot writes them.
    result: Int  # White's, if the moves end with one.
    has_move_numbers: Bool
    has_words: Bool
    fault: Int
    bad_move: Excerpt


@kernel
def play(game: Game, move: Move) -> None:
    position = game.positions[game.plies & 1]
    if game.plies < game.depth:
        game.keys[game.plies] = polyglot_key(position, game.passed)
        game.moves[game.plies] = polyglot_move(move)
    origin, target = origin_of(move), target_of(move)
    is_leap = kind_of(position.piece_on[origin]) == PAWN and origin ^ target == 16
    game.passed = (origin + target) // 2 if is_leap else NO_SQUARE
    game.plies += 1
    make_move(position, move, game.positions[game.plies & 1])


@inline_kernel
def without_marks(word: Span[U8]) -> Span[U8]:
    """Takes off `+`, `!?`, `ep` and the like. Nothing is left of a sign such as `+/-`."""
    end = len(word)
    while end > 0 and not IS_ALPHANUMERIC[word[end - 1]]:
        end -= 1
    if end >= 2 and spells(part(word, end - 2, 2), SHORT_EN_PASSANT_MARK):
        end -= 2
    return part(word, 0, 0 if spells(word, NOVELTY_MARK) else end)


@inline_kernel
def is_number(word: Span[U8]) -> Bool:
    digits = 0
    while digits < len(word) and is_digit(word[digits]):
        digits += 1
    return digits == len(word)


@kernel
def follow(game: Game, word: Span[U8], word_end: Int) -> None:
    if spells(word, NULL_MOVE) or spells(word, CHESSBASE_NULL_MOVE):
        game.is_followed = False  # No game goes on from here, but it is good so far.
        return
    bare = without_marks(word)
    if len(bare) == 0:
        return
    move = match_move(game.positions[game.plies & 1], bare)
    if move != NO_MOVE:
        play(game, move)
    else:
        game.fault, game.is_followed = BAD_MOVE, False
        game.bad_move.start, game.bad_move.end = word_end - len(word), word_end


@kernel
def starts_at_move_one(scanner: Scanner) -> Bool:
    """`1. e4`, but neither `1... e5` nor `1. ... e5`."""
    return looks_at(scanner, FIRST_MOVE_NUMBER) and peek(scanner, past_spaces(scanner, 2)) != DOT


@kernel
def read_main_word(scanner: Scanner, game: Game) -> Bool:
    """True if it was the result, which ends the game."""
    word = read_word(scanner)
    if is_number(word):
        game.has_move_numbers |= peek(scanner, 0) == DOT
        return False
    if is_digit(word[0]):
        game.result = result_named(word)
    if game.result != UNFINISHED or word[0] == ASTERISK:
        return True
    game.has_words = True
    if game.is_followed:
        follow(game, word, scanner.cursor)
    return False


@kernel
def read_moves(scanner: Scanner, game: Game) -> None:
    """A game ends at its result or, lacking one, where the next game's tags or moves begin."""
    game.plies, game.result, game.fault = 0, UNFINISHED, NO_FAULT
    game.has_move_numbers = game.has_words = False
    open_variations = 0
    while True:
        is_new_line = skip_blanks(scanner) > 0
        letter = peek(scanner, 0)
        if letter == END or (letter == OPEN_BRACKET and starts_tag(scanner)):
            if open_variations and game.fault == NO_FAULT:
                game.fault = OPEN_VARIATION
            return
        if letter == OPEN_BRACE:
            if not skip_comment(scanner):
                game.fault = OPEN_COMMENT
                return
        elif letter == OPEN_BRACKET:
            skip_on_line(scanner, CLOSE_BRACKET)
        elif letter == OPEN_PARENTHESIS or letter == CLOSE_PARENTHESIS:  # noqa: SIM109
            open_variations = max(0, open_variations + (1 if letter == OPEN_PARENTHESIS else -1))
            scanner.cursor += 1
        elif open_variations or IS_IDLE[letter]:
            scanner.cursor += 1
        elif looks_at(scanner, EN_PASSANT_MARK):
            scanner.cursor += len(EN_PASSANT_MARK)
        else:
            starts_next_game = is_new_line and game.has_words and starts_at_move_one(scanner)
            if starts_next_game or read_main_word(scanner, game):
                return
