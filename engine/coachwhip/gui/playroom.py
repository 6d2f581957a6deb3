"""The one game that is being played, which every tab shares, and the file that it is saved in."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock, RLock
from typing import Any

import chess

from coachwhip.board.continuation import board_reached
from coachwhip.engine import Engine
from coachwhip.errors import FileError, PositionError
from coachwhip.gui.live_game import LiveGame
from coachwhip.gui.store import Store
from coachwhip.pgn.games import Game, read_game
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.play.record import Record as GameRecord
from coachwhip.play.scoresheet import Scoresheet
from coachwhip.play.sitting import SITTING_TAG
from coachwhip.play.terms import DEFAULT_NAME, MAX_NAME_LENGTH, Terms, engine_side
from coachwhip.play.time_control import TimeControl
from coachwhip.review.page_records import Record, game_heading

LISTED_GAMES = 12


def start_for(form: Mapping[str, Any]) -> chess.Board:
    """From the page's form for a new game."""
    fen = form["fen"].strip()
    board = board_reached(fen or "startpos", form["chess960"] or None)
    if form["chess960"] and not fen:
        board.set_chess960_pos(random.randrange(960))
    return board.copy(stack=False)


def terms_for(form: Mapping[str, Any]) -> Terms:
    colours = {"white": chess.WHITE, "black": chess.BLACK, "random": random.choice(chess.COLORS)}
    name = "".join(filter(str.isprintable, form["name"])).strip()[:MAX_NAME_LENGTH] or DEFAULT_NAME
    clock = TimeControl.typed(form["clock"]) if form["clock"] else None
    return Terms(colours[form["colour"]], name, form["elo"], clock=clock, has_tutor=form["tutor"])


class Playroom:
    """With no tab to show it, a game is put down, so that `coachwhip play` can resume it."""

    def __init__(
        self,
        path: Path,
        store: Store,
        options: Mapping[str, Any],
        announce: Callable[[str, Record], None],
    ) -> None:
        """`options` are for the engine."""
        self._path, self._store, self._options = path.absolute(), store, options
        self._announce = announce
        self._lock, self._held = RLock(), ExitStack()
        self._telling = Lock()
        """So that an older view never follows a newer one."""
        self._watchers: set[object] = set()
        self._game: LiveGame | None = None

    def join(self, tab: object) -> None:
        with self._lock:
            self._watchers.add(tab)
            self._take_up_last_game()
            with self._telling:
                self._announce("game", self._game.view if self._game else {})

    def leave(self, tab: object) -> None:
        """One with no move yet, or that is over, stays unless its engine is at work. One that
        could not be saved stays even then, since it has no other copy."""
        with self._lock:
            self._watchers.discard(tab)
            game = self._game
            if not game or self._watchers or game.has_unsaved_moves:
                return
            if not game.is_idle or (game.is_saved and not game.view["ending"]):
                self.close()

    def close(self) -> None:
        with self._lock:
            self._game = None
            self._held.close()

    def start(self, form: Mapping[str, Any]) -> None:
        board, terms = start_for(form), terms_for(form)
        if board.is_game_over():
            raise PositionError("the game is already over in that position")
        self._sit_down(lambda _: (GameRecord.starting_from(board), terms))

    def resume(self, number: int) -> None:
        def take_up(scoresheet: Scoresheet) -> tuple[GameRecord, Terms]:
            adjourned = scoresheet.resume(number)
            return GameRecord(adjourned.game), adjourned.terms

        with self._lock:
            Scoresheet(self._path)  # If the file cannot be used, the game in play must stay.
            self.close()  # It may be the very game that is held.
            self._sit_down(take_up)

    @property
    def game(self) -> LiveGame:
        with self._lock:
            self._take_up_last_game()
            if not self._game:
                raise PositionError("no game is being played")
            return self._game

    def saved_game(self, number: int) -> Game:
        for text in (text for at, text in self._texts() if at == number):
            return read_game(text)
        raise FileError(f"there is no game {number} in {self._path}")

    def saved_games(self) -> list[Record]:
        """The file's last ones and its last unfinished ones, newest first."""
        games, texts = [], list(self._texts())
        unfinished = [(number, text) for number, text in texts if text.rstrip().endswith("*")]
        listed = {*texts[-LISTED_GAMES:], *unfinished[-LISTED_GAMES:]}
        for number, text in sorted(listed, reverse=True):
            with suppress(PositionError):
                game = read_game(text)
                may_resume = game.result == "*" and engine_side(game.tags) is not None
                facts = {"number": number, "plies": len(game.plies), "mayResume": may_resume}
                games.append(game_heading(game) | facts)
        return games

    def _take_up_last_game(self) -> None:
        """Unless it is over, or has been resumed elsewhere, which changes its sign."""
        if not self._game and (sign := self._store.setting("sitting")):
            with suppress(FileError):
                for number in [number for number, text in self._texts() if sign in text]:
                    self.resume(number)

    def _texts(self) -> Iterator[tuple[int, str]]:
        return enumerate(filter(is_game, passages_in(self._path) if self._path.exists() else ()), 1)

    def _sit_down(self, set_up: Callable[[Scoresheet], tuple[GameRecord, Terms]]) -> None:
        """The game in progress is put down only once nothing can go wrong with the new one."""
        with self._lock, ExitStack() as held:
            scoresheet = held.enter_context(Scoresheet(self._path))
            record, terms = set_up(scoresheet)
            engine = held.enter_context(Engine(**terms.engine_settings(self._options)))
            game = LiveGame(engine, record, terms, scoresheet, self._changed)
            held.callback(game.close)
            self.close()
            self._game, self._held = game, held.pop_all()
            self._announce("game", game.view)
            game.begin()

    def _changed(self, game: LiveGame) -> None:
        sign = None if game.view["ending"] else game.sitting.record.game.tags[SITTING_TAG]
        with suppress(FileError):  # The game is in its own file, and can be resumed from the list.
            self._store.remember("sitting", sign)
        with self._telling:
            self._announce("game", game.view)
