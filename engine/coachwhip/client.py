"""The host's side of UCI: starts an engine and talks to it.

python-chess has a client too, but it sends one search at a time and hides the engine's lines, and
labelling positions, timing an engine and checking what it says all need those.
"""

import os
import queue
import re
import shlex
import shutil
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import chess

from coachwhip.driver.reports import Score
from coachwhip.errors import CoachwhipError, SettingError
from coachwhip.files.quotations import quoted
from coachwhip.resources import find_program

ANSWER_SECONDS = 60  # Enough for an engine that compiles itself on its first start.
QUIT_SECONDS = 2
READ_SIZE = 1 << 16

_OPTION = re.compile(r"option\s+name\s+(?P<name>.*?)\s+type\s+(?P<kind>\w+)(?P<details>.*)")


class PeerError(CoachwhipError):
    """An engine that does not start, stops, hangs, or breaks the protocol."""


@dataclass(frozen=True)
class OfferedOption:
    name: str
    kind: str
    details: str
    """The rest of its declaration, with its range or its choices."""

    def checked(self, value: str) -> str:
        """Engines pass over a bad value in silence."""
        bounds = dict(re.findall(r"\b(min|max) (-?[0-9]+)", self.details))
        if self.kind == "spin" and len(bounds) == 2:
            least, most = int(bounds["min"]), int(bounds["max"])
            if not (re.fullmatch("[+-]?[0-9]{1,20}", value) and least <= int(value) <= most):
                raise SettingError(f"{self.name} is from {least} to {most}, not {quoted(value)}")
        elif self.kind in ("check", "combo"):
            choices = [each.strip() for each in self.details.split(" var ")[1:]] or [
                "true",
                "false",
            ]
            for choice in choices:
                if choice.lower() == value.lower():
                    return choice
            raise SettingError(f"{self.name} is {' or '.join(choices)}, not {quoted(value)}")
        return value


@dataclass(frozen=True)
class Report:
    """What an engine has said of its best line so far. The last of a search has the move played."""

    move: chess.Move | None = None
    score: Score | None = None
    depth: int = 0
    nodes: int = 0


class Client:
    def __init__(self, command: Sequence[str], **launch: Any) -> None:
        """`launch` is for `subprocess.Popen`."""
        self.name = command[0]
        self.options: dict[str, OfferedOption] = {}
        """By their names in lower case, once it is greeted."""
        self.patience: float | None = ANSWER_SECONDS
        """How long it may stay silent when it owes an answer, in seconds."""
        self.gathering_seconds = 0.0
        """A pause after each read, for a caller that takes lines in bulk."""
        self.started_at = time.perf_counter()
        try:
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, **launch)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise PeerError(f"cannot start the engine {quoted(self.name)}: {cause}") from None
        self._arrived: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._lines: deque[bytes] = deque()
        threading.Thread(target=self._collect, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object = None, *_details: object) -> None:
        if not failure:
            self.send("quit")
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(QUIT_SECONDS)
        self.process.kill()
        self.close_input()
        self.process.wait()

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        with suppress(OSError):  # The next read tells why.
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def send(self, *lines: str) -> None:
        """In one write."""
        self.write(os.fsencode("".join(f"{line}\n" for line in lines)))

    def close_input(self) -> None:
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()

    def receive(self) -> bytes:
        """Whole lines, as many as came in one read. Nothing once the engine's output has ended."""
        try:
            lines = self._arrived.get(timeout=self.patience)
        except queue.Empty:
            raise PeerError(
                f"{self.name} said nothing for {self.patience:g} s: it hung, or does not speak UCI"
            ) from None
        if not lines:
            self._arrived.put(lines)
        return lines

    def next_line(self) -> bytes:
        """As it came, with its line end. Nothing once the engine's output has ended."""
        if not self._lines:
            self._lines += self.receive().splitlines(keepends=True) or [b""]
        return self._lines.popleft()

    def read_line(self) -> str:
        if not (line := self.next_line()):
            raise PeerError(f"{self.name} stopped before it had answered")
        return line.decode(errors="replace").strip()

    def read_until(self, start: str) -> list[str]:
        lines = [self.read_line()]
        while not lines[-1].startswith(start):
            lines.append(self.read_line())
        return lines

    def converse(self, commands: str, last_words: str) -> list[str]:
        """The answer, up to and including the line that starts with `last_words`."""
        self.send(commands)
        return self.read_until(last_words)

    def greet(self) -> None:
        for line in self.converse("uci", "uciok"):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ").strip()
            elif found := _OPTION.fullmatch(line):
                self.options[found["name"].lower()] = OfferedOption(**found.groupdict())

    def configure(self, options: Mapping[str, object]) -> None:
        """Raises SettingError for an option that it lacks, or a value that it does not allow."""
        for name, value in options.items():
            if not (option := self.options.get(name.lower())):
                raise SettingError(f"{self.name} has no option called {quoted(name)}")
            self.send(f"setoption name {option.name} value {option.checked(str(value))}")

    def prefer(self, **options: object) -> None:
        """Sets those of the options that it has."""
        self.configure({name: options[name] for name in options if name.lower() in self.options})

    def new_game(self) -> None:
        self.converse("ucinewgame\nisready", "readyok")

    def search(self, board: chess.Board, limits: str) -> Iterator[Report]:
        """`limits` is what follows `go`."""
        self.send(position_command(board), f"go {limits}")
        score, depth, nodes = None, 0, 0
        while (words := self.read_line().partition(" string ")[0].split())[:1] != ["bestmove"]:
            said = dict(pairwise(words)) if words[:1] == ["info"] else {}
            with suppress(ValueError):  # A line that cannot be made out is no reason to stop.
                nodes = int(said.get("nodes", nodes))
                if "score" not in said or said.get("multipv", "1") != "1":
                    continue
                if "lowerbound" not in words and "upperbound" not in words:
                    score, depth = _score_in(said), int(said.get("depth", depth))
                if "pv" in said:
                    yield Report(board.parse_uci(said["pv"]), score, depth, nodes)
        try:
            has_move = words[1:2] not in ([], ["(none)"], ["NULL"])
            played = board.parse_uci(words[1].lower()) if has_move else None
        except ValueError:
            raise PeerError(f"{self.name} played {quoted(words[1])}, which is illegal") from None
        yield Report(played or None, score, depth, nodes)

    def play(self, board: chess.Board, limits: str) -> Report:
        return list(self.search(board, limits))[-1]

    def _collect(self) -> None:
        assert self.process.stdout
        unfinished = b""
        with self.process.stdout as stream:
            while arrived := os.read(stream.fileno(), READ_SIZE):
                lines, line_end, unfinished = (unfinished + arrived).rpartition(b"\n")
                if line_end:
                    self._arrived.put(lines + line_end)
                if self.gathering_seconds:
                    time.sleep(self.gathering_seconds)
        if unfinished:
            self._arrived.put(unfinished)
        self._arrived.put(b"")


@contextmanager
def outside_engine(command: str, options: Iterable[tuple[str, str]] = ()) -> Iterator[Client]:
    """Its own book is off unless `options` turn it on."""
    # In a process group of its own, the engine is not killed by a Ctrl-C that is meant for us.
    own_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    launch = {"start_new_session": True, "creationflags": own_group, "stderr": subprocess.DEVNULL}
    with Client(command_words(command), **launch) as engine:
        engine.greet()
        engine.prefer(OwnBook=False)
        engine.configure(dict(options))
        yield engine


def _score_in(said: Mapping[str, str]) -> Score:
    return Score(mate=int(said["mate"])) if "mate" in said else Score(int(said.get("cp", "")))


def position_command(board: chess.Board) -> str:
    start = f"position fen {board.root().fen()}"
    return " ".join([start, "moves", *map(str, board.move_stack)]) if board.move_stack else start


def command_words(command: str) -> list[str]:
    """Of a path, a name on PATH, or either with arguments. No shell reads it."""
    is_file = os.path.isfile(command)  # noqa: PTH113 - Path.is_file raises on a very long name.
    if found := shutil.which(command) if is_file else find_program(command):
        return [found]
    if is_file:
        return [str(Path(command).absolute())]
    try:
        # On Windows a backslash separates folders, and escapes nothing.
        program, *arguments = shlex.split(
            command.replace("\\", "\\\\") if sys.platform == "win32" else command
        )
    except ValueError:
        raise PeerError(f"cannot start the engine {quoted(command)}: it is no command") from None
    return [find_program(program) or program, *arguments]
