"""Finds the player that somebody means among the names in a file of games."""

import re
import unicodedata
from collections import Counter

from coachwhip.errors import SettingError
from coachwhip.files.quotations import quoted

MOST_LISTED = 20

# The letters that Unicode does not split into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "ə": "a"}
    | {"æ": "ae", "œ": "oe", "þ": "th"}
)
# How an accent is spelt out in plain letters: Huebner, Soeren, Aagaard, Djukic.
_SPELT_ACCENT = re.compile(r"(?<=[aou])e|(?<=a)a|(?<=d)j")


def is_same_player(one: str, other: str) -> bool:
    """So "Réti, Richard" is "richard reti", but "Li Wei" is not "Wei Li"."""
    if _words_of(one) == _words_of(other):
        return True
    return ("," in one) != ("," in other) and _given_name_first(one) == _given_name_first(other)


def find_player(wanted: str, counts: Counter[str]) -> str:
    """The name that fits best. Raises SettingError if none fits, or several players' fit alike."""
    ranked = [name for name, _ in counts.most_common()]
    fits = {name: fit for name in ranked if (fit := _fit(wanted, name)) is not None}
    best = min(fits.values(), default=None)
    matches = [name for name, fit in fits.items() if fit == best]
    if matches and all(is_same_player(matches[0], name) for name in matches):
        return matches[0]
    listed = matches or ranked
    players = ", ".join(f"{quoted(name)} ({counts[name]})" for name in listed[:MOST_LISTED])
    if len(listed) > MOST_LISTED:
        players += f" and {len(listed) - MOST_LISTED} more"
    if matches:
        raise SettingError(f"{quoted(wanted)} could be any of {players}")
    known = f"the players are {players}" if players else "they name no players"
    raise SettingError(f"nobody in these games is called {quoted(wanted)}: {known}")


def _fit(wanted: str, name: str) -> int | None:
    """How well the name fits what was typed: 0 is best, and None is not at all."""
    typed, words = _words_of(wanted), _words_of(name)
    tests = [
        typed == words,
        is_same_player(wanted, name),
        set(typed) == set(words),
        set(typed) < set(words),
        _loosely(typed) <= _loosely(words),
    ]
    return tests.index(True) if any(tests) else None


def _words_of(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_PLAIN_LETTERS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[\w-]+", plain) or [plain.strip()]


def _given_name_first(name: str) -> list[str]:
    surname, _, given = name.partition(",")
    return _words_of(f"{given} {surname}")


def _loosely(words: list[str]) -> set[str]:
    return {_SPELT_ACCENT.sub("", part) for word in words for part in word.split("-")}
