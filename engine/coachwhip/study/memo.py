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


class Finding(Record):
    tag: Key
    at_least: Float
    at_most: Float
    best_move: Move


class Memo(Record):
    findings: Span[Finding]
    era: Int  # Part of every tag, so that changing it forgets everything at once.


def new_memo(size: int) -> Memo:
    return Memo(findings=span_of(reserve(size * size_of(Finding))))


@kernel
def recall(memo: Memo, key: Key, depth: Int) -> Finding:
    """What is known of a position at this depth. It takes the place of any other in its slot."""
    tag = key ^ scramble(-256 * memo.era - depth - 2)  # The board's own keys count upwards.
    finding = memo.findings[multiply_high(tag, len(memo.findings))]
    if finding.tag != tag:
        finding.tag, finding.best_move = tag, NO_MOVE
        finding.at_least, finding.at_most = -UNBOUNDED, UNBOUNDED
    return finding


@kernel
def note_value(finding: Finding, value: Float, alpha: Float, beta: Float) -> None:
    """`value` came from a search with this window. Inside the window it is exact."""
    if value > alpha:
        finding.at_least = value
    if value < beta:
        finding.at_most = value
