"""The endings of three and four pieces, by name."""

import re
from dataclasses import dataclass
from itertools import combinations_with_replacement

import chess

from coachwhip.board.pieces import BLACK, WHITE, Piece, piece_of
from coachwhip.errors import SettingError

MOST_PIECES = 4
LETTERS = "PNBRQK"  # In the order of the kinds.
ENDING_NAME = re.compile(r"K([QRBNP]*)V?K([QRBNP]*)", re.IGNORECASE)


def pieces_named(white: str, black: str) -> list[Piece]:
    sides = [(WHITE, white), (BLACK, black)]
    return [
        piece_of(colour, LETTERS.index(letter)) for colour, letters in sides for letter in letters
    ]


@dataclass(frozen=True)
class Ending:
    """Each side's pieces besides its king. White is the stronger side; one table serves both."""

    white: str
    black: str

    def __str__(self) -> str:
        return f"K{self.white}K{self.black}"

    @property
    def piece_count(self) -> int:
        return len(str(self))

    @property
    def is_dead(self) -> bool:
        """Nobody can mate, so probing needs no table."""
        return self.white + self.black in ("", "B", "N")

    def successors(self) -> set["Ending"]:
        """The tables that a capture, a promotion or a move that is both can lead to."""
        reached = set()
        for ours, theirs in [(self.white, self.black), (self.black, self.white)]:
            captures = [theirs.replace(victim, "", 1) for victim in theirs]
            promotions = [ours.replace("P", letter, 1) for letter in "QRBN" if "P" in ours]
            reached |= {
                ending_of(mine, left)
                for mine in [ours, *promotions]
                for left in [theirs, *captures]
            }
        return {ending for ending in reached - {self} if not ending.is_dead}

    def dependencies(self) -> set["Ending"]:
        """Every table that play can lead to."""
        return {far for near in self.successors() for far in {near, *near.dependencies()}}


def ending_of(one: str, other: str) -> Ending:
    """From the two sides' pieces, in any order."""
    sides = ["".join(sorted(letters, key=LETTERS.index, reverse=True)) for letters in (one, other)]
    sides.sort(key=lambda letters: (len(letters), [*map(LETTERS.index, letters)]), reverse=True)
    return Ending(*sides)


def ending_on(board: chess.BaseBoard) -> Ending:
    symbols = [piece.symbol() for piece in board.piece_map().values()]
    letters = "".join(letter for letter in symbols if letter not in "Kk")
    return ending_of(
        "".join(filter(str.isupper, letters)), "".join(filter(str.islower, letters)).upper()
    )


def ending_named(name: str) -> Ending:
    """Reads KRKP, KRvKP and kpkr alike."""
    found = ENDING_NAME.fullmatch(name.upper())
    if not found:
        raise SettingError(f"{name!r} is not the name of an ending, such as KRK or KQKR")
    if not 1 <= len(found[1] + found[2]) <= MOST_PIECES - 2:
        raise SettingError(f"{name} does not have three or four pieces")
    return ending_of(found[1], found[2])


def all_endings() -> list[Ending]:
    """All 35, each after those that it depends on."""
    endings = {
        ending_of("".join(letters[:split]), "".join(letters[split:]))
        for count in range(1, MOST_PIECES - 1)
        for letters in combinations_with_replacement("QRBNP", count)
        for split in range(count)
    }
    return sorted(
        endings, key=lambda ending: (ending.piece_count, str(ending).count("P"), str(ending))
    )
