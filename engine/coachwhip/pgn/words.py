"""What a word among the moves stands for: a move in any common dialect, and signs after it."""

import re
from collections.abc import Iterator
from contextlib import suppress

import chess

from coachwhip.board.notation import read_move
from coachwhip.errors import PositionError

NULL_MOVES = ("--", "Z0", "0000", "@@@@")
GLYPHS = {
    sign: f"${number}"
    for number, signs in {
        **{1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 13: "∞", 146: "N"},
        **{14: "+= +/= ⩲", 15: "=+ =/+ ⩱", 16: "+/- ±", 17: "-/+ ∓", 18: "+-", 19: "-+"},
    }.items()
    for sign in signs.split()
}

_LETTER = re.compile("[0-9A-Za-z]")
_SIGN = re.compile("|".join(map(re.escape, sorted(GLYPHS, key=len, reverse=True))) + "|[+#†‡]")
_CASTLING = re.compile(r"[Oo0](-*[Oo0]){1,2}")
_PARTS = re.compile(r"([KQRBNPkqrnp]?)([a-h]?[1-8]?)[xX:-]?([a-h][1-8])[=/]?([QRBNqrbn]?)")


def split_word(word: str) -> tuple[str, str]:
    """The move, if there is one, and the signs after it."""
    if word.rstrip("!?") in NULL_MOVES:
        return "--", word.lstrip("-Z0@")
    if word.rstrip("!?") == "N":  # The N of a novelty must stand apart, unlike that of e8=N.
        return "", word
    signs = _LETTER.split(word)[-1]
    return word.removesuffix(signs).removesuffix("ep"), signs


def move_named(board: chess.Board, word: str) -> chess.Move | None:
    """None if it names no legal move, or several."""
    if word == "--":
        return chess.Move.null()
    with suppress(ValueError, PositionError):
        if _CASTLING.fullmatch(word):
            return board.parse_san("-".join("O" * len(word.replace("-", ""))))
        if parts := _PARTS.fullmatch(word):
            piece, origin, target, promotion = parts.groups()
            if piece or len(origin) < 2:
                mover = piece.upper().replace("P", "")
                return board.parse_san(mover + origin + target + promotion.upper())
        return read_move(board, "".join(parts.groups()) if parts else word)
    return None


def notes_for(signs: str, gives_check: bool) -> Iterator[str]:
    """Glyphs for those that have one, and a comment for the rest. Marks of check are dropped."""
    if gives_check and signs.startswith("+="):
        signs = signs[1:]
    if _SIGN.sub("", signs):
        yield f"{{ {signs.lstrip('+#') if gives_check else signs} }}"
    else:
        yield from (GLYPHS[sign] for sign in _SIGN.findall(signs) if sign in GLYPHS)
