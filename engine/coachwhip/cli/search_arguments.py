"""The arguments that set up an engine and limit its search, for `play`, `analyse` and `epd`."""

import argparse
import os
from pathlib import Path
from typing import Any

from coachwhip.cli.arguments import add_number, add_uci_options
from coachwhip.cli.progress import warn
from coachwhip.driver.limits import Limits
from coachwhip.errors import SettingError
from coachwhip.files.quotations import quoted
from coachwhip.uci.options import find_option

LEAST_SECONDS, MOST_SECONDS = 0.001, 1_000_000
LIKE_MILLISECONDS = 10  # UCI's movetime is in those, so a bare number this large may be a slip.
MAX_DEPTH_ASKED = 1000
MAX_JOBS = 256


def seconds(text: str) -> float:
    """An argparse type. It reads 0.5, 0.5s and 500ms."""
    try:
        value = float(text[:-2]) / 1000 if text.endswith("ms") else float(text.removesuffix("s"))
        if LEAST_SECONDS <= value <= MOST_SECONDS:
            if text.isdigit() and value >= LIKE_MILLISECONDS:
                warn(f"taking {text} as seconds; for milliseconds, write {text}ms")
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"{quoted(text)} is not a number of seconds from {LEAST_SECONDS} to {MOST_SECONDS}"
    )


def add_search_arguments(parser: argparse.ArgumentParser, time_help: str) -> None:
    group = parser.add_argument_group("search", "The first limit that is reached ends a search.")
    group.add_argument("--movetime", type=seconds, metavar="SECONDS", help=time_help)
    add_number(group, "--depth", "plies", (1, MAX_DEPTH_ASKED))
    add_number(group, "--nodes", "nodes")
    add_uci_options(group, "a UCI option, such as Hash=256")


def limits_from(options: argparse.Namespace, default: Limits) -> Limits:
    limits = Limits(movetime=options.movetime, depth=options.depth, nodes=options.nodes)
    return default if limits.is_unbounded else limits


def settings_from(options: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `Engine`. A movetime is used in full, as no host is waiting."""
    settings: dict[str, Any] = {"move_overhead_ms": 0}
    for name, value in options.option:
        option = find_option(name)
        if not option.setting:
            raise SettingError(f"the option {option.name} is only for a UCI host")
        settings[option.setting] = option.read(value)
    return settings


def files_in_options(options: argparse.Namespace) -> list[Path]:
    """Such as BookFile's: the engine reads them, so they are inputs."""
    # A long value is too long a name for Path.is_file.
    return [Path(value) for _, value in options.option if os.path.isfile(value)]  # noqa: PTH113


def printable(text: str, width: int) -> str:
    """Users' text for a column: no wider, and with nothing that would steer the terminal."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= width else text[: width - 3] + "..."
