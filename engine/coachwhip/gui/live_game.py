"""A game against the engine, played from the page. One thread makes all its changes, in order."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event, Timer

import chess

from coachwhip.board.notation import read_move
from coachwhip.engine import Engine
from coachwhip.errors import FileError, PositionError
from coachwhip.gui.faults import message_for
from coachwhip.gui.positions import legal_moves
from coachwhip.play.record import Record as GameRecord
from coachwhip.play.scoresheet import Scoresheet
from coachwhip.play.sitting import Sitting
from coachwhip.play.terms import Terms
from coachwhip.review.page_records import Record, line_texts

REPLY_PAUSE_SECONDS = 0.3
"""So that the person's move has landed before the reply starts. No clock runs meanwhile."""


class LiveGame:
    def __init__(
        self,
        engine: Engine,
        record: GameRecord,
        terms: Terms,
        scoresheet: Scoresheet,
        on_change: Callable[["LiveGame"], None],
    ) -> None:
        """`on_change` is called on the game's thread, each time that there is a new `view`."""
        self.sitting = Sitting(engine, record, terms, may_resign=True)
        self.pgn = self.sitting.pgn()
        scoresheet.check(self.pgn)
        self.is_saved = self._has_failed_to_save = False
        self._engine, self._scoresheet, self._on_change = engine, scoresheet, on_change
        self._board = self.sitting.board
        self._thread, self._closing = ThreadPoolExecutor(1), Event()
        self._last_work: Future[None] | None = None
        self._flag: Timer | None = None
        self._remarks: Record = {}
        """The hint, the tutor's warning or a message. They last until something else is done."""
        self._is_thinking = self._board.turn != terms.colour
        self.view = self._view()

    @property
    def is_idle(self) -> bool:
        return not self._last_work or self._last_work.done()

    @property
    def has_unsaved_moves(self) -> bool:
        return self._has_failed_to_save and bool(self._board.move_stack)

    def begin(self) -> None:
        self._do(self._open)

    def close(self) -> None:
        """A move of the person's that is still waiting is saved. The engine's search is dropped."""
        self._closing.set()
        self._engine.close()
        self._thread.shutdown()
        if self._flag:
            self._flag.cancel()

    def act(self, action: str, fen: str, uci: str = "") -> None:
        """`fen` is the position that the tab showed, which another tab may have left behind."""
        work = {
            "move": lambda: self._move(uci),
            "undo": self._undo,
            "hint": self._hint,
            "draw": self._draw,
            "resign": self._resign,
            "tutor": self._switch_tutor,
            "insist": self._insist,
        }[action]

        def checked() -> None:
            if fen != self._board.fen():
                raise PositionError("the game had already moved on")
            if self.sitting.call_flag():
                self._save()
            elif not self.sitting.ending() or action in ("undo", "tutor", "insist"):
                work()

        self._do(checked)

    def _do(self, work: Callable[[], object]) -> None:
        def run() -> None:
            try:
                work()
            except Exception as error:
                if not self._closing.is_set():
                    self._remarks["message"] = message_for(error)
            if not self._closing.is_set():
                self._is_thinking = False
                self._start_persons_clock()
                self._show()

        if not self._closing.is_set():
            self._last_work = self._thread.submit(run)

    def _open(self) -> None:
        """A game is written at its first move. The tutor repeats a warning that got no answer."""
        if self._board.move_stack or self._is_thinking:
            self._save()
        if self._is_thinking:
            self._after_persons_move()

    def _move(self, uci: str) -> None:
        if self._board.turn != self.sitting.colour:
            raise PositionError("it is not your move")
        self.sitting.play(read_move(self._board, uci))
        self._remarks = {}
        self._save()
        self._after_persons_move()

    def _after_persons_move(self) -> None:
        sitting = self.sitting
        self._show(is_thinking=True)
        is_tutored = sitting.has_tutor and self._board.move_stack and not self._board.is_checkmate()
        if is_tutored and (reason := sitting.adviser.blunder_reason(self._board)):
            self._remarks["warning"] = reason
        else:
            self._reply()

    def _reply(self) -> None:
        sitting = self.sitting
        if sitting.ending() or self._board.turn == sitting.colour:
            return
        if self._closing.wait(REPLY_PAUSE_SECONDS):
            return
        sitting.start_clock()
        self._show(is_thinking=True)
        sitting.take_engines_turn()
        if not self._closing.is_set():
            self._save()

    def _insist(self) -> None:
        self._remarks = {}
        self._reply()

    def _undo(self) -> None:
        if not self.sitting.undo():
            raise PositionError("there is no move of yours to take back")
        self._remarks = {}
        self._save()
        self._reply()

    def _hint(self) -> None:
        if self._board.turn == self.sitting.colour:
            self._remarks = {"hint": line_texts(self._board, self.sitting.hint().line[:1])[0]}

    def _draw(self) -> None:
        refusal = self.sitting.offer_draw()
        self._remarks = {"message": f"Coachwhip declines the draw: {refusal}"} if refusal else {}
        if not refusal and not self._closing.is_set():
            self._save()

    def _resign(self) -> None:
        self.sitting.resign()
        self._remarks = {}
        self._save()

    def _switch_tutor(self) -> None:
        self.sitting.switch_tutor()
        if self.is_saved:
            self._save()

    def _call_flag(self) -> None:
        if self.sitting.call_flag():
            self._remarks = {}
            self._save()

    def _start_persons_clock(self) -> None:
        """Not for the first move, so that there is time to look at a position that was set up."""
        sitting = self.sitting
        if self._flag:
            self._flag.cancel()
        is_persons_turn = self._board.turn == sitting.colour and not sitting.ending()
        seconds = sitting.seconds_left(sitting.colour)
        if is_persons_turn and seconds is not None and len(self._board.move_stack) >= 2:
            sitting.start_clock()
            self._flag = Timer(seconds, self._do, [self._call_flag])
            self._flag.daemon = True
            self._flag.start()

    def _save(self) -> None:
        """A game that cannot be saved goes on, so that it can still be finished and downloaded."""
        self.pgn, self.is_saved, path = self.sitting.pgn(), False, self._scoresheet.path
        try:
            if not self._scoresheet.save(self.pgn):
                self._remarks["message"] = f"this game was changed in {path}, so it is saved anew"
            self.is_saved = True
        except (FileError, OSError) as error:
            self._remarks["message"] = f"the game is not saved: {message_for(error)}"
        self._has_failed_to_save = not self.is_saved

    def _show(self, is_thinking: bool = False) -> None:
        self._is_thinking = is_thinking
        self.view = self._view()
        self._on_change(self)

    def _view(self) -> Record:
        sitting, board, game = self.sitting, self._board, self.sitting.record.game
        ending, opening = sitting.ending(), sitting.record.opening()
        may_move = board.turn == sitting.colour and not ending
        seconds = {chess.COLOR_NAMES[side]: sitting.seconds_left(side) for side in chess.COLORS}
        running = chess.COLOR_NAMES[board.turn] if sitting.is_clock_running else None
        clocks = {"seconds": seconds, "running": running, "at": time.time()}
        return {
            **self._remarks,
            "start": game.start.fen(),
            "fen": board.fen(),
            "moves": line_texts(game.start, board.move_stack),
            "legal": legal_moves(board) if may_move else None,
            "side": chess.COLOR_NAMES[sitting.colour],
            "names": {chess.COLOR_NAMES[side]: name for side, name in sitting.names.items()},
            "clocks": None if None in seconds.values() else clocks,
            "ending": ending and vars(ending),
            "opening": opening and f"{opening.eco} {opening.name}",
            "isThinking": self._is_thinking and not ending,
            "isDrawOffered": sitting.is_draw_offered,
            "hasTutor": sitting.has_tutor,
            "file": str(self._scoresheet.path),
        }
