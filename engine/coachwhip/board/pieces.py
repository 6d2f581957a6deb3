"""Colours, kinds of piece, and pieces."""

from typing import TypeAlias

from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int

Colour: TypeAlias = Int
Kind: TypeAlias = Int
Piece: TypeAlias = Int

# `colour ^ 1` is the opponent.
WHITE, BLACK = range(2)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_KIND = range(7)

# A piece is twice its kind plus its colour. An empty square therefore has the kind NO_KIND.
PIECES = 12
NO_PIECE = 12


@kernel
def piece_of(colour: Colour, kind: Kind) -> Piece:
    return kind * 2 + colour


@kernel
def kind_of(piece: Piece) -> Kind:
    return piece >> 1


@kernel
def colour_of(piece: Piece) -> Colour:
    return piece & 1
