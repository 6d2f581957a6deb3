"""Tells what an earlier review wrote, and so may be replaced, from anybody else's files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from pathlib import Path

from coachwhip.files.outputs import head_of
from coachwhip.pgn.games import Game
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.pgn.tokens import tokens_of
from coachwhip.review.annotations import authors_notes
from coachwhip.review.reviewer import Review, read_passage

# Passages that may come before the first of ours, so that a large collection is refused quickly.
MOST_COPIED_FIRST = 500

_OUR_TAG = re.compile(r'^\[Annotator "Coachwhip [0-9]\S*"\]$', re.MULTILINE)
_OUR_TITLE = b"<title>Coachwhip's analysis</title>"
_WORD = re.compile(r"\[%(?:clk|emt) [^\]]*\]|([^\s{}();]+)")  # Nobody adds a clock's time.


def is_our_page(path: Path) -> bool:
    return _OUR_TITLE in head_of(path)


def is_review(path: Path) -> bool:
    return any(map(_is_annotated, islice(_passages([path], "utf-8"), MOST_COPIED_FIRST)))


def adds_nothing_to(path: Path, inputs: Iterable[Path], encoding: str | None) -> bool:
    """Whether the inputs have all in this review that we did not write. Hashes save memory."""
    words, copied, tags = set[int](), set[str](), Counter[int]()
    for passage in _passages([path], "utf-8"):
        if passage.number and not _is_annotated(passage):
            copied.add(passage.text)
        else:
            words.update(_authors_words(passage))
            tags[_tags_of(passage)] += passage.number
    for passage in _passages(inputs, encoding):
        copied.discard(passage.text)
        words.difference_update(_authors_words(passage))
        tags[_tags_of(passage)] -= bool(passage.game)
    # A broken game may have been mended: the inputs then have one more game with its tags.
    for passage in (read_passage(text, 1) for text in copied):
        tags[_tags_of(passage)] += 1
        if passage.game or tags[_tags_of(passage)] > 0:
            return False
    return not words


def _passages(paths: Iterable[Path], encoding: str | None) -> Iterator[Review]:
    """Every game has the number 1."""
    for path in paths:
        yield from (read_passage(text, is_game(text)) for text in passages_in(path, encoding))


def _is_annotated(passage: Review) -> bool:
    """A game that had an annotator keeps that name, and shows by its layout and its scores."""
    if not (game := passage.game) or "Annotator" not in game.tags:
        return False
    is_scored = all(
        ply.san.endswith("#") or any("[%eval" in note[0] for note in ply.notes)
        for ply in game.plies
    )
    return is_scored and (bool(_OUR_TAG.search(passage.text)) or game.text() == passage.text)


def _places(game: Game) -> list[int]:
    """For each move, a hash of the game so far."""
    moves = [hash(ply.san) for ply in game.plies]
    return list(accumulate(moves, lambda before, move: hash((before, move))))


def _tags_of(passage: Review) -> int:
    tokens = tokens_of(_OUR_TAG.sub("", passage.text))
    return hash(tuple((token.name.lower(), token.text) for token in tokens if token.kind == "tag"))


def _authors_words(passage: Review) -> set[int]:
    """Each with its place. Of a tag only the name, as its value may be put right in the input."""
    texts = [(0, passage.text)]
    if game := passage.game:
        header = [line for line in game.header if not _OUR_TAG.match(line)]
        texts = [(0, line.split()[0] if line[0] == "[" else line) for line in header]
        notes = [game.preface, *(authors_notes(ply.notes) for ply in game.plies)]
        for place, each in zip([0, *_places(game)], notes, strict=True):
            texts += [(place, " ".join(note)) for note in each]
    return {hash((place, word)) for place, text in texts for word in _WORD.findall(text) if word}
