"""The position that a game's tags set up."""

import re

import chess

from coachwhip.board.notation import read_position
from coachwhip.errors import PositionError
from coachwhip.files.quotations import quoted
from coachwhip.files.texts import Warn

# Names are matched without the word "chess". Some servers give the speed of play as the variant.
_STANDARD = re.compile(
    r"\??|standard|normal|classic(al)?|orthodox|rapid|blitz|bullet|lightning|untimed|armageddon"
    r"|live|daily|correspondence|(from|custom)position|custom|setup|them(e|atic)"
)
_ODDS = re.compile(r"\w*odds|handicap|nocastl(e|ing)|shuffle")
_CHESS960 = re.compile(r"960|9lx|(double)?fisc?herr?andom|d?frc|freestyle|wild/fr")


class VariantError(PositionError):
    """A game that is neither chess nor Chess960."""


def start_of(fen: str, variant: str, warn: Warn) -> chess.Board:
    """From the values of the FEN and Variant tags, which are empty if a game has none."""
    name = re.sub(r"[\s_-]|chess", "", variant.lower())
    is_chess960 = bool(_CHESS960.fullmatch(name))
    if _ODDS.fullmatch(name):
        if not fen.strip(" ?-"):
            raise PositionError(f"a game of {quoted(variant)} needs a FEN tag")
    elif not is_chess960 and not _STANDARD.fullmatch(name):
        raise VariantError(f"the variant {quoted(variant)} is not chess")
    if fen.strip() in ("?", "-"):  # Some programs write that in every tag that has no value.
        warn(f"its FEN is {quoted(fen)}, so it is played from the usual start")
        fen = ""
    return read_position(fen.strip() or "startpos", is_chess960 or None, warn)
