"""Finds the player that somebody means among the names in a file of games."""

import re
import unicodedata
from collections import Counter

from coachwhip.errors import SettingError
from coachwhip.files.quotations import quoted

MOST_LISTED = 20


def words_of(name: str) -> frozenset[str]:
    """So that "Réti, Richard" and "richard reti" are one player."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return frozenset(re.findall(r"[\w-]+", plain) or [plain.strip()])


def find_player(wanted: str, counts: Counter[str]) -> str:
    """The whole name, or some of its words if they fit only one player."""
    words = words_of(wanted)
    ranked = [name for name, _ in counts.most_common()]
    matches = [name for name in ranked if words == words_of(name)]
    matches = matches or [name for name in ranked if words < words_of(name)]
    if len({words_of(name) for name in matches}) == 1:
        return matches[0]
    listed = matches or ranked
    players = ", ".join(f"{quoted(name)} ({counts[name]})" for name in listed[:MOST_LISTED])
    if len(listed) > MOST_LISTED:
        players += f" and {len(listed) - MOST_LISTED} more"
    if matches:
        raise SettingError(f"{quoted(wanted)} could be any of {players}")
    known = f"the players are {players}" if players else "they name no players"
    raise SettingError(f"nobody in these games is called {quoted(wanted)}: {known}")
