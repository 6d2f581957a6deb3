"""From the hidden layer to a score. All in integers, so every CPU gives the same."""

from coachwhip.board.pieces import BLACK, WHITE
from coachwhip.board.position import Position, count_men
from coachwhip.evaluation.accumulator import Accumulators, bring_up_to_date
from coachwhip.evaluation.network import FULL_ACTIVATION, MAX_EVALUATION, Network, output_for
from coachwhip.native.intrinsics import divide, part
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import I32, Int
from coachwhip.native.vectors import (
    I16_LANES,
    broadcast,
    load_vector,
    max_lanes,
    min_lanes,
    multiply_pairs,
    sum_of_lanes,
)


@kernel
def evaluate(accumulators: Accumulators, network: Network, position: Position) -> Int:
    """For the side to move. The position is the one that the moves pushed so far lead to."""
    bring_up_to_date(accumulators, network, position, WHITE)
    bring_up_to_date(accumulators, network, position, BLACK)
    sums, width = accumulators.stack[accumulators.top].sums, network.width
    our_sums, their_sums = sums[position.side], sums[position.side ^ 1]
    output = output_for(count_men(position))
    weights = part(network.output_weights, 2 * output * width, 2 * width)

    total = broadcast(I32, 0)
    for at in range(0, width, I16_LANES):
        ours = min_lanes(max_lanes(load_vector(our_sums, at), 0), FULL_ACTIVATION)
        theirs = min_lanes(max_lanes(load_vector(their_sums, at), 0), FULL_ACTIVATION)
        # Squaring first would overflow 16 bits; weighting first does not.
        total += multiply_pairs(ours * load_vector(weights, at), ours)
        total += multiply_pairs(theirs * load_vector(weights, width + at), theirs)
    score = divide(sum_of_lanes(total) + network.output_biases[output], network.output_divisor)
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))
