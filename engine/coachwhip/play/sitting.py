"""A game between a person and the engine."""

import secrets
from dataclasses import replace
from time import monotonic

import chess

from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.play import game_endings, manners
from coachwhip.play.adviser import Adviser
from coachwhip.play.game_endings import Ending
from coachwhip.play.record import Record, without_accents
from coachwhip.play.terms import SIDE_TAGS, Terms
from coachwhip.review.findings import Finding

SITTING_TAG = "CoachwhipSitting"
"""Random, so that the scoresheet can tell this game from any other that has the same moves."""
DEFAULT_SECONDS = 1.0
# With less than this on the person's clock, even a lost game is worth playing on.
SCRAMBLE_SECONDS = 30


class Sitting:
    """A clock stands at its reading after its side's last move, less the time of this turn. So
    taking a move back, or resuming the game, restores both clocks."""

    def __init__(self, engine: Engine, record: Record, terms: Terms, may_resign: bool) -> None:
        record.set_tags(terms.tags(engine.settings) | {SITTING_TAG: secrets.token_hex(8)})
        self.record, self.board = record, record.board
        self.colour = terms.colour
        """The person's."""
        self.names = {side: record.game.tags[tag] for side, tag in SIDE_TAGS.items()}
        self.is_draw_offered = False
        """By the engine, until the person moves."""
        self.adviser = Adviser(engine)
        self._engine, self._terms, self._may_resign = engine, terms, may_resign
        self._declared: Ending | None = None
        """An ending that the board does not show."""
        self._turn_began: float | None = None
        self._authors_tags = {
            name
            for name, ours in self._derived_tags().items()
            if without_accents(record.game.tags.get(name, "?"))
            not in ("?", without_accents(ours or "?"))
        }
        """Those that somebody has put right by hand, which are then left alone."""

    @property
    def has_tutor(self) -> bool:
        return self._terms.has_tutor

    def switch_tutor(self) -> None:
        self._terms = replace(self._terms, has_tutor=not self.has_tutor)
        self.record.set_tags(self._terms.tags(self._engine.settings))

    def ending(self) -> Ending | None:
        return self._declared or game_endings.on_the_board(self.board)

    @property
    def result(self) -> str:
        return ending.result if (ending := self.ending()) else "*"

    def start_clock(self) -> None:
        """That of the side to move, unless it is running."""
        if self._turn_began is None and not self.ending():
            self._turn_began = monotonic()

    @property
    def is_clock_running(self) -> bool:
        return self._turn_began is not None

    def seconds_left(self, side: chess.Color) -> float | None:
        """None in a game without clocks."""
        if not (clock := self._terms.clock):
            return None
        if self._declared and self._declared.termination != "normal" and side == self.board.turn:
            return 0
        reading = self.record.last_reading(side)
        seconds = clock.start if reading is None else reading
        if side == self.board.turn and self._turn_began is not None:
            seconds -= monotonic() - self._turn_began
        return max(seconds, 0)

    def call_flag(self) -> bool:
        """Ends the game if the side to move has just run out of time."""
        has_fallen = not self.ending() and self.seconds_left(self.board.turn) == 0
        if has_fallen:
            self._declare(game_endings.flag_fall(self.board))
        return has_fallen

    def play(self, move: chess.Move) -> None:
        """Both clocks are then stopped, so that nobody pays for the tutor or for the disk."""
        clock, left = self._terms.clock, self.seconds_left(self.board.turn)
        self.record.push(move, left + clock.increment if clock and left is not None else None)
        self._turn_began, self.is_draw_offered = None, False

    def take_engines_turn(self) -> chess.Move | None:
        """The move that it has played. None if it has resigned or run out of time."""
        theirs = self.seconds_left(self.colour)
        is_scramble = theirs is not None and theirs < SCRAMBLE_SECONDS
        if self._may_resign and not is_scramble and manners.should_resign(self.adviser, self.board):
            self._declare(game_endings.resignation(not self.colour))
            self._may_resign = False  # Whoever takes this back wants to play it out.
            return None
        self.start_clock()
        move = self._engine.search(self.board, self._engines_limits()).lines[0].moves[0]
        if self.call_flag():
            return None
        self.play(move)
        if not self.ending():
            self.is_draw_offered = manners.should_offer_draw(self.adviser, self.board)
        return move

    def hint(self) -> Finding:
        return self.adviser.finding(self.board, self._limits_without_clock())

    def offer_draw(self) -> str | None:
        """Or accept the engine's offer. Gives the engine's reason if it declines."""
        if not self.is_draw_offered and (
            reason := manners.reason_to_play_on(self.adviser, self.board, not self.colour)
        ):
            return reason
        self._declare(game_endings.AGREEMENT)
        return None

    def resign(self) -> None:
        self._declare(game_endings.resignation(self.colour))

    def undo(self) -> bool:
        """Take back a declared ending, or else the person's last move and any reply to it."""
        plies = 0 if self._declared else 2 if self.board.turn == self.colour else 1
        if len(self.board.move_stack) < plies:
            return False
        for _ in range(plies):
            self.record.pop()
        self._declare(None)
        return True

    def pgn(self) -> str:
        self.record.game.result = self.result
        derived = self._derived_tags()
        ours = {name: derived[name] for name in derived if name not in self._authors_tags}
        self.record.set_tags({"Result": self.result, **ours})
        return self.record.game.text()

    def _derived_tags(self) -> dict[str, str | None]:
        ending, opening = self.ending(), self.record.opening()
        return {
            "ECO": opening.eco if opening else None,
            "Opening": opening.name if opening else None,
            "Termination": ending.termination if ending else None,
        }

    def _declare(self, ending: Ending | None) -> None:
        self._declared, self._turn_began, self.is_draw_offered = ending, None, False

    def _limits_without_clock(self) -> Limits:
        limits = self._terms.limits
        return Limits(movetime=DEFAULT_SECONDS) if limits.is_unbounded else limits

    def _engines_limits(self) -> Limits:
        if not (clock := self._terms.clock):
            return self._limits_without_clock()
        return replace(
            self._terms.limits,
            white_clock=self.seconds_left(chess.WHITE),
            black_clock=self.seconds_left(chess.BLACK),
            white_increment=clock.increment,
            black_increment=clock.increment,
        )
