"""A game in progress: its PGN and its board, kept in step."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from itertools import islice
from typing import Self

import chess
import chess.pgn

from coachwhip.pgn.games import Game, Ply, numbered
from coachwhip.pgn.layout import tag_line
from coachwhip.play.time_control import clock_comment
from coachwhip.review.judgements import LONGEST_THEORY_PLIES, positions_of
from coachwhip.review.opening_names import Opening, last_opening

_CLOCK = re.compile(r"\[%clk [^\]]*\]")


def without_accents(name: str) -> str:
    """Only those of Latin letters, so that Réti is Reti but Ёлка stays."""
    plain = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", name))
    return unicodedata.normalize("NFC", plain).replace("ø", "o")


class Record:
    def __init__(self, game: Game) -> None:
        """Whatever tags, comments and variations the game has are kept."""
        self.game = game
        self.board = game.start.copy()
        for ply in game.plies:
            self.board.push(ply.move)

    @classmethod
    def starting_from(cls, board: chess.Board) -> Self:
        record = cls(Game(start=board))
        record.set_tags(chess.pgn.Game.from_board(board).headers)
        today = f"{datetime.date.today():%Y.%m.%d}"
        record.set_tags({"Event": "Casual game", "Date": today, "Round": "-"})
        return record

    def set_tags(self, tags: Mapping[str, str | None]) -> None:
        """A tag keeps its place in the header. None removes it."""
        header = self.game.header
        for name, value in tags.items():
            places = (at for at, line in enumerate(header) if line.startswith(f'[{name} "'))
            at = max(places, default=len(header))
            if value is None:
                del header[at : at + 1]
                self.game.tags.pop(name, None)
            else:
                header[at : at + 1] = [tag_line(name, value)]
                self.game.tags[name] = value

    def push(self, move: chess.Move, clock: float | None) -> None:
        number, colour = self.board.fullmove_number, self.board.turn
        notes = [] if clock is None else [[clock_comment(clock)]]
        san = self.board.san_and_push(move)
        self.game.plies.append(Ply(move, number, colour, san, notes, clock))

    def pop(self) -> None:
        """Whatever somebody wrote about that move is kept, as a comment on the move before."""
        plies = self.game.plies
        ply = plies.pop()
        self.board.pop()
        written = " ".join(token for note in ply.notes for token in note)
        if words := re.sub("[{}]", " ", _CLOCK.sub("", written)).split():
            move = numbered(ply.number, ply.colour, ply.san)
            notes = plies[-1].notes if plies else self.game.preface
            notes.append([f"{{ Taken back: {move} {' '.join(words)} }}"])

    def last_reading(self, side: chess.Color) -> float | None:
        """Of that side's clock, after its last move."""
        readings = (ply.clock for ply in reversed(self.game.plies) if ply.colour == side)
        return next((reading for reading in readings if reading is not None), None)

    def opening(self) -> Opening | None:
        return last_opening(islice(positions_of(self.game), LONGEST_THEORY_PLIES + 1))
