"""Carries out the host's commands on the engine, one at a time."""

from dataclasses import replace
from typing import NoReturn

import chess

from coachwhip.board.notation import read_move
from coachwhip.driver.control import Control
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reports import Progress
from coachwhip.engine import Engine
from coachwhip.errors import CoachwhipError, PositionError
from coachwhip.native.instruction_sets import instruction_set
from coachwhip.search.tunables import TUNABLES
from coachwhip.uci import info_lines
from coachwhip.uci.agenda import Agenda, Task
from coachwhip.uci.commands import (
    Bench,
    Debug,
    GenerateOpenings,
    Go,
    Perft,
    SetOption,
    SetPosition,
    Word,
)
from coachwhip.uci.hosted_game import HostedGame
from coachwhip.uci.options import CHESS960, CLEAR_HASH, SHOW_WDL, Option, Value, find_option
from coachwhip.uci.output import Output


class Session:
    def __init__(self, agenda: Agenda, output: Output) -> None:
        self._agenda = agenda
        self._output = output
        self._engine = Engine(on_notice=output.notice)
        output.notice(f"instruction set {instruction_set()}")
        self._game = HostedGame()
        self._shows_wdl = False
        self._is_debugging = False

    def serve(self) -> NoReturn:
        while True:
            task = self._agenda.take()
            # Whatever goes wrong, a host that sent `go` is waiting for a `bestmove`.
            last_lines = [info_lines.NO_MOVE] if isinstance(task.command, Go) else []
            try:
                last_lines = self._carry_out(task)
            except CoachwhipError as error:
                self._output.notice(str(error))
            except Exception as error:
                self._output.notice(f"internal error: {type(error).__name__}: {error}")
            self._agenda.end_work()
            self._output.say(*last_lines)

    def _carry_out(self, task: Task) -> list[str]:
        """Returns the lines that end the answer."""
        match task.command:
            case Go() as go:
                return [self._search(go, task.control)]
            case SetPosition() as position:
                self._game.set_position(position)
            case Word.IS_READY:
                return ["readyok"]
            case Word.NEW_GAME:
                self._engine.new_game()
            case SetOption(name, text):
                option = find_option(name)
                self._set_option(option, option.read(text))
            case Debug(is_on):
                self._is_debugging = is_on
            case Word.DIAGRAM:
                return info_lines.diagram_lines(self._game.board())
            case Word.EVALUATE:
                score = self._engine.evaluate(self._game.board())
                return [f"Evaluation: {score} for the side to move"]
            case Perft(depth):
                return self._perft(depth, task.control)
            case Bench(depth, hash_mb, threads):
                from coachwhip.benchmark import BENCH_DEPTH, run_benchmark

                run_benchmark(
                    depth or BENCH_DEPTH, self._output.say, task.control, hash_mb, threads
                )
            case GenerateOpenings() as order:
                from coachwhip.uci.genfens import generate_openings

                for board in generate_openings(order, task.control, self._output.notice):
                    self._output.notice(f"genfens {board.fen(shredder=board.chess960)}")
        return []

    def _set_option(self, option: Option, value: Value) -> None:
        if option.setting:
            self._engine.configure(**option.changes(value, self._engine.settings))
        elif option is CLEAR_HASH:
            self._engine.new_game()
        elif option is CHESS960:
            self._game.set_chess960(bool(value))
        elif option is SHOW_WDL:
            self._shows_wdl = bool(value)
        else:
            assert isinstance(value, int)
            ENGINE.set_tunable(TUNABLES[option.name], value)

    def _search(self, go: Go, control: Control) -> str:
        board, limits = self._game.board(), go.limits
        if go.root_moves:
            limits = replace(limits, root_moves=self._legal_among(board, go.root_moves))
        result = self._engine.search(board, limits, self._report, control)
        if self._is_debugging:
            effort = f"{result.nodes} nodes and {result.seconds * 1000:.0f} ms"
            self._output.notice(f"move from the {result.source} after {effort} in {board.fen()}")
        return info_lines.best_move_line(result)

    def _report(self, progress: Progress) -> None:
        self._output.say(*info_lines.info_lines(progress, self._shows_wdl))

    def _legal_among(self, board: chess.Board, texts: tuple[str, ...]) -> list[chess.Move]:
        moves, illegal = [], []
        for text in dict.fromkeys(texts):
            try:
                moves.append(read_move(board, text))
            except PositionError:
                illegal.append(text)
        if illegal:
            self._output.notice(f"searchmoves leaves out what is not legal: {' '.join(illegal)}")
        return moves

    def _perft(self, depth: int, control: Control) -> list[str]:
        board = self._game.board()
        counts = self._engine.perft(board, depth, control)
        if control.is_stopped:
            self._output.notice("perft was stopped, so the count may be short")
        return info_lines.perft_lines(counts)
