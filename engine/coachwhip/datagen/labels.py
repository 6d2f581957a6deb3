"""A position's label: the teacher's evaluation, mended where it is known to fall short."""

from coachwhip.board.moves import NO_MOVE
from coachwhip.board.pieces import KING, KNIGHT
from coachwhip.board.position import Position, pieces
from coachwhip.board.see import EXCHANGE_VALUES
from coachwhip.datagen.samples import HAS_HINTS, HINT_SCALE, HINTS, SIDE_LINE, Sample, pack
from coachwhip.datagen.stockfish.nnue_eval import FIRST_ONE, final_value
from coachwhip.evaluation.accumulator import Accumulators
from coachwhip.evaluation.layers import Neurons
from coachwhip.evaluation.network import Network
from coachwhip.native.intrinsics import divide, local, popcount
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int, Record, Span
from coachwhip.tablebase.dtm import DistanceTable, value_of
from coachwhip.tablebase.values import DRAW, NO_VALUE, is_win, plies_to_mate

# The teacher's units in one pawn of a shard.
UNITS_PER_PAWN = 435
# What an ending that the tables call won scores at least, less a centipawn for each ply to mate.
WON_ENDING = 500
# From the first of these scores to the second, spare material begins to count.
DECIDED, WHOLLY_DECIDED = 300, 450
# The teacher's scores level off sooner when the loser is to move.
LOSERS_SHIFT = 80
# A neuron's output stops changing at a sum of 1, so a hint need not go much further.
MOST_HINT = 13 * HINT_SCALE // 10


class Labels(Record):
    accumulators: Accumulators  # First, so that it starts on a cache line.
    teacher: Network
    shelf: Span[DistanceTable]


@kernel
def corrected(score: Int, shelf: Span[DistanceTable], position: Position) -> Int:
    exact = NO_VALUE if position.castling_rooks else value_of(shelf, position)
    if exact == NO_VALUE:
        return score
    if exact == DRAW:
        return 0
    least = WON_ENDING - plies_to_mate(exact)
    return max(score, least) if is_win(exact) else min(score, -least)


@kernel
def with_surplus(score: Int, position: Position) -> Int:
    """The teacher learnt chances of winning, to which a spare knight is as good as a queen."""
    leader, surplus = position.side ^ (score < 0), -EXCHANGE_VALUES[KNIGHT]
    for kind in range(KING):
        surplus += EXCHANGE_VALUES[kind] * popcount(pieces(position, leader, kind))
        surplus -= EXCHANGE_VALUES[kind] * popcount(pieces(position, leader ^ 1, kind))
    lead = score if score > 0 else LOSERS_SHIFT - score
    sureness = max(0, min(lead, WHOLLY_DECIDED) - DECIDED)
    bonus = max(surplus, 0) * sureness // (WHOLLY_DECIDED - DECIDED)
    return score + bonus if score > 0 else score - bonus


@kernel
def label(labels: Labels, position: Position, sample: Sample) -> None:
    """The side to move must not be in check."""
    first = local(Neurons)
    value = final_value(labels.accumulators, labels.teacher, position, first)
    score = corrected(divide(100 * value, UNITS_PER_PAWN), labels.shelf, position)
    pack(position, with_surplus(score, position), NO_MOVE, sample)
    sample.result = SIDE_LINE
    sample.flags |= HAS_HINTS
    for neuron in range(HINTS):
        hint = (first.sums[neuron] * HINT_SCALE + FIRST_ONE // 2) // FIRST_ONE
        sample.hints[neuron] = max(-MOST_HINT, min(hint, MOST_HINT))
