"""Keeps a game that is being played in a PGN file, among the games already there.

A save replaces exactly the bytes of the last one, while other runs wait. No other game has those
bytes, because each sitting signs its game with a tag of its own.
"""

import hashlib
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Self

from coachwhip.errors import FileError
from coachwhip.files.drafts import replacing
from coachwhip.files.locks import open_locked, remove_locked, sole_writer_of
from coachwhip.files.outputs import check_writable
from coachwhip.files.texts import encoding_of
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.play.record import without_accents
from coachwhip.play.unfinished_games import Adjourned, find_adjourned, games_in
from coachwhip.review.reviewer import read_passage

DEFAULT_FILE = Path("coachwhip-games.pgn")
MAX_FILE_BYTES = 16 << 20  # It is written again after every move.
MOST_TITLES = 20  # Passages that may come before the first game.

_OPENING_TAG = re.compile(r'^\[Opening ".*', re.MULTILINE)


class _OvertakenError(Exception):
    """Another program saved the file between our reading it and our rename."""


class Scoresheet:
    """Inside a `with` block it holds its game, so that no other run can resume it."""

    def __init__(self, path: Path) -> None:
        """Raises FileError now, before the game, if it could not be saved."""
        if path.exists() and (not path.is_file() or path.stat().st_size > MAX_FILE_BYTES):
            raise FileError(f"cannot add to {path}: it is not a file of under 16 MB")
        check_writable(path)
        self.path = path
        content = self._read()
        if b"\0" in content or (content.strip() and not _holds_games(path)):
            raise FileError(f"cannot add to {path}: it is not PGN, or is compressed or in UTF-16")
        self._encoding = _encoding_to_add_to(content)
        self._saved = b""
        self._resumed_number: int | None = None
        """Until the first save, as the game may not be signed yet."""
        self._holds_game = False
        self._hold: BinaryIO | None = None

    def __enter__(self) -> Self:
        self._holds_game = True
        return self

    def __exit__(self, *_exception: object) -> None:
        self._holds_game = False
        self._note_saved(self._saved)

    @property
    def is_saved(self) -> bool:
        return bool(self._saved)

    def resume(self, number: int | None = None) -> Adjourned:
        """The game of that number, from 1, or else the last unfinished. Saving will replace it."""
        with sole_writer_of(self.path):
            games = games_in(self._read(), self._encoding)
            adjourned = find_adjourned(games, number, self.path, self._is_held)
            self._note_saved(games[adjourned.number - 1].stored)
        self._resumed_number = adjourned.number
        return adjourned

    def check(self, pgn: str) -> None:
        """Raises FileError if the file's encoding has no letters for this game."""
        self._encoded(pgn)

    def save(self, pgn: str) -> bool:
        """In place of what was last saved. Games that others have added meanwhile are kept.

        False if that had been edited or removed, so that this was added at the end.
        """
        check_writable(self.path)
        with sole_writer_of(self.path):
            while True:
                with suppress(_OvertakenError):
                    return self._save(self._encoded(pgn))

    def _save(self, game: bytes) -> bool:
        content = self._read()
        line_end = b"\r\n" if b"\r\n" in content else b"\n"
        game = game.replace(b"\n", line_end)
        start = self._find_in(content)
        is_intact = start >= 0 or not self._saved
        if start >= 0:
            new = content[:start] + game + content[start + len(self._saved) :]
        else:
            ending = content[len(content.rstrip()) :].count(b"\n")
            gap = line_end * (2 - ending) if content.strip() else b""
            new = content + gap + game + 2 * line_end

        def rename(draft: Path, file: Path) -> None:
            if self._read() != content:  # An editor heeds no lock.
                raise _OvertakenError
            draft.replace(file)

        with replacing(self.path, rename) as stream:
            stream.write(new)
        self._resumed_number = None
        self._note_saved(game)
        return is_intact

    def _find_in(self, content: bytes) -> int:
        """Where the game starts, or -1."""
        if not self._resumed_number or content.count(self._saved) < 2:
            return content.find(self._saved) if self._saved else -1
        twins = {
            number: game.start
            for number, game in enumerate(games_in(content, self._encoding), 1)
            if game.stored == self._saved
        }
        return twins.get(self._resumed_number, max(twins.values(), default=-1))

    def _note_saved(self, game: bytes) -> None:
        if self._hold:
            remove_locked(self._hold)
        self._saved, self._hold = game, None
        if self._holds_game:
            self._hold = open_locked(self._hold_path(game))

    def _is_held(self, game: bytes) -> bool:
        try:
            remove_locked(open_locked(self._hold_path(game)))
        except BlockingIOError:
            return True
        return False

    def _hold_path(self, game: bytes) -> Path:
        real = self.path.resolve()
        return real.with_name(f".{real.name}.{hashlib.sha256(game).hexdigest()[:16]}.lock")

    def _encoded(self, pgn: str) -> bytes:
        """An opening's name does without its accents, if the encoding lacks them."""
        with suppress(UnicodeEncodeError):
            return pgn.encode(self._encoding, "surrogateescape")
        pgn = _OPENING_TAG.sub(lambda tag: without_accents(tag[0]), pgn)
        try:
            return pgn.encode(self._encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            lack = f"it is in {self._encoding}, which has no {pgn[error.start]!r}"
            raise FileError(f"cannot add to {self.path}: {lack}") from error

    def _read(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""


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
