"""Tells what an earlier review wrote into a game from what the game's author did."""

import re
from collections.abc import Sequence

from coachwhip.pgn.games import Note

_OUR_GLYPH = re.compile(r"\[%coachwhip\s+(\$[0-9]+)\]")
# Another program may have broken the line at any space.
_OUR_WORDS = re.compile(
    "|".join(
        rf"{pattern}\s*".replace(" ", r"\s+")
        for pattern in (
            r"\[%eval [^\[\]]*\]",
            _OUR_GLYPH.pattern,
            r"(Inaccuracy|Mistake|Blunder): ([^.:]{1,400}\. )?Coachwhip prefers [^\s.]+\.",
            r"Coachwhip finds no other good move\.",
            r"Coachwhip finds a (tablebase|forced) win for (White|Black)\.",
            r'Coachwhip knows the opening to here, as "[^"]{1,200}"\.',
        )
    )
)
_OUR_LINE = re.compile(r"\{\s*Coachwhip's\s+line:\s+[-+#.0-9]+((tablebase|forced)\s+win)?\s*\}")


def authors_notes(notes: Sequence[Note]) -> list[Note]:
    """A line of ours becomes the author's once it has been extended or commented on."""
    kept = []
    for note in notes:
        if note[0].startswith(("{", ";")) and _OUR_WORDS.search(note[0]):
            rest = _OUR_WORDS.sub("", note[0])
            kept += [[rest]] if rest.strip("{}; \n") else []
        elif not _is_our_line(note):
            kept.append(note)
    for glyph in (glyph for note in notes for glyph in _OUR_GLYPH.findall(note[0])):
        if [glyph] in kept:
            kept.remove([glyph])
    return kept


def _is_our_line(note: Note) -> bool:
    is_signed = note[0] == "(" and bool(_OUR_LINE.fullmatch(note[-2]))
    return is_signed and all(token[0].isalnum() for token in note[1:-2])
