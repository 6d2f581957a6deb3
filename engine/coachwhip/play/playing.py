"""A game between a person and the engine."""

import datetime
import re
from contextlib import suppress

import chess
import chess.pgn

from coachwhip.board.notation import read_move
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Line
from coachwhip.engine import Engine
from coachwhip.errors import PositionError
from coachwhip.quoting import quoted
from coachwhip.settings import Settings

# In lower case these would be read as moves of the b-pawn.
BISHOP_MOVE = re.compile(r"Bx?[a-hA-H]|bx?b")


class Sitting:
    def __init__(
        self, engine: Engine, limits: Limits, board: chess.Board, colour: chess.Color, name: str
    ) -> None:
        self.board = board
        self.colour = colour
        """The person's."""
        self.names = {colour: name, not colour: _name_of(engine.settings)}
        self.has_resigned = False
        self._engine = engine
        self._limits = limits
        self._date = datetime.date.today()

    def ending(self) -> tuple[str, str] | None:
        """The result and its reason. A draw that could be claimed is taken as claimed."""
        board = self.board
        if self.has_resigned or board.is_checkmate():
            loser = self.colour if self.has_resigned else board.turn
            fate = "resigns" if self.has_resigned else "is checkmated"
            result = "0-1" if loser == chess.WHITE else "1-0"
            return result, f"{chess.COLOR_NAMES[loser].capitalize()} {fate}"
        draws = {
            "stalemate": board.is_stalemate,
            "insufficient material": board.is_insufficient_material,
            "the fifty-move rule": board.is_fifty_moves,
            "threefold repetition": board.is_repetition,
        }
        return next(
            (("1/2-1/2", f"Draw by {why}") for why, holds in draws.items() if holds()), None
        )

    @property
    def result(self) -> str:
        return (self.ending() or ("*",))[0]

    def understand(self, text: str) -> chess.Move:
        """Forgives a wrong case, and takes a promotion with no piece named as one to a queen."""
        spellings = [text, text.lower(), text.capitalize(), text.upper()]
        if BISHOP_MOVE.match(text):
            spellings = [text.capitalize()]
        for spelling in spellings:
            for promotion in ("", "=Q"):
                with suppress(PositionError):
                    return read_move(self.board, spelling + promotion)
        ending = text.rstrip("+#!?").lower()
        meant = [
            san
            for san in map(self.board.san, self.board.legal_moves)
            if san[0].lower() == ending[:1] and san.rstrip("+#")[-2:] == ending[-2:]
        ]
        if len(meant) > 1:
            raise PositionError(f"{quoted(text)} could be {' or '.join(sorted(meant))}")
        check = ": you are in check" if self.board.is_check() else ""
        raise PositionError(f"{quoted(text)} is not a legal move{check}")

    def engine_move(self) -> chess.Move:
        return self._engine.search(self.board, self._limits).lines[0].moves[0]

    def advice(self) -> Line:
        """At full strength, however weakly the engine is playing."""
        usual = self._engine.settings
        self._engine.configure(
            skill_level=Settings.skill_level, limit_strength=False, own_book=False
        )
        try:
            return self._engine.search(self.board, self._limits).lines[0]
        finally:
            self._engine.configure(
                skill_level=usual.skill_level,
                limit_strength=usual.limit_strength,
                own_book=usual.own_book,
            )
            if usual.limit_strength or usual.skill_level != Settings.skill_level:
                self._engine.new_game()  # Or the table would make the next moves too good.

    def undo(self) -> bool:
        """Take back a resignation, or else the person's last move and any reply to it."""
        if self.has_resigned:
            self.has_resigned = False
            return True
        plies = 2 if self.board.turn == self.colour else 1
        if len(self.board.move_stack) < plies:
            return False
        for _ in range(plies):
            self.board.pop()
        return True

    def pgn(self) -> str:
        game = chess.pgn.Game.from_board(self.board)
        game.headers.update(Event="Casual game", Date=f"{self._date:%Y.%m.%d}", Round="-")
        game.headers.update(White="", Black="", Result=self.result)
        text = game.accept(chess.pgn.StringExporter())
        # python-chess 1 writes a tag's value unescaped, so the names are put in here.
        for colour, tag in [(chess.WHITE, "White"), (chess.BLACK, "Black")]:
            name = self.names[colour].replace("\\", "\\\\").replace('"', '\\"')
            text = text.replace(f'\n[{tag} ""]', f'\n[{tag} "{name}"]', 1)
        return text


def _name_of(settings: Settings) -> str:
    if settings.limit_strength:
        return f"Coachwhip (Elo {settings.elo})"
    if settings.skill_level != Settings.skill_level:
        return f"Coachwhip (level {settings.skill_level})"
    return "Coachwhip"
