"""A UCI engine that labels positions."""

import math
import os
import re
import subprocess
import threading
import time
from contextlib import suppress
from types import TracebackType
from typing import Self

from coachwhip.errors import CoachwhipError
from coachwhip.resources import find_program

# How long a teacher may stay silent.
HANDSHAKE_SECONDS, SEARCH_SECONDS = 60, 3600
# The protocol does not promise that a `go` sent during a search waits its turn. These do.
QUEUEING_ENGINES = ("Stockfish", "Coachwhip")
# Reading each line as it comes would wake us ten times for every position.
GATHERING_SECONDS = 0.001


class TeacherError(CoachwhipError):
    """A teacher that does not start, stops, or breaks the protocol."""


class Teacher:
    def __init__(self, command: list[str], options: dict[str, str]) -> None:
        program = find_program(command[0])
        if program is None:
            raise TeacherError(f"no teacher at {command[0]}: give a UCI engine's path or name")
        self.name = command[0]
        self.queues_searches = False
        self._unread = b""
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([program, *command[1:]], stdin=pipe, stdout=pipe)
        self._deadline, self._closed = math.inf, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            self._shake_hands(options)
        except BaseException:
            self.close()
            raise

    def _shake_hands(self, options: dict[str, str]) -> None:
        greeting = self._converse("uci\n", "uciok")
        if named := re.search(r"^id name (.*\S)", greeting, re.MULTILINE):
            self.name = named[1]
        offered = set(re.findall(r"^option name (.*?) type", greeting.lower(), re.MULTILINE))
        if unknown := [name for name in options if name.lower() not in offered]:
            raise TeacherError(f"{self.name} has no option {unknown[0]!r}")
        self.plays_chess960 = "uci_chess960" in offered
        for name, value in {"UCI_Chess960": "true", "OwnBook": "false", **options}.items():
            if name.lower() in offered:
                self.send(f"setoption name {name} value {value}\n".encode())
        self.queues_searches = self.name.startswith(QUEUEING_ENGINES)

    def _converse(self, commands: str, last_word: str) -> str:
        self.send(commands.encode())
        reply = ""
        while last_word not in reply:
            reply += self.receive(HANDSHAKE_SECONDS).decode(errors="replace")
        return reply

    def _watch(self) -> None:
        """Ending a silent teacher also ends the read that waits for it."""
        while not self._closed.wait(1):
            if time.monotonic() > self._deadline:
                self._process.kill()

    def forget(self) -> None:
        """Clear what earlier searches left, so that a shard depends on its seed alone."""
        self._converse("ucinewgame\nisready\n", "readyok")

    def send(self, commands: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):  # A teacher that has gone is reported by the next `receive`.
            self._process.stdin.write(commands)
            self._process.stdin.flush()

    def receive(self, patience: float = SEARCH_SECONDS) -> bytes:
        """The whole lines that have arrived, if any."""
        assert self._process.stdout
        self._deadline = time.monotonic() + patience
        if self.queues_searches:
            time.sleep(GATHERING_SECONDS)
        if not (arrived := os.read(self._process.stdout.fileno(), 1 << 16)):
            raise TeacherError(f"the teacher, {self.name}, stopped, hung or does not speak UCI")
        self._deadline = math.inf
        lines, newline, self._unread = (self._unread + arrived).rpartition(b"\n")
        return lines + newline

    def close(self) -> None:
        self._closed.set()
        self._process.kill()
        self._process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()
