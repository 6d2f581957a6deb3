"""One labelled position, in 64 bytes."""

from typing import Annotated

from coachwhip.board.bitboards import Bitboard, bit, contains, without_lowest
from coachwhip.board.copy_make import clear_board, finish_setup, put
from coachwhip.board.moves import Move
from coachwhip.board.pieces import PIECES, ROOK, Piece, colour_of, piece_of
from coachwhip.board.position import Position, is_noisy, occupancy
from coachwhip.native.intrinsics import clear, lowest_bit, popcount
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import I8, I16, U8, Array, Int, Record

# A side line is a position one move off the game, or from a student's game. It has no result.
LOSS, DRAW, WIN, SIDE_LINE = range(4)

# Bits of `Sample.flags`.
BLACK_TO_MOVE, IN_CHECK, NOISY_BEST_MOVE, STARTS_GAME = 1, 2, 4, 8
ENDS_BEST_LINE, HAS_HINTS = 16, 32

# A hint is the sum of one neuron in the teacher's first small layer. This is a sum of 1.
HINTS, HINT_SCALE = 32, 32

# Mate in n moves is stored as MATE_LABEL - n; every other score is within MAX_LABEL.
MATE_LABEL = 32_000
MAX_LABEL = 30_000

CASTLING_ROOK = PIECES  # Plus its colour.


class Sample(Record):
    occupied: Bitboard
    # Four bits for each piece in square order, low bits first: its piece, or CASTLING_ROOK.
    codes: Annotated[Array[U8], 16]
    # The score, in the teacher's centipawns, and the result are those of the side to move.
    score: I16
    best_move: Move
    result: U8
    flags: U8
    en_passant: U8
    halfmove_clock: U8
    hints: Annotated[Array[I8], HINTS]


@kernel
def code_at(sample: Sample, index: Int) -> Int:
    return sample.codes[index >> 1] >> (index & 1) * 4 & 15


@kernel
def piece_at(sample: Sample, index: Int) -> Piece:
    code = code_at(sample, index)
    return piece_of(colour_of(code), ROOK) if code >= CASTLING_ROOK else code


@kernel
def pack(position: Position, score: Int, best_move: Move, sample: Sample) -> None:
    """All but the result, which is known when the game ends."""
    clear(sample)
    sample.occupied = squares = occupancy(position)
    for index in range(popcount(squares)):
        code = position.piece_on[lowest_bit(squares)]
        if contains(position.castling_rooks, lowest_bit(squares)):
            code = CASTLING_ROOK + colour_of(code)
        sample.codes[index >> 1] |= code << (index & 1) * 4
        squares = without_lowest(squares)
    sample.score = score
    sample.best_move = best_move
    sample.flags = position.side * BLACK_TO_MOVE
    sample.flags |= IN_CHECK if position.checkers else 0
    sample.flags |= NOISY_BEST_MOVE if best_move and is_noisy(position, best_move) else 0
    sample.en_passant = position.en_passant
    sample.halfmove_clock = position.halfmove_clock


@kernel
def unpack(sample: Sample, position: Position) -> None:
    clear_board(position)
    squares, rooks = sample.occupied, 0
    for index in range(popcount(squares)):
        put(position, piece_at(sample, index), lowest_bit(squares))
        rooks |= bit(lowest_bit(squares)) if code_at(sample, index) >= CASTLING_ROOK else 0
        squares = without_lowest(squares)
    finish_setup(position, sample.flags & BLACK_TO_MOVE, rooks, sample.en_passant)
    position.halfmove_clock = sample.halfmove_clock
