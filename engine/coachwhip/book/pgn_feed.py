"""Feeds PGN files to the kernels, and hands to `pgn` the games that they leave."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

import chess

from coachwhip.board.bitboards import NO_SQUARE
from coachwhip.board.conversion import passed_square, position_from
from coachwhip.board.pieces import BLACK, WHITE
from coachwhip.board.position import Position
from coachwhip.book import movetext, plays
from coachwhip.book.plays import Play, Reader, read_games
from coachwhip.book.program import BOOKS
from coachwhip.errors import FileError, PositionError
from coachwhip.files.texts import Advance, open_chunks
from coachwhip.native.layout import size_of
from coachwhip.native.memory import span_of
from coachwhip.pgn.games import Game, read_game
from coachwhip.pgn.passages import Unread, is_game
from coachwhip.pgn.starts import VariantError, start_of

BATCH_PLAYS = 1 << 15
COLOUR_BITS = {"white": 1 << WHITE, "black": 1 << BLACK, "both": 1 << WHITE | 1 << BLACK}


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
    with_variations: int = 0
    """Of those used. Only their main lines are."""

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
        encoding: str | None = None,
    ) -> None:
        self.paths = paths
        self.counts = GameCounts()
        self._warn, self._advance, self._encoding = warn, advance, encoding
        self._batch = memoryview(bytearray(BATCH_PLAYS * size_of(Play)))
        for path in paths:  # Better to learn of a bad one now than after hours.
            if not path.is_fifo():
                with open_chunks(path, encoding=encoding):
                    pass
        self._reader = Reader(
            least_rating=selection.least_rating,
            colours=COLOUR_BITS[selection.colour],
            usual_start=position_from(chess.Board(), BOOKS),
            plays=span_of(self._batch),
        )
        self._reader.main_line.depth = min(selection.depth, movetext.MAX_DEPTH)

    def batches(self) -> Iterator[memoryview]:
        """Of `Play` records. Each is good until the next is asked for."""
        reader = self._reader
        for path in self.paths:
            reader.games_met = reader.games_used = reader.games_with_variations = 0
            with open_chunks(path, self._advance, self._encoding, self._warn) as chunks:
                yield from self._read(path, Unread(chunks, path))
            self.counts.read += reader.games_met
            self.counts.used += reader.games_used
            self.counts.with_variations += reader.games_with_variations
            if not reader.games_met and len(self.paths) > 1:
                self._warn(f"{path} has no games")
        if not self.counts.read:
            raise FileError(f"there are no PGN games in {', '.join(map(str, self.paths))}")
        yield self._take_batch()

    def _take_batch(self) -> memoryview:
        size, self._reader.play_count = self._reader.play_count * size_of(Play), 0
        return self._batch[:size]

    def _read(self, path: Path, unread: Unread) -> Iterator[memoryview]:
        while True:
            need, unread.cursor = self._scan(unread.text, unread.cursor, unread.is_all)
            if need == plays.NEEDS_ROOM:
                yield self._take_batch()
            elif need == plays.NEEDS_HELP:
                self._read_slowly(path, unread.take_passage() or "")
            elif unread.is_all:
                return
            else:
                unread.read_more()

    def _scan(self, text: bytes, cursor: int, is_all: bool) -> tuple[int, int]:
        """Runs the kernels from the cursor on. Returns what they need next, and where."""
        reader = self._reader
        reader.scanner.text, reader.scanner.cursor = span_of(text), cursor
        reader.has_all_text, reader.is_set_up = is_all, False
        while (need := BOOKS[read_games](reader)) == plays.NEEDS_SETUP:
            fen, variant = (
                text[tag.start : tag.end] for tag in (reader.tags.fen, reader.tags.variant)
            )
            if not (start := _start_of(fen.decode(), variant.decode())):
                return plays.NEEDS_HELP, reader.scanner.cursor
            reader.setup_start, reader.setup_passed = start
            reader.is_set_up = True
        return need, reader.scanner.cursor

    def _read_slowly(self, path: Path, passage: str) -> None:
        if not is_game(passage):
            return
        place = f"{path}: game {self._reader.games_met + 1}"
        try:
            game = read_game(passage)
        except PositionError as error:
            self._reader.games_met += 1
            if isinstance(error, VariantError):
                self.counts.other_variants += 1
            else:
                self.counts.broken += 1
                self._warn(f"{place} is skipped: {error}")
            return
        for remark in game.remarks:
            self._warn(f"{place}: {remark}")
        need, _ = self._scan(_written_plainly(game).encode(), 0, is_all=True)
        assert need != plays.NEEDS_HELP, f"{place} was not written plainly"


def _written_plainly(game: Game) -> str:
    """For the kernels. A null move ends it, as no real game goes on from there."""
    tags = {
        name: re.split("[^0-9]", game.tags.get(name, ""))[0] for name in ("WhiteElo", "BlackElo")
    }
    tags["FEN"] = game.start.fen(shredder=game.start.chess960, en_passant="fen")
    tags["Variant"] = "Chess960" if game.start.chess960 else "Standard"
    moves = [ply.san for ply in takewhile(lambda ply: ply.move, game.plies)]
    if any(note[0] == "(" for ply in game.plies for note in ply.notes):
        moves.append("()")  # So that it is counted as a game with variations.
    return "\n".join(
        [*(f'[{name} "{value}"]' for name, value in tags.items()), *moves, game.result]
    )


@lru_cache(maxsize=2048)  # Room for all of Chess960.
def _start_of(fen: str, variant: str) -> tuple[Position, int] | None:
    """The position and the square just passed, or None if there is something to be said."""
    remarks: list[str] = []
    try:
        board = start_of(fen, variant, remarks.append)
    except PositionError:
        return None
    return None if remarks else (position_from(board, BOOKS), passed_square(board) or NO_SQUARE)
