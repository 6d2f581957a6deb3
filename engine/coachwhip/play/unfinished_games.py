"""Finds an unfinished game against the engine among those of a file."""

from dataclasses import dataclass
from pathlib import Path

from coachwhip.errors import CoachwhipError, FileError
from coachwhip.pgn.games import Game, read_game
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.pgn.tokens import tokens_of
from coachwhip.play.terms import Terms, engine_side


@dataclass(frozen=True)
class Adjourned:
    number: int
    text: str
    game: Game
    terms: Terms
    others: list[int]
    """The numbers of the file's other unfinished games."""


def find_adjourned(path: Path, number: int | None, encoding: str | None = None) -> Adjourned:
    """The game of that number, counting from 1, or else the last that can be resumed."""
    games = enumerate(filter(is_game, passages_in(path, encoding)), 1)
    unfinished = {number: text for number, text in games if _can_be_resumed(text)}
    if not unfinished:
        raise FileError(f"there is no unfinished game against Coachwhip in {path}")
    number = number or max(unfinished)
    if number not in unfinished:
        listed = ", ".join(map(str, unfinished))
        raise FileError(f"cannot resume game {number} of {path}: the unfinished games are {listed}")
    text = unfinished.pop(number)
    try:
        game = read_game(text)
        return Adjourned(number, text, game, Terms.from_tags(game.tags), list(unfinished))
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
