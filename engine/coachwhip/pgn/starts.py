"""The position that a game's tags set up."""

import re

import chess

from coachwhip.board.notation import read_position
from coachwhip.errors import PositionError
from coachwhip.quoting import quoted

_STANDARD = re.compile(r"\??|standard|chess|normal|classical|fromposition")
_CHESS960 = re.compile(r"(chess)?960|fisc?herr?andom|frc|freestyle|wild/fr")


class VariantError(PositionError):
    """A game that is neither chess nor Chess960."""


def is_unknown(fen: str) -> bool:
    """Some programs write `?` in every tag that has no value."""
    return fen.strip() in ("?", "-")


def start_of(fen: str, variant: str) -> chess.Board:
    """From the values of the FEN and Variant tags, which are empty if a game has none."""
    name = re.sub(r"[\s_-]", "", variant.lower())
    is_chess960 = bool(_CHESS960.fullmatch(name))
    if not is_chess960 and not _STANDARD.fullmatch(name):
        raise VariantError(f"the variant {quoted(variant)} is not chess")
    is_given = fen.strip() and not is_unknown(fen)
    return read_position(fen if is_given else "startpos", is_chess960 or None)
