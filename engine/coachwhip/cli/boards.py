"""Draws a board: in colour on a terminal, and in plain letters anywhere else."""

from collections.abc import Iterable

import chess
from rich.console import Console
from rich.text import Text

# Dark square, then light. Each is a mid-tone, on which both white and black pieces can be seen.
PLAIN = ("#875f3c", "#af875f")
LAST_MOVE = ("#878700", "#afaf00")
MARKED = ("#5f87af", "#5fafd7")
CHECK = ("#d75f5f", "#d75f5f")
INK = {chess.WHITE: "bold #ffffff", chess.BLACK: "#000000"}


def plain_console(stderr: bool = False) -> Console:
    """A console that prints a string as it is, so that a name such as `[b]` stays text."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_row(console: Console, row: Text) -> None:
    """By way of `print`, which a progress bar makes room for, as it does not for a console."""
    with console.capture() as captured:
        console.print(row, soft_wrap=True)
    print(captured.get(), end="", flush=True)


def draw_board(
    console: Console,
    board: chess.BaseBoard,
    bottom: chess.Color = chess.WHITE,
    marked: Iterable[chess.Square] = (),
) -> Text:
    """With the last move and a check picked out. Without colour, an empty marked square is `*`."""
    has_colour = console.color_system is not None and not console.no_color
    has_figurines = has_colour and console.encoding.startswith("utf") and not console.legacy_windows
    shades = dict.fromkeys(marked, MARKED) | _highlights(board)
    files = range(8) if bottom == chess.WHITE else range(7, -1, -1)
    text = Text(no_wrap=True)
    for rank in reversed(files):
        text.append(f"{rank + 1} ", "dim")
        for file in files:
            square = chess.square(file, rank)
            piece, shade = board.piece_at(square), shades.get(square, PLAIN)
            if has_colour:
                ink = INK[piece.color] if piece else ""
                symbol = _symbol(piece, has_figurines)
                text.append(f" {symbol} ", f"{ink} on {shade[(file + rank) % 2]}")
            else:
                text.append(f" {piece.symbol() if piece else '*' if shade is MARKED else '.'}")
        text.append("\n")
    gap = "  " if has_colour else " "
    return text.append("   " + gap.join(chess.FILE_NAMES[file] for file in files), "dim")


def _highlights(board: chess.BaseBoard) -> dict[chess.Square, tuple[str, str]]:
    shades = {}
    if isinstance(board, chess.Board):
        if board.move_stack and (move := board.peek()):
            shades = {move.from_square: LAST_MOVE, move.to_square: LAST_MOVE}
        if board.is_check() and (king := board.king(board.turn)) is not None:
            shades[king] = CHECK
    return shades


def _symbol(piece: chess.Piece | None, has_figurines: bool) -> str:
    """Both sides get the solid figurines, and the ink tells them apart."""
    if piece is None:
        return " "
    return chess.UNICODE_PIECE_SYMBOLS[piece.symbol().lower()] if has_figurines else piece.symbol()
