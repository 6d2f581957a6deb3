"""What a word among the moves stands for: a move, and signs after it."""

import re
from collections.abc import Iterator

NULL_MOVES = ("--", "Z0", "0000", "@@@@")
GLYPHS = {
    sign: f"${number}"
    for number, signs in {
        **{1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 13: "∞", 146: "N"},
        **{14: "+= +/= ⩲", 15: "=+ =/+ ⩱", 16: "+/- ±", 17: "-/+ ∓", 18: "+-", 19: "-+"},
    }.items()
    for sign in signs.split()
}

_LETTER = re.compile("[0-9A-Za-z)]")
_SIGN = re.compile("|".join(map(re.escape, sorted(GLYPHS, key=len, reverse=True))) + "|[+#†‡]")


def split_word(word: str) -> tuple[str, str]:
    """The move, if there is one, and the signs after it."""
    if word.rstrip("!?") in NULL_MOVES:
        return "--", word.lstrip("-Z0@")
    if word.rstrip("!?") in ("N", "TN"):  # A novelty's N must stand apart, unlike that of e8=N.
        return "", word.removeprefix("T")
    signs = _LETTER.split(word)[-1]
    return word.removesuffix(signs).removesuffix("ep"), signs


def notes_for(signs: str, gives_check: bool) -> Iterator[str]:
    """Glyphs for those that have one, and a comment for the rest. Marks of check are dropped."""
    if gives_check and signs.startswith("+="):
        signs = signs[1:]
    if _SIGN.sub("", signs):
        yield f"{{ {signs.lstrip('+#') if gives_check else signs} }}"
    else:
        yield from (GLYPHS[sign] for sign in _SIGN.findall(signs) if sign in GLYPHS)
