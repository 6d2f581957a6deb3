"""Questions to a UCI teacher and its answers, as kernels: Python would be the main cost."""

from typing import Annotated

from coachwhip.board.bitboards import NO_SQUARE, Square, contains, file_of, rank_of
from coachwhip.board.legality import castling_targets
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import (
    CASTLING,
    NO_MOVE,
    Move,
    MoveList,
    flag_of,
    is_promotion,
    origin_of,
    promoted_kind,
    target_of,
)
from coachwhip.board.pieces import BLACK, NO_PIECE, piece_of
from coachwhip.board.position import Position
from coachwhip.datagen.samples import MATE_LABEL, MAX_LABEL
from coachwhip.native.intrinsics import clear, local
from coachwhip.native.kernel import kernel, listed
from coachwhip.native.layout import U8, Array, Bool, Int, Record, Span

PIECE_LETTERS = listed(U8, list(b"PpNnBbRrQqKk"))
POSITION_FEN = listed(U8, list(b"position fen "))
WHITE_TURN, BLACK_TURN = listed(U8, list(b" w ")), listed(U8, list(b" b "))
# The clock is sent as 0. A teacher shrinks scores as it runs, and a network cannot see it.
COUNTERS = listed(U8, list(b" 0 1\n"))
SEARCH_MOVES = listed(U8, list(b" searchmoves "))
BEST_MOVE = listed(U8, list(b"bestmove "))
SCORE_CP = listed(U8, list(b"score cp "))
SCORE_MATE = listed(U8, list(b"score mate "))
MULTI_PV, PV = listed(U8, list(b"multipv ")), listed(U8, list(b" pv "))
SPACE, DASH, SLASH, ZERO, ONE, NINE, LOWER_A, LOWER_K, LOWER_Q, NEWLINE = b" -/019akq\n"
TO_UPPER_CASE = -32

NO_LABEL = MATE_LABEL + 1


MAX_LINES = 64


class TeacherReply(Record):
    """The latest score and first move of each line, best first."""

    current_line: Int
    scores: Annotated[Array[Int], MAX_LINES]
    moves: Annotated[Array[Move], MAX_LINES]


class Text(Record):
    letters: Span[U8]
    cursor: Int


@kernel
def write_letter(text: Text, letter: Int) -> None:
    text.letters[text.cursor] = letter
    text.cursor += 1


@kernel
def write(text: Text, letters: Span[U8]) -> None:
    for index in range(len(letters)):
        write_letter(text, letters[index])


@kernel
def write_square(text: Text, square: Square) -> None:
    write_letter(text, LOWER_A + file_of(square))
    write_letter(text, ONE + rank_of(square))


@kernel
def write_placement(text: Text, position: Position) -> None:
    for rank in range(7, -1, -1):
        gap = 0
        for file in range(8):
            piece = position.piece_on[8 * rank + file]
            gap += piece == NO_PIECE
            if gap and (piece != NO_PIECE or file == 7):
                write_letter(text, ZERO + gap)
                gap = 0
            if piece != NO_PIECE:
                write_letter(text, PIECE_LETTERS[piece])
        if rank:
            write_letter(text, SLASH)


@kernel
def write_position_command(text: Text, position: Position, is_chess960: Bool) -> None:
    write(text, POSITION_FEN)
    write_placement(text, position)
    write(text, BLACK_TURN if position.side == BLACK else WHITE_TURN)
    for rank in range(0, 8, 7):
        for file in range(7, -1, -1):
            if contains(position.castling_rooks, 8 * rank + file):
                letter = LOWER_A + file if is_chess960 else LOWER_K if file else LOWER_Q
                write_letter(text, letter if rank else letter + TO_UPPER_CASE)
    if not position.castling_rooks:
        write_letter(text, DASH)
    write_letter(text, SPACE)
    if position.en_passant == NO_SQUARE:
        write_letter(text, DASH)
    else:
        write_square(text, position.en_passant)
    write(text, COUNTERS)


@kernel
def spoken_target(move: Move, is_chess960: Bool) -> Square:
    """Castling is stored as the king taking its rook, which only Chess960 writes."""
    target = target_of(move)
    if flag_of(move) == CASTLING and not is_chess960:
        target, _ = castling_targets(origin_of(move), target)
    return target


@kernel
def write_only_move(text: Text, move: Move, is_chess960: Bool) -> None:
    """Ends a `go` command."""
    write(text, SEARCH_MOVES)
    write_square(text, origin_of(move))
    write_square(text, spoken_target(move, is_chess960))
    if is_promotion(move):
        write_letter(text, PIECE_LETTERS[piece_of(BLACK, promoted_kind(move))])
    write_letter(text, NEWLINE)


@kernel
def letter_at(text: Text, offset: Int) -> Int:
    index = text.cursor + offset
    return text.letters[index] if index < len(text.letters) else NEWLINE


@kernel
def skip(text: Text, letters: Span[U8]) -> Bool:
    for index in range(len(letters)):
        if letter_at(text, index) != letters[index]:
            return False
    text.cursor += len(letters)
    return True


@kernel
def read_number(text: Text) -> Int:
    is_negative = letter_at(text, 0) == DASH
    text.cursor += is_negative
    number = 0
    while ZERO <= letter_at(text, 0) <= NINE:
        number = min(10 * number + letter_at(text, 0) - ZERO, MAX_LABEL)
        text.cursor += 1
    return -number if is_negative else number


@kernel
def square_at(text: Text, offset: Int) -> Square:
    return letter_at(text, offset) - LOWER_A + 8 * (letter_at(text, offset + 1) - ONE)


@kernel
def read_move(text: Text, position: Position, is_chess960: Bool) -> Move:
    """NO_MOVE if the text names no legal move."""
    moves = local(MoveList)
    list_legal_moves(position, moves)
    for index in range(moves.count):
        move = moves.moves[index]
        target = spoken_target(move, is_chess960)
        if (origin_of(move) == square_at(text, 0) and target == square_at(text, 2)) and (
            not is_promotion(move)
            or PIECE_LETTERS[piece_of(BLACK, promoted_kind(move))] == letter_at(text, 4)
        ):
            return move
    return NO_MOVE


@kernel
def await_answer(answer: TeacherReply) -> None:
    clear(answer)
    answer.scores[0] = NO_LABEL


@kernel
def read_to_best_move(
    text: Text, position: Position, is_chess960: Bool, answer: TeacherReply
) -> Bool:
    """Notes the `info` lines on the way. False if the text ends first."""
    while text.cursor < len(text.letters):
        if skip(text, MULTI_PV):
            answer.current_line = max(1, min(read_number(text), MAX_LINES)) - 1
        elif skip(text, SCORE_CP):
            answer.scores[answer.current_line] = read_number(text)
        elif skip(text, SCORE_MATE):
            moves = max(-1000, min(read_number(text), 1000))
            answer.scores[answer.current_line] = (MATE_LABEL if moves > 0 else -MATE_LABEL) - moves
        elif answer.current_line and skip(text, PV):
            answer.moves[answer.current_line] = read_move(text, position, is_chess960)
        elif skip(text, BEST_MOVE):
            answer.moves[0] = read_move(text, position, is_chess960)
            return True
        else:
            text.cursor += 1
    return False
