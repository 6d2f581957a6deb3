"""The network: (768 x king buckets -> width) x 2 perspectives -> one of 8 outputs.

Each side sees the board as if it were White with its king on the queen's side. An input is one
piece on one square, and the king's place chooses among several sets of input weights.
"""

from typing import Annotated

from coachwhip.board.bitboards import Square, file_of
from coachwhip.board.pieces import PIECES, Colour, Piece
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import I16, I32, U8, Array, Int, Record, Span

INPUTS = PIECES * 64
OUTPUTS = 8
MAX_KING_BUCKETS = 16
MAX_WIDTH = 1024
WIDTH_STEP = 64

# A hidden neuron is clipped to 0..FULL_ACTIVATION and then squared.
FULL_ACTIVATION = 255
# So that an activation times a weight still fits 16 bits.
MAX_OUTPUT_WEIGHT = 127

# Scores are finer than centipawns: this many are shown as +1.00.
PAWN_SCORE = 200
MAX_EVALUATION = 20_000


class Network(Record):
    width: Int
    # The output, divided by this, is a score.
    output_divisor: Int
    # By the king's square, as its own side sees it.
    king_buckets: Annotated[Array[U8], 64]
    output_biases: Annotated[Array[I32], OUTPUTS]
    hidden_biases: Span[I16]
    # By bucket, input and neuron.
    input_weights: Span[I16]
    # By output, perspective (the side to move first) and neuron.
    output_weights: Span[I16]


@kernel
def input_of(piece: Piece, square: Square) -> Int:
    return piece * 64 + square


@kernel
def orientation(colour: Colour, king: Square) -> Int:
    """The bits of an input to flip: colour and rank for Black, and file for a king's-side king."""
    return colour * (64 | 56) | (7 if file_of(king) >= 4 else 0)


@kernel
def view_of(king_buckets: Span[U8], colour: Colour, king: Square) -> Int:
    """A bucket and an orientation in one number. While it holds, updates are incremental."""
    flips = orientation(colour, king)
    return king_buckets[king ^ flips & 63] << 7 | flips


@kernel
def row_of(view: Int, board_input: Int) -> Int:
    """Which row of input weights a piece on a square has, in one side's view."""
    return (view >> 7) * INPUTS + (board_input ^ view & 127)


@kernel
def output_for(men: Int) -> Int:
    return (men - 1) >> 2
