"""Starts somebody else's UCI engine, and turns its failures into one-line errors."""

import argparse
import logging
import os
import shlex
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import chess.engine

from coachwhip.errors import CoachwhipError, SettingError
from coachwhip.quoting import quoted
from coachwhip.resources import IS_EXECUTABLE, find_program

ANSWER_SECONDS = 60  # Enough for an engine that compiles itself on its first start.
QUIT_SECONDS = 2

# python-chess logs an engine's chatter, and asyncio its death, which Python would otherwise print.
logging.getLogger("chess.engine").addHandler(logging.NullHandler())
logging.getLogger("asyncio").addHandler(logging.NullHandler())


def option_pair(text: str) -> tuple[str, str]:
    """An argparse type for `--option NAME=VALUE`."""
    name, equals, value = text.partition("=")
    if not equals or not name.strip() or "\n" in text or "\r" in text:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not NAME=VALUE")
    return name.strip(), value.strip()


@contextmanager
def outside_engine(
    command: str, options: Iterable[tuple[str, str]] = ()
) -> Iterator[chess.engine.SimpleEngine]:
    """`command` is a path, a name on PATH, or either with arguments. No shell reads it.

    The engine's own book is off unless `options` turn it on. If the engine fails, at the start or
    during the block, CoachwhipError is raised.
    """
    try:
        with closing(_start(command)) as engine:
            _configure(engine, command, options)
            yield engine
            engine.timeout = QUIT_SECONDS
            with suppress(chess.engine.EngineError, TimeoutError):
                engine.quit()
    except TimeoutError:
        raise CoachwhipError(f"{quoted(command)} did not answer as a UCI engine should") from None
    except chess.engine.EngineError as error:
        raise CoachwhipError(f"the engine {quoted(command)} failed: {error}") from None


def _start(command: str) -> chess.engine.SimpleEngine:
    try:
        # In a process group of its own, the engine is not killed by a Ctrl-C that is meant for us.
        return chess.engine.SimpleEngine.popen_uci(
            _words_of(command), timeout=ANSWER_SECONDS, setpgrp=True, env=_environment()
        )
    except TimeoutError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CoachwhipError(f"cannot start the engine {quoted(command)}: {cause}") from None


def _words_of(command: str) -> list[str]:
    is_file = os.path.isfile(command)  # noqa: PTH113 - Path.is_file raises on a very long name.
    if found := shutil.which(command) if is_file else find_program(command):
        return [found]
    if is_file:
        return [str(Path(command).absolute())]
    # On Windows a backslash separates folders, and escapes nothing.
    words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    if not words:
        raise ValueError("the command is empty")
    return [find_program(words[0]) or words[0], *words[1:]]


def _environment() -> dict[str, str]:
    """Without the executable's own libraries, which are wrong for any other program."""
    environment = dict(os.environ)
    if IS_EXECUTABLE:
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", None):
            environment["LD_LIBRARY_PATH"] = original
        environment["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    return environment


def _configure(
    engine: chess.engine.SimpleEngine, command: str, options: Iterable[tuple[str, str]]
) -> None:
    if "OwnBook" in engine.options:
        engine.configure({"OwnBook": False})
    for name, value in options:
        if name not in engine.options:
            raise SettingError(f"{quoted(command)} has no option called {quoted(name)}")
        if engine.options[name].type == "check":  # python-chess takes all but "false" as true.
            value = value.lower()
            if value not in ("true", "false"):
                raise SettingError(f"{quoted(name)} is true or false, not {quoted(value)}")
        try:
            engine.configure({name: value})
        except chess.engine.EngineTerminatedError:
            raise
        except chess.engine.EngineError as error:
            raise SettingError(str(error)) from None
