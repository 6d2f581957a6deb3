"""A position that is followed by moves, as in UCI's `position fen FEN moves e2e4 e7e5`."""

import re
from collections.abc import Callable

import chess

from coachwhip.board.notation import board_for, move_words, read_move, read_position

KEYWORD = "moves"
# Only where EPD would have an opcode, because a comment may well say "White moves first".
_WITH_MOVES = re.compile(
    r"""(\s*(?:\S+\s+){1,4}?(?:[+-]?[0-9]+\s+)*|(?:[^"]|"[^"]*")*?;\s*)"""
    rf"""{KEYWORD}(?![^\s;])([^;]*)""",
    re.IGNORECASE,
)


def board_reached(
    position: chess.Board | str,
    chess960: bool | None = None,
    warn: Callable[[str], None] | None = None,
) -> chess.Board:
    """A board is returned as it is. Text is read, and any moves in it are played."""
    if not isinstance(position, str):
        return board_for(position)
    if not (found := may_have_moves(position) and _WITH_MOVES.match(position.strip().strip("\"'"))):
        return read_position(position, chess960, warn)
    return play_moves(read_position(found[1], chess960, warn), found[2])


def play_moves(board: chess.Board, *texts: str) -> chess.Board:
    for word in move_words(" ".join(texts)):
        board.push(read_move(board, word))
    return board


def may_have_moves(text: str) -> bool:
    return KEYWORD in text.lower()
