"""Draws the game of `coachwhip play`: the board, and the names, clocks and last moves."""

from collections.abc import Iterable, Sequence

import chess
from rich.console import Console
from rich.text import Text

from coachwhip.cli.boards import draw_board
from coachwhip.cli.search_arguments import printable
from coachwhip.pgn.games import Ply
from coachwhip.play.sitting import Sitting
from coachwhip.play.time_control import clock_face

RECENT_MOVES = 6
MOVE_WIDTH = 8
NAME_WIDTH = 40


def show_game(
    console: Console, sitting: Sitting, bottom: chess.Color, marked: Iterable[chess.Square]
) -> None:
    margin = [
        _name_and_clock(sitting, not bottom),
        *map(Text, _recent_moves(sitting.record.game.plies)),
        _name_and_clock(sitting, bottom),
    ]
    *ranks, files = draw_board(console, sitting.board, bottom, marked).split()
    rows = [rank + Text("   ") + words for rank, words in zip(ranks, margin, strict=True)]
    for row in [Text(), *rows, files, Text()]:
        if console.color_system is None:
            row.rstrip()
        console.print(row, no_wrap=True, overflow="ellipsis")


def _name_and_clock(sitting: Sitting, side: chess.Color) -> Text:
    seconds = sitting.seconds_left(side)
    clock = "" if seconds is None else f"[{clock_face(seconds)}] "
    return Text(clock + printable(sitting.names[side], NAME_WIDTH), "bold")


def _recent_moves(plies: Sequence[Ply]) -> list[str]:
    """As many rows as fit between the names."""
    rows: list[str] = []
    for ply in plies:
        if ply.colour == chess.WHITE or not rows:
            skipped = "" if ply.colour == chess.WHITE else "...".ljust(MOVE_WIDTH)
            rows.append(f"{ply.number:>3}. {skipped}")
        rows[-1] += ply.san.ljust(MOVE_WIDTH)
    return (rows[-RECENT_MOVES:] + [""] * RECENT_MOVES)[:RECENT_MOVES]
