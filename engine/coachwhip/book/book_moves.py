"""Playing from a Polyglot book."""

import random
from collections import Counter
from pathlib import Path
from typing import Literal, Self

import chess

from coachwhip.board.bitboards import NO_SQUARE
from coachwhip.board.conversion import decode_move, encode_move, passed_square, position_from
from coachwhip.book.book_file import map_book
from coachwhip.book.polyglot import ENTRY, first_entry, polyglot_key
from coachwhip.native.memory import span_of
from coachwhip.native.program import Program
from coachwhip.resources import shipped_folder

# A program that probes books lists these among its entry points, beside SETUP_ENTRIES.
ENTRIES = (polyglot_key, first_entry)

# Far more than a position has moves. It bounds the time that a damaged book can take.
MAX_ENTRIES_A_POSITION = 1024


def built_in_book() -> Path:
    return shipped_folder("book") / "coachwhip.bin"


def key_of(board: chess.Board, program: Program) -> int:
    return program[polyglot_key](position_from(board, program), passed_square(board) or NO_SQUARE)


def legal_book_move(board: chess.Board, code: int) -> chess.Move | None:
    """With castling as the board writes it. Keys can collide, so a code may be any sixteen bits."""
    promoted = code >> 12
    move = chess.Move(code >> 6 & 63, code & 63, chess.PAWN + promoted if promoted else None)
    # python-chess's own test of one move lets a pawn promote to anything.
    if promoted > chess.QUEEN - chess.PAWN or not board.is_legal(move):
        return None
    return decode_move(encode_move(board, move), board.chess960)


class Book:
    """A memory-mapped book: the built-in one if `path` is None. Raises FileError."""

    def __init__(self, path: Path | None, program: Program) -> None:
        self.path = path or built_in_book()
        self._program = program
        self._contents = map_book(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._contents.close()

    def weights(self, board: chess.Board) -> dict[chess.Move, int]:
        """The book's legal moves, heaviest first. A weight of 0 means "do not play"."""
        contents = self._contents
        if contents.size() < len(contents):  # Cut short since it was opened: a read would crash.
            return {}
        key = key_of(board, self._program)
        start = self._program[first_entry](span_of(contents), key) * ENTRY.size
        entries = contents[start : start + MAX_ENTRIES_A_POSITION * ENTRY.size]
        weights: Counter[chess.Move] = Counter()
        for entry_key, code, weight, _ in ENTRY.iter_unpack(entries):
            if entry_key != key:
                break
            if move := legal_book_move(board, code):
                weights[move] += weight
        return dict(weights.most_common())

    def choose(
        self,
        board: chess.Board,
        allowed_moves: list[chess.Move],
        selection: Literal["weighted", "best"],
        chooser: random.Random,
    ) -> chess.Move | None:
        """One of `allowed_moves`, or None if the book recommends none of them."""
        weights = self.weights(board)
        moves = [move for move, weight in weights.items() if weight and move in allowed_moves]
        if not moves:
            return None
        if selection == "best":
            return moves[0]
        return chooser.choices(moves, [weights[move] for move in moves])[0]
