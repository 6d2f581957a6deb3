"""Takes positions from a caller's iterable, a batch at a time, and sets them up for the kernels."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import chess

from coachwhip.board.continuation import board_reached, may_have_moves
from coachwhip.board.conversion import position_from, tidied
from coachwhip.board.fen import END_OF_FEN, Setup, read_fens
from coachwhip.board.situation import Situation
from coachwhip.driver.program import ENGINE
from coachwhip.errors import PositionError
from coachwhip.native.memory import span_of

Positions = Iterable[chess.Board | str]
OnError = Callable[[PositionError], object]

_END = chr(END_OF_FEN)


def records(kind: Any, count: int) -> Any:
    """A ctypes array. The length is rounded up, because each length is a class, slow to make."""
    return (kind * (1 << count.bit_length()))()


def first_of(elements: Any, count: int, start: int = 0) -> Any:
    """A span of `count` of an array's records."""
    view = memoryview(elements)
    return span_of(view.cast("B")[start * view.itemsize : (start + count) * view.itemsize])


class Batch:
    def __init__(self, items: list[Any], first_index: int, needs_history: bool) -> None:
        """The boards among the items are this batch's own."""
        self.size = len(items)
        self.first_index = first_index
        self.setups = records(Setup, self.size)
        self.errors: dict[int, PositionError] = {}
        """By place in the batch, in order."""
        self._items = items
        self._needs_history = needs_history
        if ENGINE[read_fens](span_of(_as_text(items)), first_of(self.setups, self.size)):
            for place in range(self.size):
                if not self.setups[place].is_playable:
                    self._set_up_slowly(place)

    def board(self, place: int) -> chess.Board:
        return tidied(board_reached(self._items[place]))

    def _set_up_slowly(self, place: int) -> None:
        """A board, text that is not plain, or something bad, whose cause Python can name."""
        setup = self.setups[place]
        try:
            board = board_reached(self._items[place])
            if self._needs_history and board.move_stack:
                situation = Situation(board, ENGINE)
                setup.position = situation.position
                setup.earlier_keys = span_of(situation.earlier_keys)
            else:
                setup.position = position_from(board, ENGINE)
        except PositionError as error:
            self.errors[place] = PositionError(str(error), self.first_index + place)
            return
        setup.is_playable, setup.is_chess960 = True, board.chess960


def _as_text(items: list[Any]) -> bytes:
    """What the kernel cannot read is left empty, and so is refused."""
    try:
        text = _END.join(items)
        if _is_plain(text) and text.count(_END) == len(items) - 1:
            return (text + _END).encode()
    except TypeError:
        pass
    plain = (isinstance(item, str) and _is_plain(item) and _END not in item for item in items)
    return "".join(
        item + _END if is_plain else _END for item, is_plain in zip(items, plain, strict=True)
    ).encode()


def _is_plain(text: str) -> bool:
    return text.isascii() and not may_have_moves(text)


def iterator_of(positions: Positions) -> Iterator[Any]:
    if isinstance(positions, str | bytes | chess.Board):
        raise PositionError("many positions are wanted here: put a single one in a list")
    return iter(positions)


def batches_of(
    positions: Iterator[Any], sizes: Iterable[int], history_plies: int
) -> Iterator[Batch]:
    """If the iterator raises an error, the positions before it still come first."""
    taken = 0
    for size in sizes:
        items: list[Any] = []
        failure = None
        try:
            # A caller may yield one board again and again, moving on it in between.
            for item in islice(positions, size):
                is_board = type(item) is not str and isinstance(item, chess.Board)
                items.append(_copy_of(item, history_plies) if is_board else item)
        except Exception as error:
            failure = error
        if items:
            yield Batch(items, taken, history_plies > 0)
        if failure:
            raise failure
        if len(items) < size:
            return
        taken += size


def _copy_of(board: chess.Board, history_plies: int) -> chess.Board:
    return board.copy(stack=max(0, min(board.halfmove_clock, history_plies)))
