"""The result of a game, however it is written."""

import re

from coachwhip.board.notation import PLAIN_LETTERS

DRAW, UNFINISHED = "1/2-1/2", "*"

# By how each starts. PGN has no word for a game that both sides forfeit, or in which one side
# gets half a point and the other none, so those count as unfinished. Some events give two
# or three points for a win, and one for a draw.
_RESULTS = {
    **dict.fromkeys(["*", "0-0", "---", "-/-", "1/2-0", "0-1/2"], UNFINISHED),
    **dict.fromkeys(["1-0", "2-0", "3-0", "+--", "+/-"], "1-0"),
    **dict.fromkeys(["0-1", "0-2", "0-3", "--+", "-/+"], "0-1"),
    **dict.fromkeys(["1/2", "1-1", "=-="], DRAW),
    "--": UNFINISHED,  # Last, as others start with it.
}
_HALF = re.compile(r"½|0?[.,]5")
_PADDING = re.compile(r"[.,]0|[\sF]")  # F marks a forfeit, as in 1F-0F.


def result_named(text: str) -> str:
    """One of PGN's four, or empty if the text is no result."""
    plain = _PADDING.sub("", _HALF.sub("1/2", text.translate(PLAIN_LETTERS))).replace(":", "-")
    return next((result for start, result in _RESULTS.items() if plain.startswith(start)), "")
