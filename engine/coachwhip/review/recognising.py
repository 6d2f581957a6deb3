"""Tells what an earlier review wrote, and so may be replaced, from anybody else's files."""

import re
from collections.abc import Iterable
from pathlib import Path

from coachwhip.errors import PositionError
from coachwhip.files import head_of
from coachwhip.pgn.games import read_game
from coachwhip.pgn.splitting import is_game, passages_in

# Games that may come before the first of ours, so that a large collection is refused quickly.
MOST_COPIED_FIRST = 100

_OUR_TAG = re.compile(r'^\[Annotator "Coachwhip [0-9]\S*"\]$', re.MULTILINE)
_OUR_TITLE = b"<title>Coachwhip's analysis</title>"


def is_our_page(path: Path) -> bool:
    return _OUR_TITLE in head_of(path)


def is_our_pgn(path: Path, inputs: Iterable[Path]) -> bool:
    """Every game is annotated by us, or was copied as it stood: broken, or still in an input."""
    has_ours, others = False, set[int]()
    for text in filter(is_game, passages_in(path)):
        try:
            if _is_annotated(text):
                has_ours = True
            elif not has_ours and len(others) == MOST_COPIED_FIRST:
                return False
            else:
                others.add(hash(text))
        except PositionError:
            continue
    if has_ours and others:
        for source in filter(Path.is_file, inputs):  # A pipe can be read only once.
            others.difference_update(map(hash, passages_in(source)))
    return has_ours and not others


def _is_annotated(text: str) -> bool:
    """A game that had an annotator keeps that name, and shows by its layout and its scores."""
    if _OUR_TAG.search(text):
        return True
    game = read_game(text)
    is_scored = all(
        ply.san.endswith("#") or any("[%eval " in note[0] for note in ply.notes)
        for ply in game.plies
    )
    return "Annotator" in game.tags and is_scored and game.text() == text
