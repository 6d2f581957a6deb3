"""Adds a file, or pasted text, to the library: games of PGN, or one position."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chess

from coachwhip.board.continuation import board_reached
from coachwhip.errors import FileError, PositionError
from coachwhip.gui.library import Library, blank_game
from coachwhip.pgn.games import readable_games
from coachwhip.pgn.move_tree import Node, with_tree
from coachwhip.pgn.passages import is_game, passages_in

MAX_BYTES, MAX_GAMES = 16 << 20, 10_000
TOO_LARGE = f"it is larger than {MAX_BYTES >> 20} MB: split it into smaller files"

_LIKE_A_FEN = re.compile(r"""\s*["']?(startpos\b|\w+(/\w+){3})""")


@dataclass
class Imported:
    numbers: list[int] = field(default_factory=list)
    new: int = 0
    remarks: list[str] = field(default_factory=list)
    """What was left out or assumed."""


def import_file(library: Library, path: Path) -> Imported:
    """Raises CoachwhipError, and adds nothing, if it is too large or has nothing to add."""
    done = Imported()
    passages = list(_within_limit(passages_in(path, None, done.remarks.append)))
    if _LIKE_A_FEN.match(text := "".join(passages).strip()):
        if len(text.splitlines()) > 1:
            raise PositionError("a FEN is one line: give one position at a time")
        number = _add_position(library, board_reached(text, None, done.remarks.append))
        return Imported([number], 1, done.remarks)
    texts = list(filter(is_game, passages))
    if len(texts) > MAX_GAMES:
        raise FileError(f"it has {len(texts):,} games, and the limit is {MAX_GAMES:,} at a time")
    if not (games := list(readable_games(texts, done.remarks.append))):
        raise PositionError(done.remarks[-1] if texts else "it has no game of PGN, and no FEN")
    with library.store.transaction():
        added = [library.add(game) for game in games]
    done.numbers = list(dict.fromkeys(number for number, _ in added))
    done.new = sum(is_new for _, is_new in added)
    return done


def _within_limit(passages: Iterator[str]) -> Iterator[str]:
    """A compressed file is measured as it is unpacked."""
    length = 0
    for passage in passages:
        if (length := length + len(passage)) > MAX_BYTES:
            raise FileError(TOO_LARGE)
        yield passage


def _add_position(library: Library, end: chess.Board) -> int:
    """With any moves that came after the FEN."""
    board, node = end.root(), (root := Node())
    blank = blank_game(board)
    for move in end.move_stack:
        node = node.add(board, move)
    return library.add_board(with_tree(blank, root))
