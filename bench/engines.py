"""Finds the engines that the benchmarks compare, and talks to them."""

import io
import os
import re
import shlex
import subprocess
import sys
import threading
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from coachwhip.resources import find_program

ROOT = Path(__file__).resolve().parents[1]
ENGINE_HELP = "a program or a command line, a checkout's folder, or commit:REVISION"
PATIENCE_SECONDS = 300  # For one answer. It has to cover a cold compile on a busy machine.


@dataclass(frozen=True)
class Engine:
    name: str
    command: list[str]


def find_engine(description: str) -> Engine:
    if description.startswith("commit:"):
        checkout = export_commit(description.removeprefix("commit:"))
        return Engine(f"coachwhip-{checkout.name[:8]}", checkout_command(checkout))
    if Path(description, "engine", "coachwhip").is_dir():
        checkout = Path(description).resolve()
        return Engine(
            "coachwhip" if checkout == ROOT else checkout.name, checkout_command(checkout)
        )
    words = [description] if os.path.isfile(description) else shlex.split(description)  # noqa: PTH113 - Path.is_file raises on a long command line.
    if not words or not (program := find_program(words[0])):
        sys.exit(f"no engine at {description!r}: give {ENGINE_HELP}")
    return Engine(Path(words[-1]).name, [program, *words[1:]])


def checkout_command(checkout: Path) -> list[str]:
    return [sys.executable, str(ROOT / "bench" / "run_checkout.py"), str(checkout)]


def export_commit(revision: str) -> Path:
    def git(*arguments: str) -> bytes:
        done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True)
        if done.returncode:
            sys.exit(f"cannot export {revision!r}: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    commit = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    checkout = ROOT / "build" / "commits" / commit.decode().strip()
    if not checkout.is_dir():
        draft = checkout.with_suffix(f".{os.getpid()}")
        zipfile.ZipFile(io.BytesIO(git("archive", "--format=zip", checkout.name))).extractall(draft)
        draft.rename(checkout)
    return checkout


def with_distinct_names(engines: list[Engine]) -> list[Engine]:
    names = [engine.name for engine in engines]
    return [
        Engine(f"{engine.name}-{index + 1}", engine.command)
        if names.count(engine.name) > 1
        else engine
        for index, engine in enumerate(engines)
    ]


class Conversation:
    """A running engine, past `uciok`. python-chess's client would hide the timings."""

    def __init__(self, engine: Engine, environment: Mapping[str, str] | None = None) -> None:
        self.name = engine.name
        self.started = time.perf_counter()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            engine.command, stdin=pipe, stdout=pipe, env=environment, text=True, errors="replace"
        )
        greeting = "\n".join(self.ask("uci", "uciok"))
        self.options = set(re.findall(r"^option name (.*?) type", greeting, re.MULTILINE))

    def send(self, commands: str) -> None:
        assert self.process.stdin
        with suppress(OSError):  # The next `ask` reports it.
            print(commands, file=self.process.stdin, flush=True)

    def ask(self, commands: str, last_words: str) -> list[str]:
        """The lines up to and including the one that starts with `last_words`."""
        assert self.process.stdout
        watchdog = threading.Timer(PATIENCE_SECONDS, self.process.kill)
        watchdog.daemon = True
        watchdog.start()
        self.send(commands)
        lines = []
        for line in self.process.stdout:
            lines.append(line.strip())
            if line.startswith(last_words):
                watchdog.cancel()
                return lines
        sys.exit(f"{self.name} stopped before it said {last_words!r}")

    def prepare(self, **options: object) -> None:
        """Sets those of the options that the engine has, and waits until it is ready."""
        for name, value in options.items():
            if name in self.options:
                self.send(f"setoption name {name} value {value}")
        self.ask("ucinewgame\nisready", "readyok")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.process.communicate("quit\n", timeout=5)
        except subprocess.TimeoutExpired:
            self.process.kill()
