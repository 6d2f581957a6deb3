"""Keeps a game that is being played in a PGN file, among the games already there."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from coachwhip.errors import FileError
from coachwhip.files.outputs import check_output, replacing
from coachwhip.files.texts import encoding_of
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.review.reviewer import read_passage

MAX_FILE_BYTES = 16 << 20  # It is written again after every move.
NOT_VISIBLE_ASCII = "[^!-~]+"
MOST_TITLES = 20  # Passages that may come before the first game.


class Scoresheet:
    def __init__(self, path: Path) -> None:
        """Raises FileError now, before the game, if it could not be saved."""
        self.path = path
        self._saved = b""
        content = self._read()
        if b"\0" in content or (content.strip() and not _holds_games(path)):
            raise FileError(f"cannot add to {path}: it is not PGN, or is compressed or in UTF-16")
        self.encoding = _encoding_to_add_to(content)
        check_output(path, is_ours=lambda _: True)  # Nothing in it is replaced.

    @property
    def is_saved(self) -> bool:
        return bool(self._saved)

    def take_over(self, passage: str) -> None:
        """Saving will replace this game of the file's, as the PGN reader gave it."""
        # The reader has made line ends and letters beyond ASCII regular; the file's may not be.
        pattern = NOT_VISIBLE_ASCII.join(
            map(re.escape, re.split(NOT_VISIBLE_ASCII, passage.strip()))
        )
        found = re.findall(pattern.encode() + rb"\s*", self._read())
        if not found:
            raise FileError(f"cannot resume from {self.path}: it is not plain PGN")
        self._saved = found[-1]

    def save(self, pgn: str) -> bool:
        """In place of what was last saved. Games that others have added meanwhile are kept.

        False if that had been edited or removed, so that this was added at the end.
        """
        content, game = self._read(), self._encoded(pgn) + b"\n\n"
        before, after, is_intact = content, b"", self._saved in content
        if self._saved and is_intact:
            before, _, after = content.rpartition(self._saved)
        elif before and not before.endswith((b"\n\n", b"\n\r\n")):
            before += b"\n" if before.endswith(b"\n") else b"\n\n"
        with replacing(self.path) as stream:
            stream.write(before + game + after)
        self._saved = game
        return is_intact

    def _encoded(self, pgn: str) -> bytes:
        try:
            return pgn.encode(self.encoding)
        except UnicodeEncodeError as error:
            lack = f"it is in {self.encoding}, which has no {pgn[error.start]!r}"
            raise FileError(f"cannot add to {self.path}: {lack}") from error

    def _read(self) -> bytes:
        if not self.path.exists():
            return b""
        if not self.path.is_file() or self.path.stat().st_size > MAX_FILE_BYTES:
            raise FileError(f"cannot add to {self.path}: it is not a file of under 16 MB")
        return self.path.read_bytes()


def _encoding_to_add_to(content: bytes) -> str:
    """A file in two encodings could be read in neither."""
    with suppress(ValueError):
        if not content.isascii():
            return encoding_of(content, lambda _: None).lower().removesuffix("-sig")
    return "utf-8"


def _holds_games(path: Path) -> bool:
    """The reader takes much for a game, so one must have a true tag or playable moves."""
    for text in filter(is_game, islice(passages_in(path, "utf-8"), MOST_TITLES)):
        game = read_passage(text, 1).game
        if re.search(r'(?m)^\[\w+ "', text) or (game and game.plies):
            return True
    return False
