"""Prints rows in aligned columns."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from coachwhip.cli.boards import plain_console

UNWRAPPED = 10_000


def table_console(may_wrap: bool = True) -> Console:
    """Nothing is wrapped in a pipe."""
    console = plain_console()
    if not (may_wrap and console.is_terminal):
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
