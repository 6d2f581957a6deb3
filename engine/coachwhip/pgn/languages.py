"""The letters by which other languages name the pieces."""

import re
from dataclasses import dataclass

from coachwhip.errors import PositionError

# A capital before the square that a piece goes to, or after the one that a pawn is promoted on.
_PIECE_LETTER = re.compile(r"^[A-Z](?=[a-h1-8xX:-]*[a-h][1-8])|(?<=[18=(])[A-Z](?=\)?$)")


@dataclass(frozen=True)
class Language:
    name: str
    letters: str
    """For the king, queen, rook, bishop and knight."""

    def in_english(self, move: str) -> str:
        """Raises PositionError if the move has a letter from another language."""
        return move if self is ENGLISH else _PIECE_LETTER.sub(self._english_letter, move)

    def _english_letter(self, found: re.Match[str]) -> str:
        if found[0] not in self.letters:
            raise PositionError(f"{found[0]} is no piece in {self.name}")
        return ENGLISH.letters[self.letters.index(found[0])]


ENGLISH = Language("English", "KQRBN")
DUTCH = Language("Dutch", "KDTLP")
# No letter means one piece in one of these and another piece in another. So if several of them
# fit a game, they agree on its moves.
FOREIGN = [
    Language("German", "KDTLS"),
    Language("French", "RDTFC"),
    Language("Spanish or Italian", "RDTAC"),
    Language("Portuguese", "RDTBC"),
    Language("Polish", "KHWGS"),
    DUTCH,
]


def languages_to_try(words: list[str]) -> list[Language]:
    """`Pf3` is a pawn's move in English, but not in a game whose other pawn moves have no P."""
    initials = {word[0] for word in words}
    if "P" in initials and initials.intersection("abcdefgh"):
        return [DUTCH, ENGLISH, *FOREIGN]
    return [ENGLISH, *FOREIGN]


def has_foreign_letter(move: str) -> bool:
    """Of any language, whether or not it is one of these."""
    capitals = filter(str.isupper, move.replace("X", "x"))
    return bool(re.search("[a-h][1-8]", move) and set(capitals).difference(ENGLISH.letters, "P"))
