"""The conversation of `coachwhip play`: shows the game, and takes moves and commands."""

from collections.abc import Callable, Iterable

import chess
from rich.console import Console
from rich.status import Status
from rich.text import Text

from coachwhip.cli.play_prompt import Prompt
from coachwhip.cli.play_view import NAME_WIDTH, show_game
from coachwhip.cli.search_arguments import printable
from coachwhip.errors import PositionError
from coachwhip.pgn.games import numbered
from coachwhip.play.game_endings import side_name
from coachwhip.play.scoresheet import Scoresheet
from coachwhip.play.sitting import Sitting
from coachwhip.play.typed_moves import understand
from coachwhip.review.opening_names import Opening

LEAVING_WORDS = ("quit", "exit", "q")
OTHER_WORDS = {"?": "help", "accept": "draw", "takeback": "undo"}
ONLY_DURING_PLAY = ("hint", "draw")
YES, NO = ("y", "yes"), ("n", "no")


class Dialogue:
    def __init__(
        self, sitting: Sitting, scoresheet: Scoresheet, console: Console, wants_review: bool
    ) -> None:
        self.wants_review = wants_review
        self._sitting, self._board = sitting, sitting.board
        self._scoresheet = scoresheet
        self._console, self._prompt = console, Prompt(console)
        self._bottom = sitting.colour
        self._opening_said: Opening | None = None
        self._is_leaving = False
        self._commands: dict[str, tuple[Callable[[], None], str]] = {
            "hint": (self._hint, "suggest a move"),
            "undo": (self._undo, "take back your last move"),
            "draw": (self._draw, "offer a draw, or accept one"),
            "resign": (self._resign, "give up"),
            "tutor": (self._switch_tutor, "turn the warnings of blunders on or off"),
            "opening": (self._name_opening, "name the opening"),
            "moves": (self._list_moves, "list the legal moves"),
            "board": (self._show, "draw the board again"),
            "flip": (self._flip, "turn the board round"),
            "fen": (lambda: self._say(self._board.fen()), "print the position"),
            "pgn": (lambda: self._say(sitting.pgn()), "print the game so far"),
            "review": (self._review, "after the game, go over its mistakes"),
            "help": (self._help, "show this list"),
        }

    def run(self) -> None:
        side = side_name(self._sitting.colour)
        self._say(f"You are {side}. Type a move (Nf3 or g1f3), hint, undo, help or quit.")
        try:
            self._go_on()
            while not self._is_leaving:
                text = self._ask()
                if self._sitting.call_flag():
                    self._save()
                    self._show()
                elif text is None or text.lower() in LEAVING_WORDS:
                    break
                else:
                    self._obey(text)
        finally:
            if self._scoresheet.is_saved:
                self._say(f"The game is saved in {self._scoresheet.path}")

    def _ask(self) -> str | None:
        """None when there is no more to ask."""
        sitting, prompt = self._sitting, self._prompt
        if sitting.ending():
            question = "Review the game? Type yes, undo, or press Enter to leave: "
            is_asked = prompt.is_typed and not self.wants_review
            return prompt.read(question) or None if is_asked else None
        number = numbered(self._board.fullmove_number, self._board.turn, "")
        if sitting.seconds_left(sitting.colour) is None:
            return prompt.read(number)
        sitting.start_clock()
        return prompt.read_in_time(number, lambda: sitting.seconds_left(sitting.colour) or 0)

    def _obey(self, text: str) -> None:
        word = OTHER_WORDS.get(text.lower(), text.lower())
        is_over, is_draw_offered = bool(self._sitting.ending()), self._sitting.is_draw_offered
        if word in YES and (is_over or is_draw_offered):
            word = "review" if is_over else "draw"
        if word in NO and is_over:
            self._is_leaving = True
        elif word in NO and is_draw_offered:
            self._say("Play a move to decline the draw.")
        elif is_over and (word in ONLY_DURING_PLAY or word not in self._commands):
            self._say("The game is over.", "yellow")
        elif word in self._commands:
            self._commands[word][0]()
        elif text:
            try:
                move = understand(self._board, text)
            except PositionError as error:
                self._say(f"{error}. Type moves for a list, or help.", "yellow")
            else:
                self._play(move)

    def _play(self, move: chess.Move) -> None:
        self._sitting.play(move)
        self._save()
        if not self._prompt.is_typed:
            self._announce_move()
        if self._sitting.has_tutor and self._is_regretted():
            self._undo()
        elif not self._is_leaving:
            self._go_on()

    def _is_regretted(self) -> bool:
        """Whether the tutor warns of the last move, and the person wants it back."""
        with self._thinking():
            reason = self._sitting.adviser.blunder_reason(self._board)
        if not reason:
            return False
        self._say(f"Tutor: that is a blunder. {reason}", "bold yellow")
        while (text := self._prompt.read("Take it back? [Y/n] ")) is not None:
            if text.lower() in ("", "undo", *YES, *NO):
                return text.lower() not in NO
            if text.lower() in LEAVING_WORDS:
                break
            self._say("Answer yes to take the move back, or no to play on.", "yellow")
        self._is_leaving = True
        return False

    def _go_on(self) -> None:
        sitting = self._sitting
        if self._board.turn != sitting.colour and not sitting.ending():
            with self._thinking():
                move = sitting.take_engines_turn()
            self._save()
            if move:
                self._announce_move()
        if sitting.record.opening() not in (None, self._opening_said):
            self._name_opening()
        self._show()

    def _announce_move(self) -> None:
        ply = self._sitting.record.game.plies[-1]
        said = f"{ply.number}{'. ' if ply.colour == chess.WHITE else '...'}{ply.san}"
        self._say(f"{printable(self._sitting.names[ply.colour], NAME_WIDTH)} plays {said}", "bold")

    def _thinking(self) -> Status:
        return self._console.status("Thinking", spinner="line")

    def _save(self) -> None:
        if not self._scoresheet.save(self._sitting.pgn()):
            path = self._scoresheet.path
            self._say(f"This game was changed in {path}, so it is saved anew at the end.", "yellow")

    def _show(self, marked: Iterable[chess.Square] = ()) -> None:
        show_game(self._console, self._sitting, self._bottom, marked)
        if ending := self._sitting.ending():
            self._say(f"{ending.reason}: {ending.result}", "bold green")
        elif self._board.is_check():
            self._say("Check.", "bold red")
        if self._sitting.is_draw_offered:
            self._say("Coachwhip offers a draw. Type draw to accept, or move to decline.", "cyan")

    def _hint(self) -> None:
        with self._thinking():
            finding = self._sitting.hint()
        move, line = finding.line[0], self._board.variation_san(finding.line)
        self._show([move.from_square, move.to_square])
        self._say(f"Hint: {self._board.san(move)} ({finding.score} for White after {line})", "cyan")

    def _undo(self) -> None:
        if self._sitting.undo():
            self._save()
            self._say("Taken back.")
            self._go_on()
        else:
            self._say("There is no move of yours to take back.", "yellow")

    def _draw(self) -> None:
        with self._thinking():
            refusal = self._sitting.offer_draw()
        if refusal:
            self._say(f"Coachwhip declines the draw: {refusal}.", "yellow")
        else:
            self._save()
            self._show()

    def _resign(self) -> None:
        if not self._sitting.ending():
            self._sitting.resign()
            self._save()
        self._show()

    def _switch_tutor(self) -> None:
        self._sitting.switch_tutor()
        if self._scoresheet.is_saved:
            self._save()
        self._say(f"The tutor is {'on' if self._sitting.has_tutor else 'off'}.")

    def _name_opening(self) -> None:
        opening = self._opening_said = self._sitting.record.opening()
        name = f"{opening.name} ({opening.eco})" if opening else "none that has a name"
        self._say(f"Opening: {name}", "cyan")

    def _review(self) -> None:
        if not self._sitting.ending():
            self._say("The review is for a finished game.", "yellow")
        elif not self._board.move_stack:
            self._say("There are no moves to review.", "yellow")
        else:
            self.wants_review = self._is_leaving = True

    def _list_moves(self) -> None:
        self._console.print(" ".join(sorted(map(self._board.san, self._board.legal_moves))))

    def _flip(self) -> None:
        self._bottom = not self._bottom
        self._show()

    def _help(self) -> None:
        self._say("A move is SAN (e4, Nf3, O-O, e8=N) or UCI (g1f3). The commands are:")
        for word, (_, meaning) in self._commands.items():
            self._say(f"  {word:9}{meaning}")
        self._say(f"  {'quit':9}leave; the game is saved after every move, and --resume goes on")

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(text, style), soft_wrap=True)
