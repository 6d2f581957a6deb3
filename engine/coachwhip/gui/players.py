"""The people in the stored games, and which of their names are the user's."""

from collections import Counter
from collections.abc import Sequence

import chess

from coachwhip.errors import SettingError
from coachwhip.gui.store import Store
from coachwhip.pgn.games import Game
from coachwhip.play.terms import DEFAULT_NAME, SIDE_TAGS, engine_side
from coachwhip.review.player_names import is_same_player

ENGINE_NAME, UNKNOWN_OPPONENT = "Coachwhip", "?"
"""Neither is ever the user. The first stands for the engine at every strength."""


def name_of(game: Game, side: chess.Color) -> str:
    """Empty for a side that has none and may be the user's, since no other person is named."""
    names = {each: game.tags.get(tag, "") for each, tag in SIDE_TAGS.items()}
    if (engine := engine_side(game.tags)) == side:
        return ENGINE_NAME
    if names[side].strip("?.- "):
        return names[side]
    return UNKNOWN_OPPONENT if engine is None and names[not side].strip("?.- ") else ""


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    def names(self) -> Counter[str]:
        """Of the people in the games, with how many each has played."""
        rows = self._store.run("SELECT white, black FROM games WHERE identity IS NOT NULL")
        nobody = ("", ENGINE_NAME, UNKNOWN_OPPONENT)
        return Counter(name for row in rows for name in row if name not in nobody)

    def user(self) -> str | None:
        """Whoever the user has said that they are, or else the one with the most games."""
        names = self.names()
        for chosen in (self._store.setting("player"), *self.aliases()):
            if chosen in names:
                return str(chosen)
        if len(names) > 1:  # The name that a game against the engine gave them is the last resort.
            names[DEFAULT_NAME] -= self._store.value(
                """SELECT count(identity) FROM games
                WHERE ? IN (white, black) AND ? IN (white, black)""",
                *(DEFAULT_NAME, ENGINE_NAME),
            )
        leaders = names.most_common(2)
        is_clear = len(leaders) == 1 or (len(leaders) == 2 and leaders[0][1] > leaders[1][1])
        return leaders[0][0] if is_clear else None

    def aliases(self) -> list[str]:
        """The other names that the user has said are theirs, such as one for each site."""
        return list(self._store.setting("aliases") or [])

    def choose(self, name: str, aliases: Sequence[str]) -> None:
        if not self.names().keys() >= {name, *aliases} - set(self.aliases()):
            raise SettingError("nobody in your games has that name")
        with self._store.transaction():
            self._store.remember("player", name)
            self._store.remember("aliases", [each for each in aliases if each != name])

    def own_names(self) -> list[str]:
        """Every spelling in the games of the player's name and aliases."""
        own = [player, *self.aliases()] if (player := self.user()) else []
        return [name for name in self.names() if any(is_same_player(name, each) for each in own)]
