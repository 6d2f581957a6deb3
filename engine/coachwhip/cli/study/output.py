"""What the study commands share: their tables, their pictures and their first start."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from coachwhip.cli.arguments import add_force
from coachwhip.cli.boards import plain_console
from coachwhip.cli.progress import warn
from coachwhip.files.outputs import Output
from coachwhip.study.program import STUDY

UNWRAPPED = 10_000


def load_kernels() -> None:
    STUDY.load(lambda: warn("compiling the study's kernels, which happens once"))


def study_console() -> Console:
    console = plain_console()
    if not console.is_terminal:
        console.width = UNWRAPPED
    return console


def print_table(
    console: Console, headings: Sequence[str], rows: Iterable[Sequence[str]], texts: Iterable[int]
) -> None:
    """The columns numbered in `texts` are set to the left, and the rest to the right."""
    lines = box.SIMPLE_HEAD if console.is_terminal else None
    table, left = Table(box=lines, show_edge=False, pad_edge=False), set(texts)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="left" if index in left else "right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    print_trimmed(console, table)


def print_trimmed(console: Console, table: Table) -> None:
    """In a pipe, without the spaces that rich leaves at the end of a line."""
    if console.is_terminal:
        console.print(table)
        return
    for line in console.render_lines(table, pad=False):
        print("".join(segment.text for segment in line).rstrip())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def add_picture(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--svg", type=Path, metavar="FILE", help=meaning)
    add_force(parser)


def picture_asked(options: argparse.Namespace, command: str) -> Output | None:
    return Output(options.svg, command, force=options.force) if options.svg else None
