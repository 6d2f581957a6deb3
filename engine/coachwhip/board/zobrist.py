"""Zobrist keys: a position's key is the exclusive or of one random number for each of its facts."""

from typing import TypeAlias

from coachwhip.board.pieces import PIECES
from coachwhip.native.intrinsics import unsigned
from coachwhip.native.kernel import kernel, table
from coachwhip.native.layout import U64

Key: TypeAlias = U64


@kernel
def scramble(number: U64) -> U64:
    """SplitMix64: consecutive numbers give a good random stream."""
    mixed = unsigned((number + 1) * 0x9E37_79B9_7F4A_7C15)
    mixed = unsigned((mixed ^ mixed >> 30) * 0xBF58_476D_1CE4_E5B9)
    mixed = unsigned((mixed ^ mixed >> 27) * 0x94D0_49BB_1331_11EB)
    return mixed ^ mixed >> 31


PIECE_KEYS = table(Key, (PIECES, 64), lambda piece, square: scramble(64 * piece + square))
CASTLING_KEYS = table(Key, 64, lambda rook: scramble(64 * PIECES + rook))
EN_PASSANT_KEYS = table(Key, 64, lambda square: scramble(64 * (PIECES + 1) + square))
BLACK_TO_MOVE_KEY = scramble(64 * (PIECES + 2))
