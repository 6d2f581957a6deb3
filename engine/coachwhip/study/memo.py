"""Memoisation for alpha-beta, which chess programs call a transposition table.

A search that was cut off proves only a bound, so an entry holds a lower and an upper one. Each
depth has entries of its own: a deeper result would be better, but it would not be minimax's.
"""

from coachwhip.board.moves import NO_MOVE, Move
from coachwhip.board.zobrist import Key, scramble
from coachwhip.native.intrinsics import multiply_high
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Float, Int, Record, Span, size_of
from coachwhip.native.memory import reserve, span_of

UNBOUNDED = 1e300


class MemoEntry(Record):
    tag: Key
    at_least: Float
    at_most: Float
    best_move: Move


class Memo(Record):
    entries: Span[MemoEntry]
    era: Int  # Part of every tag, so that changing it forgets everything at once.


def new_memo(size: int) -> Memo:
    return Memo(entries=span_of(reserve(size * size_of(MemoEntry))))


@kernel
def recall(memo: Memo, key: Key, depth: Int) -> MemoEntry:
    """What is known of a position at this depth. It takes the place of any other in its slot."""
    tag = key ^ scramble(-256 * memo.era - depth - 2)  # The board's own keys count upwards.
    entry = memo.entries[multiply_high(tag, len(memo.entries))]
    if entry.tag != tag:
        entry.tag, entry.best_move = tag, NO_MOVE
        entry.at_least, entry.at_most = -UNBOUNDED, UNBOUNDED
    return entry


@kernel
def note_value(entry: MemoEntry, value: Float, alpha: Float, beta: Float) -> None:
    """`value` came from a search with this window. Inside the window it is exact."""
    if value > alpha:
        entry.at_least = value
    if value < beta:
        entry.at_most = value
