"""Keeps a game that is being played at the end of a PGN file, after the games already there."""

from pathlib import Path

from coachwhip.errors import FileError
from coachwhip.files import check_output, replacing

MAX_FILE_BYTES = 16 << 20  # It is written again after every move.


class Scoresheet:
    def __init__(self, path: Path) -> None:
        """Raises FileError now, before the game, if it could not be saved."""
        self.path = path
        self._saved = b""
        self._read()
        check_output(path, is_ours=lambda _: True)  # Nothing in it is replaced.

    @property
    def is_saved(self) -> bool:
        return bool(self._saved)

    def save(self, pgn: str) -> None:
        """In place of what was last saved. Games that others have added meanwhile are kept."""
        others, game = self._read(), pgn.encode() + b"\n\n"
        if self._saved:
            before, _, after = others.rpartition(self._saved)
            others = before + after
        if others and not others.endswith((b"\n\n", b"\n\r\n")):
            others += b"\n" if others.endswith(b"\n") else b"\n\n"
        with replacing(self.path) as stream:
            stream.write(others + game)
        self._saved = game

    def _read(self) -> bytes:
        if not self.path.exists():
            return b""
        if not self.path.is_file() or self.path.stat().st_size > MAX_FILE_BYTES:
            raise FileError(f"cannot add to {self.path}: it is not a file of under 16 MB")
        content = self.path.read_bytes()
        if b"\0" in content or (content.strip() and b"[" not in content and b"1." not in content):
            raise FileError(f"cannot add to {self.path}: it is not PGN, uncompressed and in UTF-8")
        return content
