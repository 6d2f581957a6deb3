"""The conversation of `coachwhip play`: shows the game, and takes moves and commands."""

import io
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

import chess
from rich.console import Console
from rich.text import Text

from coachwhip.cli.boards import draw_board
from coachwhip.errors import PositionError
from coachwhip.pgn.games import numbered
from coachwhip.play.playing import Sitting
from coachwhip.play.scoresheet import Scoresheet
from coachwhip.review.findings import finding_from

RECENT_MOVES = 6
MOVE_WIDTH = 8
MAX_INPUT_LENGTH = 1000
LEAVING_WORDS = ("quit", "exit", "q")
MOVE_NUMBER = re.compile(r"^[0-9]+\.+\s*")


class Dialogue:
    def __init__(self, sitting: Sitting, scoresheet: Scoresheet, console: Console) -> None:
        self._sitting, self._board = sitting, sitting.board
        self._scoresheet = scoresheet
        self._console = console
        self._bottom = sitting.colour
        self._is_typed = sys.stdin.isatty()
        self._commands: dict[str, tuple[Callable[[], None], str]] = {
            "hint": (self._hint, "suggest a move"),
            "undo": (self._undo, "take back your last move"),
            "moves": (self._list_moves, "list the legal moves"),
            "board": (self._show, "draw the board again"),
            "flip": (self._flip, "turn the board round"),
            "fen": (lambda: self._say(self._board.fen()), "print the position"),
            "pgn": (lambda: self._say(sitting.pgn()), "print the game so far"),
            "resign": (self._resign, "give up"),
            "help": (self._help, "show this list"),
        }

    def run(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper) and not self._is_typed:
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        if self._is_typed:
            with suppress(ImportError):
                import readline  # noqa: F401 - With it, `input` has history and line editing.
        side = chess.COLOR_NAMES[self._sitting.colour].capitalize()
        self._say(f"You are {side}. Type a move (Nf3 or g1f3), hint, undo, help or quit.")
        try:
            self._go_on()
            while (text := self._ask()) is not None and text.lower() not in LEAVING_WORDS:
                self._obey(text)
        finally:
            if self._scoresheet.is_saved:
                self._say(f"The game is saved in {self._scoresheet.path}")

    def _ask(self) -> str | None:
        """None when there is no more to ask."""
        if self._sitting.ending():
            return (
                self._read("Type undo, or press Enter to leave: ") or None
                if self._is_typed
                else None
            )
        return self._read(numbered(self._board.fullmove_number, self._board.turn, ""))

    def _read(self, prompt: str) -> str | None:
        if not self._is_typed:
            return line.strip() if (line := sys.stdin.readline(MAX_INPUT_LENGTH)) else None
        try:
            return (self._console.input if self._console.stderr else input)(prompt).strip()
        except (EOFError, KeyboardInterrupt) as cause:
            self._say("")
            if isinstance(cause, EOFError):
                return None
            raise

    def _obey(self, text: str) -> None:
        if command := self._commands.get("help" if text == "?" else text.lower()):
            command[0]()
        elif self._sitting.ending():
            self._say("The game is over.", "yellow")
        elif text:
            try:
                self._play(self._sitting.understand(MOVE_NUMBER.sub("", text)))
            except PositionError as error:
                self._say(f"{error}. Type moves for a list, or help.", "yellow")
            else:
                self._go_on()

    def _play(self, move: chess.Move) -> None:
        name, said = self._sitting.names[self._board.turn], self._board.variation_san([move])
        is_echo = self._is_typed and self._board.turn == self._sitting.colour
        self._board.push(move)
        self._save()
        if not is_echo:
            self._say(f"{name} plays {said}", "bold")

    def _go_on(self) -> None:
        if self._board.turn != self._sitting.colour and not self._sitting.ending():
            with self._console.status("Thinking", spinner="line"):
                move = self._sitting.engine_move()
            self._play(move)
        self._show()

    def _save(self) -> None:
        self._scoresheet.save(self._sitting.pgn())

    def _show(self, marked: Iterable[chess.Square] = ()) -> None:
        names, top = self._sitting.names, not self._bottom
        margin = [
            Text(names[top], "bold"),
            *map(Text, self._recent_moves()),
            Text(names[self._bottom], "bold"),
        ]
        *ranks, files = draw_board(self._console, self._board, self._bottom, marked).split()
        rows = [rank + Text("   ") + words for rank, words in zip(ranks, margin, strict=True)]
        for row in [Text(), *rows, files, Text()]:
            if self._console.color_system is None:
                row.rstrip()
            self._console.print(row, no_wrap=True, overflow="ellipsis")
        if ending := self._sitting.ending():
            self._say(f"{ending[1]}: {ending[0]}", "bold green")
        elif self._board.is_check():
            self._say("Check.", "bold red")

    def _recent_moves(self) -> list[str]:
        """As many rows as fit between the names."""
        board, rows = self._board.root(), list[str]()
        for move in self._board.move_stack:
            if board.turn == chess.WHITE or not rows:
                skipped = "" if board.turn == chess.WHITE else "...".ljust(MOVE_WIDTH)
                rows.append(f"{board.fullmove_number:>3}. {skipped}")
            rows[-1] += board.san_and_push(move).ljust(MOVE_WIDTH)
        return (rows[-RECENT_MOVES:] + [""] * RECENT_MOVES)[:RECENT_MOVES]

    def _hint(self) -> None:
        if self._sitting.ending():
            self._say("The game is over.", "yellow")
            return
        with self._console.status("Thinking", spinner="line"):
            finding = finding_from(self._sitting.advice(), self._board.turn)
        move, line = finding.line[0], self._board.variation_san(finding.line)
        self._show([move.from_square, move.to_square])
        self._say(f"Hint: {self._board.san(move)} ({finding.score} for White after {line})", "cyan")

    def _undo(self) -> None:
        if self._sitting.undo():
            self._save()
            self._say("Taken back.")
            self._show()
        else:
            self._say("There is no move of yours to take back.", "yellow")

    def _resign(self) -> None:
        if not self._sitting.ending():
            self._sitting.has_resigned = True
            self._save()
        self._show()

    def _list_moves(self) -> None:
        self._console.print(" ".join(sorted(map(self._board.san, self._board.legal_moves))))

    def _flip(self) -> None:
        self._bottom = not self._bottom
        self._show()

    def _help(self) -> None:
        self._say("A move is SAN (e4, Nf3, O-O, e8=N) or UCI (g1f3). The commands are:")
        for word, (_, meaning) in self._commands.items():
            self._say(f"  {word:8}{meaning}")
        self._say(f"  {'quit':8}leave; the game is saved after every move")

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(text, style), soft_wrap=True)
