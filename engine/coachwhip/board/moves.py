"""A move in sixteen bits: origin (6), target (6) and a flag (4).

Castling is stored as the king taking its own rook, which is unambiguous in Chess960 too.
"""

from typing import Annotated, TypeAlias

from coachwhip.board.bitboards import Square
from coachwhip.board.pieces import Kind
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U16, Array, Bool, Int, Record

Move: TypeAlias = U16

NO_MOVE = 0

# A promotion's flag is PROMOTION plus the new kind.
NORMAL, CASTLING, EN_PASSANT, PROMOTION = 0, 1, 2, 8

# Games reach 218 moves at most, but a composed position with fifteen queens has more.
MAX_MOVES = 512


class MoveList(Record):
    count: Int
    moves: Annotated[Array[Move], MAX_MOVES]


@kernel
def move_of(origin: Square, target: Square, flag: Int) -> Move:
    return origin | target << 6 | flag << 12


@kernel
def origin_of(move: Move) -> Square:
    return move & 63


@kernel
def target_of(move: Move) -> Square:
    return move >> 6 & 63


@kernel
def flag_of(move: Move) -> Int:
    return move >> 12


@kernel
def is_promotion(move: Move) -> Bool:
    return flag_of(move) >= PROMOTION


@kernel
def promoted_kind(move: Move) -> Kind:
    return flag_of(move) - PROMOTION


@kernel
def append(moves: MoveList, move: Move) -> None:
    moves.moves[moves.count] = move
    moves.count += 1
