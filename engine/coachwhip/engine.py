"""The Python API. `Engine` checks what it is given, and lets one caller at a time at its player."""

from __future__ import annotations

import inspect
import os
import sys
import threading
import weakref
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager
from dataclasses import asdict
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

import chess

from coachwhip.board.continuation import board_reached
from coachwhip.board.conversion import encode_move, position_from, tidied
from coachwhip.board.copy_make import copy_make
from coachwhip.board.perft import MAX_PERFT_DEPTH, StopSignal, count_leaves
from coachwhip.board.position import Position
from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits, limits_for
from coachwhip.driver.player import Player, ignore
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reporter import centipawns_of
from coachwhip.driver.reports import Progress, Result, Score
from coachwhip.driver.threads import Runner
from coachwhip.errors import CoachwhipError, SettingError
from coachwhip.settings import Changes, Settings, implied_by, listing_settings

# Playing needs none of these, and they would slow its start.
if TYPE_CHECKING:
    import numpy as np
    from chess.engine import Limit
    from numpy.typing import NDArray

    from coachwhip.driver.batches import Batch, OnError, Positions
    from coachwhip.driver.bulk_search import BulkSearch

NO_LIMITS = Limits()


class Engine:
    """A chess engine. It does one thing at a time; use a `Control` to stop it from another thread.

    The keyword arguments are those of `configure`. `on_notice` is told of a compile that will
    take some seconds, and of tablebase files that are found or left out.
    """

    _async_runner: Runner | None

    @listing_settings
    def __init__(
        self, *, on_notice: Callable[[str], None] | None = ignore, **settings: Unpack[Changes]
    ) -> None:
        _check_function("on_notice", on_notice)
        on_notice = on_notice or ignore
        self._last_settings = Settings().changed(implied_by(settings))
        self._player: Player | None = Player(self._last_settings, on_notice)
        self._settle_in_process()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[[], Engine], tuple[()]]:
        """Another process gets a new engine with the same settings."""
        return partial(type(self), **asdict(self.settings)), ()

    @property
    def settings(self) -> Settings:
        return player.settings if (player := self._player) else self._last_settings

    def close(self) -> None:
        """Stop any search, and give back the memory and the threads."""
        self._last_settings, self._player, self._async_runner = self.settings, None, None
        if self._process == os.getpid():
            if self._in_use.locked() and (control := self._control):
                control.stop()
            for search in list(self._bulk_searches):
                search.abandon()

    @listing_settings
    def configure(self, **settings: Unpack[Changes]) -> None:
        """Change the settings named. After an error, each has a value that works."""
        changes = implied_by(settings)
        wanted = self.settings.changed(changes)
        with self._turn():
            self._idle_player().configure(wanted, changes)

    def new_game(self) -> None:
        """Forget what earlier searches found. One thread then repeats a search exactly."""
        with self._turn():
            self._idle_player().pool.forget()

    def search(
        self,
        board: chess.Board | str,
        limits: Limits | Limit = NO_LIMITS,
        on_progress: Callable[[Progress], None] | None = None,
        control: Control | None = None,
    ) -> Result:
        """Find the best move. The board's moves count for repetition, and it is left unchanged.

        `on_progress` is called on this thread after each depth, and every few seconds.
        """
        _check_function("on_progress", on_progress)
        control = control or Control()
        board, limits = tidied(board_reached(board)), limits_for(limits)
        with self._turn(control):
            return self._idle_player().search(board, limits, on_progress or ignore, control)

    async def search_async(
        self,
        board: chess.Board | str,
        limits: Limits | Limit = NO_LIMITS,
        on_progress: Callable[[Progress], None] | None = None,
        control: Control | None = None,
    ) -> Result:
        """`search` for asyncio. Such searches take turns, and cancelling one stops it.

        `on_progress` is called on the event loop.
        """
        from coachwhip.driver.coroutines import search_in_turn

        _check_function("on_progress", on_progress)
        search = partial(self.search, tidied(board_reached(board)), limits_for(limits))
        self._open_player()
        runner = self._async_runner = self._async_runner or Runner()
        return await search_in_turn(runner, search, on_progress, control)

    @overload
    def search_many(
        self, positions: Positions, limits: Limits | Limit, *, control: Control | None = None
    ) -> Generator[Result, None, None]: ...

    @overload
    def search_many(
        self,
        positions: Positions,
        limits: Limits | Limit,
        *,
        on_error: OnError | None,
        control: Control | None = None,
    ) -> Generator[Result | None, None, None]: ...

    def search_many(
        self,
        positions: Positions,
        limits: Limits | Limit,
        *,
        on_error: OnError | None = None,
        control: Control | None = None,
    ) -> Generator[Result | None, None, None]:
        """Search each position as a new game, `threads` at a time, and yield the results in order.

        A bad position raises PositionError. With `on_error`, that is called, and None is yielded.
        """
        from coachwhip.driver.batches import iterator_of
        from coachwhip.driver.bulk_search import BulkSearch

        _check_function("on_error", on_error)
        remaining = iterator_of(positions)
        search = BulkSearch(self._open_player(), limits_for(limits))
        self._bulk_searches.add(search)
        return search.results(remaining, on_error, control or Control())

    def evaluate(self, board: chess.Board | str) -> Score:
        """The network's score, with no search."""
        board = board_reached(board)
        with self._turn():
            player = self._idle_player()
            value, even_chance = player.static_eval(board), player.pool.network.even_chance
            return Score(centipawns_of(value, even_chance), turn=board.turn)

    @overload
    def evaluate_many(
        self, positions: Positions, *, on_error: None = None
    ) -> NDArray[np.int32]: ...

    @overload
    def evaluate_many(self, positions: Positions, *, on_error: OnError) -> NDArray[np.float64]: ...

    def evaluate_many(
        self, positions: Positions, *, on_error: OnError | None = None
    ) -> NDArray[Any]:
        """The network's score of each position, in centipawns for the side to move.

        A bad position raises PositionError. With `on_error`, that is called, and the score is NaN.
        """
        _load_numpy()
        from coachwhip.driver.bulk_evaluation import evaluate_many, static_scores

        _check_function("on_error", on_error)

        def scores_of(batch: Batch) -> NDArray[np.int32]:
            with self._turn():
                return static_scores(self._idle_player().pool, batch)

        return evaluate_many(positions, self._open_player().settings.threads, scores_of, on_error)

    def perft(
        self, board: chess.Board | str, depth: int, control: Control | None = None
    ) -> dict[chess.Move, int]:
        """The number of lines of `depth` plies that start with each move. Short if stopped."""
        if not 1 <= depth <= MAX_PERFT_DEPTH:
            raise SettingError(f"perft's depth must be from 1 to {MAX_PERFT_DEPTH}, not {depth}")
        root, control, stop = tidied(board_reached(board)), control or Control(), StopSignal()
        position, child = position_from(root, ENGINE), Position()
        counts = {}

        def count() -> None:
            for move in root.legal_moves:
                ENGINE[copy_make](position, encode_move(root, move), child)
                counts[move] = ENGINE[count_leaves](child, depth - 1, stop)

        with (
            self._turn(control),
            control._telling(lambda: setattr(stop, "is_set", control.is_stopped)),
        ):
            pool = self._idle_player().pool
            try:  # On another thread, so that this one can still take Ctrl-C.
                pool.threads[0].start(count)
                pool.finish()
            finally:
                stop.is_set = True
        return counts

    def _settle_in_process(self) -> None:
        self._in_use = threading.Lock()
        # Of the call that has the turn, or had it last.
        self._control: Control | None = None
        self._thread = threading.get_ident()
        self._async_runner = None
        self._bulk_searches: weakref.WeakSet[BulkSearch] = weakref.WeakSet()
        self._process = os.getpid()

    def _open_player(self) -> Player:
        if (player := self._player) is None:
            raise CoachwhipError("this engine has been closed")
        if self._process != os.getpid():  # A fork copies memory and locks, but no threads.
            player = self._player = player.twin(player.settings.threads)
            self._settle_in_process()
        return player

    def _turn(self, control: Control | None = None) -> AbstractContextManager[bool]:
        """The bare lock, because Ctrl-C could strike inside a context manager written in Python."""
        self._open_player()
        thread, last = threading.get_ident(), self._control
        is_worth_waiting = last and last.is_stopped and thread != self._thread
        if self._in_use.locked() and not is_worth_waiting:
            raise CoachwhipError("this engine is busy: stop its search first, or make another")
        self._control, self._thread = control, thread
        return self._in_use

    def _idle_player(self) -> Player:
        """An interrupted call may have left a thread at work."""
        player = self._open_player()
        player.pool.halt()
        return player


def _check_function(name: str, value: object) -> None:
    """Otherwise a slip would show only at the first call, which may be hours away."""
    if value is not None and not callable(value):
        raise SettingError(f"{name} must be a function, such as print, not {value!r}")
    if inspect.iscoroutinefunction(value):
        raise SettingError(f"{name} is called and not awaited, so it cannot be an `async def`")


def _load_numpy() -> None:
    """On another thread, because Ctrl-C during its import leaves numpy broken for good."""
    if "numpy" not in sys.modules:
        runner = Runner()
        runner.start(partial(import_module, "numpy"))
        runner.finish()
