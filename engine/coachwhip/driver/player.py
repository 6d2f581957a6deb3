"""Chooses a move: from the book, from the tablebases or by search, as the settings say."""

import random
from array import array
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

import chess

from coachwhip.board.conversion import decode_move, encode_move, position_from
from coachwhip.board.situation import Situation
from coachwhip.book.book_moves import Book
from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.driver.mate_proof import MateProof
from coachwhip.driver.problem import Problem
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reporter import Reporter, estimated_line, final_line, mating_line
from coachwhip.driver.reports import Line, Progress, Result
from coachwhip.driver.skill import (
    DEEP_LINES,
    MOST_NODES,
    SHARE_BY_HEART,
    level_for,
    opinions_from,
    share_of_time,
)
from coachwhip.driver.supervisor import Supervisor, most_depth, most_mate_moves, most_nodes
from coachwhip.driver.thread_pool import ThreadPool
from coachwhip.driver.threads import Runner
from coachwhip.driver.time_manager import Clock
from coachwhip.errors import FileError
from coachwhip.evaluation.network import Network
from coachwhip.evaluation.network_file import BUILT_IN, read_weights
from coachwhip.evaluation.shape import Weights
from coachwhip.native.memory import span_of
from coachwhip.opponent.cues import DEPTHS
from coachwhip.opponent.levels import Level
from coachwhip.search.root import guess_reply, static_evaluation
from coachwhip.settings import Settings
from coachwhip.tablebase.endgames import Endgames

Source = Literal["search", "book", "tablebase"]
NO_MATE = "there is no mate in"


def ignore(_message: object) -> None:
    pass


class Player:
    """All that an engine owns. Its caller sees to it that it does one thing at a time."""

    def __init__(self, settings: Settings, on_notice: Callable[[str], None]) -> None:
        network = _load_code_and_network(settings, on_notice)
        self.settings = settings
        self.endgames = Endgames(ENGINE, on_notice)
        self.pool = ThreadPool(network, settings.threads, settings.hash_mb)
        self.pool.forget()
        self._on_notice = on_notice
        self._chooser = random.Random()
        self._book = _book_for(settings)
        self.endgames.configure(settings)

    def twin(self, threads: int) -> Self:
        """At a new game, with threads and a table of its own. The files are shared."""
        twin = copy(self)
        twin.settings = replace(self.settings, threads=threads)
        twin.endgames = copy(self.endgames)
        twin.pool = ThreadPool(self.pool.network, threads, self.settings.hash_mb)
        twin._chooser = random.Random()
        return twin

    def configure(self, wanted: Settings, names: Iterable[str]) -> None:
        """Take these settings from `wanted`. After an error, each has a value that works."""
        for name in names:
            try:
                # A file is read again even under the same name: it may have been rewritten.
                if name.endswith("_file") or getattr(wanted, name) != getattr(self.settings, name):
                    self._apply(name, wanted)
                self.settings = replace(self.settings, **{name: getattr(wanted, name)})
            except FileError as error:
                self.settings = replace(self.settings, **{name: ""})  # type: ignore[arg-type]
                self._apply(name, self.settings)
                raise FileError(f"{error}; using the built-in one") from error
            except KeyboardInterrupt:
                self._apply(name, self.settings)  # The change may be half made.
                raise
            self.endgames.configure(self.settings, rereads_syzygy=name == "syzygy_path")

    def static_eval(self, board: chess.Board) -> int:
        worker, position = self.pool.threads[0].worker, position_from(board, ENGINE)
        return ENGINE[static_evaluation](worker, self.pool.shared, position)

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        on_progress: Callable[[Progress], None],
        control: Control,
    ) -> Result:
        """The board must have been tidied."""
        overhead = self.settings.move_overhead_ms / 1000
        clock = Clock(limits, board.turn, control, overhead, self.settings.ponder)
        if limits.is_unbounded and not limits.ponder:
            limits = replace(limits, infinite=True)
        if level := level_for(self.settings):
            limits = replace(limits, nodes=min(most_nodes(limits), MOST_NODES))
            if not level.knows_the_mate(board):
                limits = replace(limits, depth=min(most_depth(limits), level.depth))

        supervisor = Supervisor(self.pool, limits, control, clock, on_progress)
        wanted = {encode_move(board, move) for move in limits.root_moves if board.is_legal(move)}
        moves = [
            move for move in board.legal_moves if not wanted or encode_move(board, move) in wanted
        ]
        situation = Situation(board, ENGINE)
        source: Source = "search"
        if not moves:
            lines: tuple[Line, ...] = (final_line(board.is_check(), board.turn),)
        elif move := self._book_move(board, moves, limits):
            value, pieces = self.static_eval(board), board.occupied.bit_count()
            even_chance, source = self.pool.network.even_chance, "book"
            lines = (estimated_line((move,), value, even_chance, pieces, board.turn, 1, 1),)
        elif level and not level.knows_the_mate(board):
            lines = self._think_as_a_person(supervisor, situation, moves, level)
        else:
            lines, source = self._think(supervisor, situation, moves, most_mate_moves(limits))
            if level and self.settings.human_timing:
                supervisor.linger(SHARE_BY_HEART)
        supervisor.report(lines)
        supervisor.await_release()
        best = lines[0].moves
        return Result(
            move=best[0] if best else None,
            ponder_move=best[1] if len(best) > 1 else self._likely_reply(situation, best),
            lines=lines,
            nodes=supervisor.nodes,
            seconds=clock.elapsed(),
            source=source,
        )

    def _apply(self, name: str, settings: Settings) -> None:
        match name:
            case "eval_file":
                self.pool.use_network(_weights_for(settings).for_kernels(ENGINE))
            case "threads":
                self.pool.resize(settings.threads)
            case "hash_mb":
                self.pool.resize_table(settings.hash_mb)
                self.pool.forget()
            case "book_file":
                self._book = _book_for(settings)

    def _book_move(
        self, board: chess.Board, moves: list[chess.Move], limits: Limits
    ) -> chess.Move | None:
        # Not every host says that it is analysing, but the book has only one line to give.
        is_analysis = self.settings.analyse_mode or self.settings.multipv > 1
        is_analysis |= limits.infinite or limits.mate is not None
        if not self.settings.own_book or is_analysis or board.ply() >= self.settings.book_depth:
            return None
        try:
            self._book = self._book or Book(None, ENGINE)
        except FileError as error:
            self._on_notice(f"{error}; playing without a book")
            self.settings = replace(self.settings, own_book=False)
            return None
        move = self._book.choose(board, moves, self.settings.book_selection, self._chooser)
        # A book knows nothing of the game, so whether to take a draw is for the search to say.
        return None if move and _repeats_a_third_time(board, move) else move

    def _think_as_a_person(
        self, supervisor: Supervisor, situation: Situation, moves: list[chess.Move], level: Level
    ) -> tuple[Line, ...]:
        """The move that it plays comes first, whatever its score."""
        # Perfect endings would be out of character.
        self.pool.shared.tablebases = self.endgames.tables.changed(most_pieces=0)
        count = self.settings.multipv
        reporter = Reporter(situation.board, None, self.endgames, self.pool.network.even_chance)
        problem = Problem(situation, moves, None, len(moves))
        problem.lines_after = {DEPTHS[-1]: min(max(count, DEEP_LINES), len(moves))}
        lines = supervisor.search(problem, reporter, 1, count)
        depths = [list(map(reporter.line_of, found)) for found in supervisor.depths]
        opinions = opinions_from(depths)
        weights = level.weights(situation.board, opinions)
        move = self._chooser.choices(opinions, weights)[0].move
        if self.settings.human_timing:
            supervisor.linger(share_of_time(situation.board, weights, self._chooser))
        chosen = next(line for each in depths[::-1] for line in each if line.moves[0] == move)
        return (chosen, *(line for line in lines if line.moves[0] != move))[:count]

    def _think(
        self,
        supervisor: Supervisor,
        situation: Situation,
        moves: list[chess.Move],
        mate_moves: int | None,
    ) -> tuple[tuple[Line, ...], Source]:
        board, pool, endgames = situation.board, self.pool, self.endgames
        count = min(self.settings.multipv, len(moves))
        verdict = endgames.judge_root(situation, moves, count, supervisor.is_impatient)
        pool.shared.tablebases = verdict.tables if verdict else endgames.tables
        supervisor.root_hits = verdict.hits if verdict else 0
        if verdict and len(verdict.mates) >= count:
            mates = verdict.mates[:count]
            if mate_moves and mates[0].plies > 2 * mate_moves:
                self._deny_mate(board, moves, mate_moves)
            return tuple(mating_line(mate, board.turn, 1, 1) for mate in mates), "tablebase"
        problem = Problem(situation, moves, verdict, count)
        reporter = Reporter(board, verdict, endgames, pool.network.even_chance)
        if mate_moves:
            supervisor.proof = MateProof(pool.shared, situation, moves, mate_moves, count)
        lines = supervisor.search(problem, reporter, len(pool.threads), count)
        if proof := supervisor.proof:
            lines = proof.merged_with(lines)
            if proof.is_refuted:
                self._deny_mate(board, moves, proof.most_moves)
        return lines, "search"

    def _deny_mate(self, board: chess.Board, moves: list[chess.Move], mate_moves: int) -> None:
        among = "" if len(moves) == board.legal_moves.count() else " after the moves given"
        self._on_notice(f"{NO_MATE} {mate_moves}{among}")

    def _likely_reply(
        self, situation: Situation, line: tuple[chess.Move, ...]
    ) -> chess.Move | None:
        """For a line of one move, so that there is something to ponder on if the game goes on."""
        if not line:
            return None
        move = encode_move(situation.board, line[0])
        with_room = span_of(array("Q", [*situation.earlier_keys, 0, 0]))
        reply = ENGINE[guess_reply](self.pool.shared, situation.position, move, with_room)
        return decode_move(reply, situation.board.chess960) if reply else None


def _load_code_and_network(settings: Settings, on_notice: Callable[[str], None]) -> Network:
    """Both at once, for a quicker start: reading and checking a file needs no GIL."""
    reader, weights = Runner(), []
    reader.start(lambda: weights.append(_weights_for(settings)))
    ENGINE.load(lambda: on_notice("compiling for this machine, which is needed only once"))
    if error := reader.finish():
        raise error
    return weights[0].for_kernels(ENGINE)


def _weights_for(settings: Settings) -> Weights:
    return read_weights(Path(settings.eval_file) if settings.eval_file else BUILT_IN)


def _book_for(settings: Settings) -> Book | None:
    """The built-in book is opened when it is first needed."""
    return Book(Path(settings.book_file), ENGINE) if settings.book_file else None


def _repeats_a_third_time(board: chess.Board, move: chess.Move) -> bool:
    after = board.copy()
    after.push(move)
    return after.is_repetition()
