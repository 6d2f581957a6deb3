"""Pieces of argument parsing that several commands share."""

import argparse
from collections.abc import Callable
from typing import Any

from coachwhip.errors import SettingError
from coachwhip.files.quotations import quoted

HUGE = 2**62

Bounds = tuple[int, int]


def whole_number(least: int, most: int = HUGE) -> Callable[[str], int]:
    """An argparse type. It also reads 100_000 and 1e8."""

    def convert(text: str) -> int:
        try:
            number = float(text) if "e" in text.lower() else int(text)
            if least <= number <= most and number == int(number):
                return int(number)
        except ValueError:
            pass
        bounds = f"of at least {least}" if most == HUGE else f"from {least} to {most}"
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {bounds}")

    return convert


def option_pair(text: str) -> tuple[str, str]:
    """An argparse type for `--option NAME=VALUE`."""
    name, equals, value = text.partition("=")
    if not equals or not name.strip() or "\n" in text or "\r" in text:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not NAME=VALUE")
    return name.strip(), value.strip()


def add_subcommand(
    subcommands: Any, name: str, summary: str, example: str, run: Callable[..., int | None]
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = subcommands.add_parser(
        name, help=summary, description=summary, epilog=f"example:\n  {example}"
    )
    parser.set_defaults(run=run)
    return parser


def add_number(
    parser: Any, flag: str, meaning: str, bounds: Bounds = (1, HUGE), default: int | None = None
) -> None:
    """To a parser, or to a group of its arguments."""
    text = meaning if default is None else f"{meaning} (default: {default})"
    parser.add_argument(flag, type=whole_number(*bounds), default=default, metavar="N", help=text)


def add_uci_options(parser: Any, meaning: str) -> None:
    parser.add_argument(
        "--option",
        type=option_pair,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"{meaning}; may be repeated",
    )


def add_force(parser: argparse.ArgumentParser) -> None:
    """For `outputs.Output`."""
    parser.add_argument(
        "--force", action="store_true", help="replace an output that is not as this command left it"
    )


def add_encoding(parser: argparse.ArgumentParser) -> None:
    """For `texts.open_text`."""

    def encoding(name: str) -> str:
        try:
            "".encode(name)
        except LookupError:
            raise argparse.ArgumentTypeError(f"{name!r} is not an encoding") from None
        return name

    parser.add_argument(
        "--encoding", type=encoding, metavar="NAME", help="of the input, such as cp1251 or utf-8"
    )


def refuse(options: argparse.Namespace, flags: list[str], subject: str) -> None:
    for flag in flags:
        if getattr(options, flag) not in (None, False):
            raise SettingError(f"--{flag} is only for {subject}")
