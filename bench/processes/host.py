"""Drives the engine's process as a GUI does, and checks everything that it says."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import chess

from coachwhip.client import Client, PeerError

HANG_SECONDS = 120  # Enough for a first compile on a busy machine.

_EFFORT = r"nodes \d+ nps \d+ hashfull (\d{1,3}|1000) tbhits \d+ time \d+"
_SCORE = r"score (cp|mate) -?\d+( lowerbound| upperbound)?( wdl \d+ \d+ \d+)?"
_MOVE = r"([a-h][1-8]){2}[nbrq]?"
_PROTOCOL = re.compile(
    rf"info depth \d+ seldepth \d+ multipv \d+ {_SCORE} {_EFFORT} pv( {_MOVE})+"
    rf"|info depth \d+( currmove {_MOVE} currmovenumber \d+)? {_EFFORT}"
    rf"|info depth 0 {_SCORE}"
    rf"|info string( \S+)+"
    rf"|bestmove (0000|{_MOVE}( ponder {_MOVE})?)"
)


def require(condition: object, fault: str) -> None:
    if not condition:
        raise PeerError(fault)


def engine_command() -> list[str]:
    """The program named by COACHWHIP_EXECUTABLE, or else the installed package."""
    if executable := os.environ.get("COACHWHIP_EXECUTABLE"):
        return [str(Path(executable).absolute())]
    return [sys.executable, "-m", "coachwhip"]


@dataclass(frozen=True)
class InfoLine:
    """One `info` line that has a score."""

    text: str

    def number(self, name: str) -> int:
        words = self.text.split()
        return int(words[words.index(name) + 1])

    @property
    def mate(self) -> int | None:
        return self.number("mate") if " mate " in self.text else None

    @property
    def moves(self) -> list[str]:
        return self.text.partition(" pv ")[2].split()

    def check(self, start: chess.Board) -> None:
        """It is legal, goes no further than a draw, and reaches the mate that it claims."""
        board, where = start.copy(stack=start.halfmove_clock), f"{self.text} in {start.fen()}"
        for ply, text in enumerate(self.moves):
            require(not (ply and _is_drawn(board)), f"a line goes on after a draw: {where}")
            move = chess.Move.from_uci(text)
            is_legal = board.is_legal(move) and board.uci(move) == text
            require(is_legal, f"{text} is illegal: {where}")
            board.push(move)
        if self.mate is not None and "bound" not in self.text:
            plies = 2 * self.mate - 1 if self.mate > 0 else -2 * self.mate
            is_shown = board.is_checkmate() and len(self.moves) == plies
            require(is_shown, f"the mate is not shown: {where}")


def _is_drawn(board: chess.Board) -> bool:
    return board.halfmove_clock >= 100 or (board.halfmove_clock >= 8 and board.is_repetition())


@dataclass(frozen=True)
class SearchOutput:
    """All that was said up to a `bestmove`."""

    lines: Sequence[str]

    @property
    def move(self) -> str:
        return self.lines[-1].split()[1]

    @property
    def notices(self) -> list[str]:
        return notices_in(self.lines)

    @property
    def variations(self) -> list[InfoLine]:
        return [InfoLine(line) for line in self.lines if re.match(r"info depth .* score ", line)]

    @property
    def best(self) -> InfoLine:
        firsts = [each for each in self.variations if not each.moves or " multipv 1 " in each.text]
        require(firsts, f"no score came before the move: {self.lines}")
        return firsts[-1]

    def check(self, board: chess.Board) -> Self:
        for variation in self.variations:
            variation.check(board)
        announced, where = self.lines[-1].split()[1::2], f"{self.lines[-2:]} in {board.fen()}"
        if not any(board.legal_moves):
            score = "mate 0" if board.is_check() else "cp 0"
            require(self.move == "0000" and score in self.best.text, f"the game is over: {where}")
        else:
            expected = self.best.moves[:2]
            require(expected and announced[: len(expected)] == expected, f"not the PV: {where}")
            InfoLine(f"bestmove pv {' '.join(announced)}").check(board)
        return self


def notices_in(lines: Sequence[str]) -> list[str]:
    return [line.removeprefix("info string ") for line in lines if line.startswith("info string ")]


class Host(Client):
    def __init__(
        self,
        command: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        folder: Path | None = None,
    ) -> None:
        variables = {**os.environ, **(environment or {})}
        launch = {"stderr": subprocess.STDOUT, "env": variables, "cwd": folder}
        super().__init__(command or engine_command(), **launch)
        self.patience = HANG_SECONDS

    def __exit__(self, *_failure: object) -> None:
        """With no `quit`, as a test may have left it in any state."""
        super().__exit__(True)

    def read_line(self) -> str:
        line = self._checked_line()
        if line is None:
            raise PeerError(f"the engine ended with status {self.process.wait()}")
        return line

    def read_to_end(self) -> list[str]:
        """The process must end by itself, with status 0."""
        lines = list(iter(self._checked_line, None))
        status = self.process.wait(HANG_SECONDS)
        require(status == 0, f"the engine ended with status {status} after {lines[-3:]}")
        return lines

    def ask(self, *lines: str) -> list[str]:
        """What is said before the `readyok` that follows these."""
        self.send(*lines, "isready")
        return self.read_until("readyok")[:-1]

    def answer(self, *lines: str) -> SearchOutput:
        self.send(*lines)
        return SearchOutput(self.read_until("bestmove"))

    def _checked_line(self) -> str | None:
        if not (raw := self.next_line()):
            return None
        line = raw.decode().removesuffix("\n")
        if line.startswith("coachwhip: "):  # From standard error, which has CRLF on Windows.
            line = line.removesuffix("\r")
        require(raw.endswith(b"\n") and line == line.strip(), f"a ragged line: {raw!r}")
        is_crash = line.startswith(("Traceback", "info string internal error"))
        require(not is_crash and " is outside length " not in line, line)
        is_protocol = line.startswith(("info", "bestmove"))
        require(not is_protocol or _PROTOCOL.fullmatch(line), f"a malformed line: {line}")
        return line
