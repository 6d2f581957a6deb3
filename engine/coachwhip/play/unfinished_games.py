"""Finds an unfinished game against the engine among those of a file, and its exact bytes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from coachwhip.errors import CoachwhipError, FileError
from coachwhip.pgn.games import Game, read_game
from coachwhip.pgn.passages import is_game, split_games
from coachwhip.pgn.tokens import tokens_of
from coachwhip.play.terms import Terms, engine_side

_BLANK = "[\\s\x1a\ufeff]"
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class StoredGame(NamedTuple):
    start: int
    stored: bytes
    text: str
    """A byte that the encoding has no letter for is a surrogate, so it is saved back as it was."""


@dataclass(frozen=True)
class Adjourned:
    number: int
    game: Game
    terms: Terms
    others: list[int]
    """The numbers of the file's other unfinished games."""


def games_in(content: bytes, encoding: str) -> list[StoredGame]:
    """The PGN reader changes only what is blank, so the other letters give each game's place."""
    text = content.decode(encoding, "surrogateescape")
    plain = _STRAY_BYTE.sub("?", _regular(text)).encode()
    games, at, bytes_before = [], 0, 0
    for passage in split_games(iter([plain])):
        letters = len(re.sub(_BLANK, "", passage))
        found = re.compile(f"({_BLANK}*+)((?:{_BLANK}*+.){{{letters}}}+)").match(text, at)
        assert found
        gap, stored = (part.encode(encoding, "surrogateescape") for part in found.groups())
        if is_game(passage):
            games.append(StoredGame(bytes_before + len(gap), stored, _regular(found[2])))
        at, bytes_before = found.end(), bytes_before + len(gap) + len(stored)
    return games


def _regular(text: str) -> str:
    return re.sub("\r\n?", "\n", re.sub("[\x1a\ufeff]", "", text))


def find_adjourned(
    games: Sequence[StoredGame], number: int | None, path: Path, is_held: Callable[[bytes], bool]
) -> Adjourned:
    """The game of that number, counting from 1, or else the last that nobody is playing."""
    unfinished = [at for at, game in enumerate(games, 1) if _can_be_resumed(game.text)]
    if not unfinished:
        raise FileError(f"there is no unfinished game against Coachwhip in {path}")
    free = [at for at in unfinished if not is_held(games[at - 1].stored)]
    number = number or max(free or unfinished)
    try:
        if number not in unfinished:
            raise FileError(f"the unfinished games are {', '.join(map(str, unfinished))}")
        if number not in free:
            raise FileError("it is being played in another window")
        game = read_game(games[number - 1].text)
        others = [at for at in free if at != number]
        return Adjourned(number, game, Terms.from_tags(game.tags), others)
    except CoachwhipError as error:
        raise FileError(f"cannot resume game {number} of {path}: {error}") from error


def _can_be_resumed(text: str) -> bool:
    """Its moves are not read, so that a broken game is reported and not passed over."""
    tags, result = {}, "*"
    for token in tokens_of(text):
        if token.kind == "tag":
            tags[token.name] = token.text
        elif tags.get("Result", "*") != "*":
            return False
        elif token.kind == "result":
            result = token.text
    return result == tags.get("Result", "*") == "*" and engine_side(tags) is not None
