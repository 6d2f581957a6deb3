"""Feeds PGN files to the kernels, and settles what they leave to python-chess."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import chess

from coachwhip.board.bitboards import NO_SQUARE
from coachwhip.board.conversion import passed_square, position_from
from coachwhip.board.notation import read_position
from coachwhip.board.pieces import BLACK, WHITE
from coachwhip.board.position import Position
from coachwhip.book import games, movetext
from coachwhip.book.games import Play, Reader, read_games
from coachwhip.book.program import BOOKS
from coachwhip.book.scanner import Excerpt
from coachwhip.errors import FileError, PositionError
from coachwhip.native.layout import size_of
from coachwhip.native.memory import span_of
from coachwhip.quoting import quoted
from coachwhip.texts import Advance, open_chunks

MAX_GAME_BYTES = 8 << 20
BATCH_PLAYS = 1 << 15

COLOUR_BITS = {"white": 1 << WHITE, "black": 1 << BLACK, "both": 1 << WHITE | 1 << BLACK}
STANDARD_VARIANT = re.compile(r"|\?|-|standard|chess|normal|classical|from ?position", re.I)
CHESS960_VARIANT = re.compile(r"(chess ?)?960|fisc?her ?r?andom|frc|freestyle|wild/fr", re.I)

# What word processors and figurine notation put in place of ASCII.
PLAIN_FORMS = {
    fancy.encode(): plain.encode()
    for letters, plain in [
        ("\u00bd", "1/2"),
        ("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
        ("\u00a0\u2009\u200b\u202f", " "),
        ("\u2026", "..."),
        ("\u00d7", "x"),
        ("\u201c\u201d", '"'),
        *zip(("♔♚", "♕♛", "♖♜", "♗♝", "♘♞", "♙♟"), "KQRBNP", strict=True),
    ]
    for fancy in letters
}
FANCY_LETTER = re.compile(b"|".join(PLAIN_FORMS))


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which games, and which of their moves, are wanted."""

    depth: int = movetext.MAX_DEPTH
    least_rating: int = 0
    colour: str = "both"


@dataclass
class GameCounts:
    read: int = 0
    used: int = 0
    broken: int = 0
    other_variants: int = 0

    @property
    def below_rating(self) -> int:
        return self.read - self.used - self.broken - self.other_variants


class PgnFiles:
    """Broken games and files with no games go to `warn`. Unreadable files raise FileError."""

    def __init__(
        self,
        paths: Sequence[Path],
        selection: Selection,
        warn: Callable[[str], None],
        advance: Advance | None = None,
    ) -> None:
        self.paths = paths
        self.counts = GameCounts()
        self._warn, self._advance = warn, advance
        self._batch = memoryview(bytearray(BATCH_PLAYS * size_of(Play)))
        self._text = b""
        for path in paths:  # Better to learn of a bad one now than after hours.
            if not path.is_fifo():
                with open_chunks(path):
                    pass
        self._reader = Reader(
            least_rating=selection.least_rating,
            colours=COLOUR_BITS[selection.colour],
            usual_start=position_from(chess.Board(), BOOKS),
            plays=span_of(self._batch),
        )
        self._reader.game.depth = min(selection.depth, movetext.MAX_DEPTH)

    def batches(self) -> Iterator[memoryview]:
        """Of `Play` records. Each is good until the next is asked for."""
        reader = self._reader
        for path in self.paths:
            reader.games_met = reader.games_used = 0
            for _ in self._pieces(path):
                yield from self._read_piece(path)
            self.counts.read += reader.games_met
            self.counts.used += reader.games_used
            if not reader.games_met and len(self.paths) > 1:
                self._warn(f"{path} has no games")
        if not self.counts.read:
            raise FileError(f"there are no PGN games in {', '.join(map(str, self.paths))}")
        yield self._take_batch()

    def _take_batch(self) -> memoryview:
        size, self._reader.play_count = self._reader.play_count * size_of(Play), 0
        return self._batch[:size]

    def _pieces(self, path: Path) -> Iterator[None]:
        """Gives the reader each piece of the file in turn, after what it left of the last."""
        unread = b""
        with open_chunks(path, self._advance) as chunks:
            for chunk in chunks:
                self._offer(unread + _in_plain_letters(chunk), is_last=False)
                yield
                unread = self._text[self._reader.scanner.cursor :]
                if len(unread) > MAX_GAME_BYTES:
                    raise FileError(
                        f"{path}: game {self._reader.games_met + 1} is over "
                        f"{MAX_GAME_BYTES >> 20} MB long, or this is not PGN"
                    )
        self._offer(unread, is_last=True)
        yield

    def _offer(self, text: bytes, is_last: bool) -> None:
        self._text = text
        self._reader.scanner.text, self._reader.scanner.cursor = span_of(text), 0
        self._reader.has_all_text = is_last

    def _read_piece(self, path: Path) -> Iterator[memoryview]:
        reader = self._reader
        while (need := BOOKS[read_games](reader)) != games.NEEDS_TEXT:
            if need == games.NEEDS_ROOM:
                yield self._take_batch()
            elif need == games.NEEDS_SETUP:
                self._set_up(path)
            else:
                self._report(path, reader.games_met, self._fault())

    def _set_up(self, path: Path) -> None:
        reader = self._reader
        reader.setup = games.UNPLAYABLE
        try:
            start = _start_of(self._excerpt(reader.tags.fen), self._excerpt(reader.tags.variant))
        except PositionError as error:
            self._report(path, reader.games_met + 1, str(error))
            return
        if start is None:
            self.counts.other_variants += 1
        else:
            reader.setup = games.PLAYABLE
            reader.setup_start, reader.setup_passed = start

    def _excerpt(self, excerpt: Excerpt) -> str:
        return self._text[excerpt.start : excerpt.end].decode(errors="replace").strip()

    def _fault(self) -> str:
        game = self._reader.game
        if game.fault == movetext.BAD_MOVE:
            move = quoted(self._excerpt(game.bad_move))
            return f"{move}, at ply {game.plies + 1}, is illegal, ambiguous or not a move"
        part = "comment" if game.fault == movetext.OPEN_COMMENT else "variation"
        return f"a {part} is never closed"

    def _report(self, path: Path, number: int, cause: str) -> None:
        self.counts.broken += 1
        self._warn(f"{path}: game {number} is skipped: {cause}")


def _in_plain_letters(chunk: bytes) -> bytes:
    if chunk.isascii():
        return chunk
    return FANCY_LETTER.sub(lambda found: PLAIN_FORMS[found[0]], chunk)


@lru_cache(maxsize=2048)  # Room for all of Chess960.
def _start_of(fen: str, variant: str) -> tuple[Position, int] | None:
    """The position and the square just passed, or None in a game that is not chess."""
    is_chess960 = bool(CHESS960_VARIANT.fullmatch(variant))
    if not is_chess960 and not STANDARD_VARIANT.fullmatch(variant):
        return None
    board = read_position(fen if fen.strip("?") else "startpos", is_chess960 or None)
    return position_from(board, BOOKS), passed_square(board) or NO_SQUARE
