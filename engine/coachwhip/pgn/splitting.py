"""Cuts PGN into the text of each game, without reading the moves and without dropping a word."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from coachwhip.errors import FileError
from coachwhip.pgn.games import RESULT_PATTERN
from coachwhip.texts import open_text

MAX_GAME_LENGTH = 4_000_000

_TAG_START = re.compile(r'\s*\[\s*(\w+)\s*"')
_COMMENT = re.compile(r"\{[^}]*\}?|;.*")
_RESULT_AT_END = re.compile(rf"({RESULT_PATTERN})\s*$")
_FIRST_MOVE = re.compile(r"\s*1\s*\.?\s*[a-hN][a-h]?[34]")


@dataclass
class _Passage:
    """A game so far, or some loose text between games."""

    lines: list[str] = field(default_factory=list)
    length: int = 0
    tag_names: set[str] = field(default_factory=set)
    has_movetext: bool = False
    has_result: bool = False
    is_in_comment: bool = False

    def ends_before(self, line: str) -> bool:
        follows_gap = bool(self.lines) and not self.lines[-1].strip()
        tag = _TAG_START.match(line)
        if self.is_in_comment:  # One that was never closed must not swallow the games after it.
            return bool(tag) and follows_gap
        if tag:
            return self.has_movetext or (follows_gap and tag[1] in self.tag_names)
        if _FIRST_MOVE.match(line):
            return self.has_result
        return self.has_result and follows_gap and bool(line.strip())

    def add(self, line: str) -> None:
        self.lines.append(line)
        self.length += len(line)
        if self.is_in_comment:
            line = "{" + line
        elif tag := _TAG_START.match(line):
            self.tag_names.add(tag[1])
            line = line.rpartition('"]')[2] if '"]' in line else ""
        elif line.startswith(("%", ";")):
            return
        comments = _COMMENT.findall(line)
        self.is_in_comment = any(text[0] == "{" and text[-1] != "}" for text in comments[-1:])
        moves = _COMMENT.sub(" ", line)
        self.has_movetext |= bool(line.strip())
        if moves.strip():
            self.has_result = bool(_RESULT_AT_END.search(moves))

    @property
    def text(self) -> str:
        return "".join(self.lines).strip("\n")


def split_games(lines: Iterable[str], source: object = "the PGN") -> Iterator[str]:
    passage = _Passage()
    for line in lines:
        if passage.ends_before(line):
            yield passage.text
            passage = _Passage()
        if passage.lines or line.strip():
            passage.add(line)
        if passage.length > MAX_GAME_LENGTH:
            raise FileError(f"{source} has a game of over {MAX_GAME_LENGTH:,} characters")
    if passage.lines:
        yield passage.text


def passages_in(path: Path) -> Iterator[str]:
    with open_text(path) as stream:
        yield from split_games(stream, path)


def is_game(passage: str) -> bool:
    """As against a title, a row of dashes or a remark between games."""
    if any(map(_TAG_START.match, passage.split("\n"))):
        return True
    return any(map(_FIRST_MOVE.match, _COMMENT.sub(" ", passage).split("\n")))
