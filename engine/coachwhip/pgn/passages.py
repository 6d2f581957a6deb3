"""Cuts PGN into passages, each a game or some text between games, without dropping a word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path

from coachwhip.errors import FileError
from coachwhip.files.texts import Warn, open_chunks
from coachwhip.pgn.tokens import QUOTED_GAME_LENGTH, Token, tokens_of

MAX_GAME_BYTES = 8 << 20
FIRST_WINDOW_BYTES = 2048
# What must be seen after the end of a passage to be sure of it.
LOOKAHEAD = 200

_LIKE_A_MOVE = re.compile(
    r"(?:[KQRBNPSCkqrnp]?[a-h1-8xX:-]{0,3}[a-h][1-8]|[Oo0]-[Oo0]|[A-H][12]-?[A-H][34])(?![a-z]{3})"
)
_LIKE_A_FIRST_MOVE = re.compile(
    r"[npsc]?(?:[a-h][12]-?)?[a-h][34]", re.IGNORECASE
)  # In any language.
_NUMBER_ONE = re.compile(r"1 ?\.?")


@dataclass
class _Passage:
    """What has been seen of one so far."""

    tag_names: set[str] = field(default_factory=set)
    has_text: bool = False
    has_words: bool = False
    has_moves: bool = False
    has_numbers: bool = False
    has_result: bool = False
    paragraph_words: int = 0
    open_variations: int = 0
    last: Token | None = None

    @property
    def is_game(self) -> bool:
        return bool(self.tag_names) or self.has_moves

    def ends_before(self, token: Token, following: Token | None, line_breaks: int) -> bool:
        if token.kind == "tag":
            name = token.name.lower()
            is_repeated = name in self.tag_names and (name == "event" or line_breaks > 1)
            return is_repeated or self.has_words or (self.has_text and not self.tag_names)
        if self.has_result:
            is_afterword = token.kind not in ("word", "number", "result", "bracket")
            return line_breaks > 1 or not is_afterword
        if not line_breaks or self.open_variations:
            return False
        starts_game = following is not None and _is_move_one(token, following)
        if self.is_game:
            return self.has_moves and (starts_game or self._ends_bare_game(token, line_breaks))
        return self.has_words and (starts_game or bool(_LIKE_A_FIRST_MOVE.match(token.text)))

    def _ends_bare_game(self, token: Token, line_breaks: int) -> bool:
        """At a blank line, unless those may stand between the moves of one game."""
        is_bare = not (self.tag_names or self.has_numbers)
        is_long = self.paragraph_words > 2
        return (
            is_bare and is_long and line_breaks > 1 and bool(_LIKE_A_FIRST_MOVE.match(token.text))
        )

    def add(self, token: Token, line_breaks: int = 0) -> None:
        if line_breaks > 1:
            self.paragraph_words = 0
        self.paragraph_words += token.kind == "word"
        self.has_numbers |= token.kind == "number"
        if token.kind == "tag":
            self.tag_names.add(token.name.lower())
        elif token.kind == "bracket" and self.is_game:
            self.open_variations = max(0, self.open_variations + (1 if token.text == "(" else -1))
        elif token.kind == "result":
            self.has_result = not self.open_variations
        elif token.kind == "word" and not self.has_moves and not self.open_variations:
            follows_one = self.last is not None and _is_move_one(self.last, token)
            is_first = not self.has_words and bool(_LIKE_A_MOVE.match(token.text))
            self.has_moves = follows_one or is_first
        self.has_text |= token.kind not in ("tag", "line_comment")
        self.has_words |= token.kind in ("word", "result", "open_comment")
        self.last = token


def _is_move_one(number: Token, word: Token) -> bool:
    return bool(_NUMBER_ONE.fullmatch(number.text) and _LIKE_A_FIRST_MOVE.match(word.text))


def is_game(passage: str) -> bool:
    """As against a title, a row of dashes or a remark between games."""
    seen = _Passage()
    for token in tokens_of(passage):
        seen.add(token)
        if seen.is_game:
            return True
    return False


def _first_end(text: str) -> tuple[int, int]:
    """Where the first passage ends, and how much text it takes to be sure of that."""
    passage, lookahead = _Passage(), LOOKAHEAD
    for token, following in pairwise(chain(tokens_of(text), [None])):
        assert token
        gap_start = passage.last.end if passage.last else token.start
        line_breaks = text.count("\n", gap_start, token.start)
        if passage.ends_before(token, following, line_breaks):
            end = text.rfind("\n", gap_start, token.start) + 1 or token.start
            return end, token.start + lookahead
        if token.kind == "open_comment":
            lookahead = LOOKAHEAD + QUOTED_GAME_LENGTH
        passage.add(token, line_breaks)
    return len(text), len(text) + 1


class Unread:
    """The part of a file that is in memory, and a cursor that stands between two passages."""

    def __init__(self, chunks: Iterator[bytes], source: object) -> None:
        self.text, self.cursor = b"", 0
        self.is_all = False
        """Whether the file ends where `text` does."""
        self._chunks, self._source = chunks, source

    def read_more(self) -> None:
        """At least doubles what follows the cursor, so that a long game is not scanned often."""
        pieces = [self.text[self.cursor :]]
        if len(pieces[0]) > MAX_GAME_BYTES:
            raise FileError(
                f"{self._source} has a game of over {MAX_GAME_BYTES >> 20} MB, or is not PGN"
            )
        wanted = min(len(pieces[0]), MAX_GAME_BYTES - len(pieces[0]))
        while wanted >= 0 and not self.is_all:
            if (chunk := next(self._chunks, None)) is None:
                self.is_all = True
            else:
                pieces.append(chunk)
                wanted -= len(chunk)
        self.text, self.cursor = b"".join(pieces), 0

    def take_passage(self) -> str | None:
        """Moves the cursor past the next passage. None at the end of the file."""
        size = FIRST_WINDOW_BYTES
        while True:
            # The window may end inside a letter.
            window = self.text[self.cursor : self.cursor + size].decode(errors="ignore")
            has_rest = self.cursor + size >= len(self.text)
            end, needed = _first_end(window)
            if needed <= len(window) or (has_rest and self.is_all):
                self.cursor += len(window[:end].encode())
                return re.sub(r"\A\s*\n", "", window[:end]).rstrip("\n") if window.strip() else None
            if has_rest:
                self.read_more()
            else:
                size *= 4


def split_games(chunks: Iterator[bytes], source: object = "the PGN") -> Iterator[str]:
    """`chunks` are as `open_chunks` gives them."""
    return iter(Unread(chunks, source).take_passage, None)


def passages_in(path: Path, encoding: str | None = None, warn: Warn | None = None) -> Iterator[str]:
    with open_chunks(path, encoding=encoding, warn=warn) as chunks:
        yield from split_games(chunks, path)
