"""The table of subcommands. A command's module is imported only when it is chosen.

Each module has `configure(parser)`, which adds its arguments and sets the default `run` to a
function of the parsed arguments. That function returns an exit status, or None for success.
"""

import argparse
import importlib
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

from coachwhip.build_name import build_name
from coachwhip.cli.main import INTERRUPTED
from coachwhip.errors import CoachwhipError, SettingError
from coachwhip.resources import IS_EXECUTABLE

COMMANDS = {
    "gui": "play, analyse and practise in the browser",
    "play": "play a game in the terminal",
    "analyse": "analyse a position, or annotate games",
    "epd": "run a suite of test positions",
    "study": "watch the textbook algorithms work",
    "book": "make, merge, grow and explore opening books",
    "tablebase": "generate, probe and check endgame tables",
    "bench": "search fixed positions and report nodes per second",
    "perft": "count the leaves of the move tree",
    "compile": "compile the kernels ahead of the first game",
    "train": "make training data and fit a network",
}
NOT_IN_EXECUTABLE = {"train"}

FAILED, MISUSED = 1, 2


class Parser(argparse.ArgumentParser):
    """Reports misuse in one line, and keeps the line breaks of an example in `epilog`."""

    def error(self, message: str) -> NoReturn:
        self.exit(MISUSED, f"{self.prog}: {message} (see `{self.prog} --help`)\n")

    def format_help(self) -> str:
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        return super().format_help()


class ShowVersion(argparse.Action):
    """argparse's own action would need the instruction set, which is slow to find, every time."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from coachwhip.native.instruction_sets import instruction_set

        print(f"Coachwhip {build_name()} ({instruction_set()})")
        parser.exit()


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    if IS_EXECUTABLE and name in NOT_IN_EXECUTABLE:
        raise CoachwhipError(
            f"the executable has no `{name}`: run `pip install .` in Coachwhip's source to get it"
        )
    importlib.import_module(f"coachwhip.cli.{name}").configure(parser)


def replace_closed_streams() -> None:
    """After `>&-` Python has None for a stream, and the next file opened would take its number."""
    for name, mode in [("stdin", "r"), ("stdout", "w"), ("stderr", "w")]:
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 - it stays open.


def accept_any_text() -> None:
    """Output never fails on a name. On Windows a pipe would get a code page, which lacks most."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def run_command(arguments: list[str]) -> int:
    replace_closed_streams()
    accept_any_text()
    parser = Parser(
        prog="coachwhip",
        description="A chess engine. With no arguments it speaks UCI.",
        epilog="example:\n  coachwhip bench",
    )
    parser.add_argument(
        "--version", action=ShowVersion, nargs=0, help="show the version and the instruction set"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=summary)
            if name == arguments[0]:
                configure(name, command)
        options = parser.parse_args(arguments)
        status: int | None = options.run(options)
        sys.stdout.flush()
        return status or 0
    except CoachwhipError as error:
        print(f"coachwhip: {error}", file=sys.stderr)
        return MISUSED if isinstance(error, SettingError) else FAILED
    except BrokenPipeError:  # As in `coachwhip ... | head`. Python flushes once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"coachwhip: {place}{error.strerror or error}", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
