"""The Python API. `Engine` owns the memory and the threads, and asks book, tables and search."""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Literal, Self

import chess

from coachwhip.board.conversion import decode_move, encode_move, position_from, tidied
from coachwhip.board.making import make_move
from coachwhip.board.perft import MAX_PERFT_DEPTH, StopSignal, count_leaves
from coachwhip.board.position import Position
from coachwhip.book.probing import Book
from coachwhip.driver.clock import Clock
from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.driver.problem import Problem
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reporting import (
    Reporter,
    centipawns_of,
    estimated_line,
    final_line,
    mating_line,
)
from coachwhip.driver.reports import Line, Progress, Result, Score
from coachwhip.driver.skill import Handicap, handicap_for
from coachwhip.driver.supervisor import Supervisor
from coachwhip.driver.team import Team
from coachwhip.errors import CoachwhipError, FileError, SettingError
from coachwhip.evaluation.network_file import BUILT_IN
from coachwhip.search.root import guess_move, static_evaluation
from coachwhip.settings import Settings
from coachwhip.tablebase.endgames import Endgames

Source = Literal["search", "book", "tablebase"]
NO_LIMITS = Limits()


def _ignore(_message: object) -> None:
    pass


class Engine:
    """A chess engine. It does one thing at a time; use a `Control` to stop it from another thread.

    The keyword arguments are those of `configure`. `on_notice` is told of a compile that will
    take some seconds, and of tablebase files that are found or left out.
    """

    def __init__(self, *, on_notice: Callable[[str], None] = _ignore, **settings: Any) -> None:
        self.settings = _changed(Settings(), settings)
        ENGINE.load(lambda: on_notice("compiling for this machine, which is needed only once"))
        self._on_notice = on_notice
        self._in_use = threading.Lock()
        self._chooser = random.Random()
        self._book: Book | None = None
        self._endgames = Endgames(ENGINE, on_notice)
        self._team: Team | None = Team()
        for name in ["eval_file", "threads", "hash_mb", "book_file"]:
            self._apply(self._team, name, self.settings)
        self._endgames.configure(self.settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Give back the memory and the threads."""
        self._team = self._book = None

    def configure(self, **settings: Any) -> None:
        """Change the settings named. After an error, each has a value that works."""
        wanted = _changed(self.settings, settings)
        with self._using() as team:
            for name in settings:
                try:
                    # A file is read again even under the same name: it may have been rewritten.
                    if name.endswith("_file") or getattr(wanted, name) != getattr(
                        self.settings, name
                    ):
                        self._apply(team, name, wanted)
                except FileError as error:
                    self.settings = replace(self.settings, **{name: ""})  # type: ignore[arg-type]
                    self._apply(team, name, self.settings)
                    raise FileError(f"{error}; using the built-in one") from error
                self.settings = replace(self.settings, **{name: getattr(wanted, name)})
                self._endgames.configure(self.settings, rereads_syzygy=name == "syzygy_path")

    def new_game(self) -> None:
        """Forget what earlier searches found. One thread then repeats a search exactly."""
        with self._using() as team:
            team.forget()

    def search(
        self,
        board: chess.Board,
        limits: Limits = NO_LIMITS,
        on_progress: Callable[[Progress], None] | None = None,
        control: Control | None = None,
    ) -> Result:
        """Find the best move. The board's moves count for repetition, and it is left unchanged.

        `on_progress` is called on this thread after each depth, and every few seconds.
        """
        control = control or Control()
        board = tidied(board)
        overhead = self.settings.move_overhead_ms / 1000
        clock = Clock(limits, board.turn, control, overhead, self.settings.ponder)
        if limits.is_unbounded and not limits.ponder:
            limits = replace(limits, infinite=True)
        if handicap := handicap_for(self.settings):
            nodes = handicap.nodes if limits.nodes is None else min(limits.nodes, handicap.nodes)
            limits = replace(limits, nodes=nodes)

        with self._using() as team:
            supervisor = Supervisor(team, limits, control, clock, on_progress or _ignore)
            legal = list(board.legal_moves)
            wanted = {
                encode_move(board, move) for move in limits.root_moves if board.is_legal(move)
            }
            moves = [move for move in legal if not wanted or encode_move(board, move) in wanted]
            source: Source = "search"
            if not moves:
                lines: tuple[Line, ...] = (final_line(board),)
            elif move := self._book_move(board, moves, limits):
                value = _static_value(team, board)
                lines, source = (estimated_line(board, (move,), value, 1),), "book"
            else:
                lines, source = self._think(team, supervisor, board, moves, handicap)
            supervisor.report(lines)
            supervisor.await_release()
            best = lines[0].moves
            return Result(
                move=best[0] if best else None,
                ponder_move=best[1] if len(best) > 1 else self._likely_reply(team, board, best),
                lines=lines,
                nodes=supervisor.nodes,
                seconds=clock.elapsed(),
                source=source,
            )

    def evaluate(self, board: chess.Board) -> Score:
        """The network's score, with no search."""
        with self._using() as team:
            return Score(centipawns_of(_static_value(team, board)))

    def perft(
        self, board: chess.Board, depth: int, control: Control | None = None
    ) -> dict[chess.Move, int]:
        """The number of lines of `depth` plies that start with each move. Short if stopped."""
        if not 1 <= depth <= MAX_PERFT_DEPTH:
            raise SettingError(f"perft's depth must be from 1 to {MAX_PERFT_DEPTH}, not {depth}")
        board, control, stop = tidied(board), control or Control(), StopSignal()
        position, child = position_from(board, ENGINE), Position()
        counts = {}

        def count() -> None:
            for move in board.legal_moves:
                ENGINE[make_move](position, encode_move(board, move), child)
                counts[move] = ENGINE[count_leaves](child, depth - 1, stop)

        with (
            self._using() as team,
            control._telling(lambda: setattr(stop, "is_set", control.is_stopped)),
        ):
            try:  # On another thread, so that this one can still take Ctrl-C.
                team.members[0].start(count)
                team.finish()
            finally:
                stop.is_set = True
        return counts

    @contextmanager
    def _using(self) -> Iterator[Team]:
        if self._team is None:
            raise CoachwhipError("this engine has been closed")
        if not self._in_use.acquire(blocking=False):
            raise CoachwhipError("this engine is busy: stop its search first, or make another")
        try:
            self._team.finish()  # An interrupted call may have left a thread winding down.
            yield self._team
        finally:
            self._in_use.release()

    def _apply(self, team: Team, name: str, settings: Settings) -> None:
        match name:
            case "eval_file":
                team.use_network(Path(settings.eval_file) if settings.eval_file else BUILT_IN)
            case "threads":
                team.resize(settings.threads)
            case "hash_mb":
                team.resize_table(settings.hash_mb)
            case "book_file":
                self._book = Book(Path(settings.book_file), ENGINE) if settings.book_file else None

    def _book_move(
        self, board: chess.Board, moves: list[chess.Move], limits: Limits
    ) -> chess.Move | None:
        is_analysis = limits.infinite or limits.mate is not None
        if not self.settings.own_book or is_analysis or board.ply() >= self.settings.book_depth:
            return None
        try:
            self._book = self._book or Book(None, ENGINE)
        except FileError as error:
            self._on_notice(f"{error}; playing without a book")
            self.settings = replace(self.settings, own_book=False)
            return None
        return self._book.choose(board, moves, self.settings.book_selection, self._chooser)

    def _think(
        self,
        team: Team,
        supervisor: Supervisor,
        board: chess.Board,
        moves: list[chess.Move],
        handicap: Handicap | None,
    ) -> tuple[tuple[Line, ...], Source]:
        count = min(self.settings.multipv, len(moves))
        if handicap:  # Perfect endings would be out of character.
            team.shared.tablebases = self._endgames.tables.changed(most_men=0)
            problem = Problem(board, moves, None, max(count, handicap.candidates))
            lines = supervisor.search(problem, Reporter(board, None, self._endgames), 1, count)
            chosen = handicap.choose(lines, self._chooser)
            return (chosen, *(line for line in lines if line is not chosen))[:count], "search"

        verdict = self._endgames.judge_root(board, moves, count, supervisor.is_impatient)
        team.shared.tablebases = verdict.tables if verdict else self._endgames.tables
        supervisor.root_hits = verdict.hits if verdict else 0
        if verdict and len(verdict.mates) >= count:
            return tuple(mating_line(mate, 1, 1) for mate in verdict.mates[:count]), "tablebase"
        problem, reporter = (
            Problem(board, moves, verdict, count),
            Reporter(board, verdict, self._endgames),
        )
        return supervisor.search(problem, reporter, len(team.members), count), "search"

    def _likely_reply(
        self, team: Team, board: chess.Board, line: tuple[chess.Move, ...]
    ) -> chess.Move | None:
        """For a line of one move, so that there is something to ponder on if the game goes on."""
        if not line:
            return None
        board.push(line[0])
        if board.is_game_over() or board.is_fifty_moves() or board.is_repetition():
            return None
        reply = ENGINE[guess_move](team.shared, position_from(board, ENGINE))
        return decode_move(reply, board.chess960)


def _static_value(team: Team, board: chess.Board) -> int:
    position = position_from(board, ENGINE)
    return ENGINE[static_evaluation](team.members[0].worker, team.shared, position)


def _changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    if unknown := changes.keys() - {field.name for field in fields(Settings)}:
        raise SettingError(f"there is no setting called {min(unknown)}")
    return replace(settings, **changes)
