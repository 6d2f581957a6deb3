"""The network in floating point: its loss, and the loss's gradient.

Samples that were stored together are nearly the same position. So they are taken in short chains,
and each one's hidden layer is updated from the one before, as in the engine. That touches a third
as many rows of weights as summing each afresh.
"""

from typing import Annotated

from coachwhip.board.bitboards import Bitboard, bit, without_lowest
from coachwhip.board.pieces import KING, PIECES, piece_of
from coachwhip.evaluation.network import MAX_WIDTH, input_of, output_for, row_of, view_of
from coachwhip.native.intrinsics import clear, local, lowest_bit, part, popcount
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import F32, I32, U8, Array, Bool, Float, Int, Record, Span
from coachwhip.native.vectors import (
    F32_LANES,
    broadcast,
    keep_where_less,
    load_vector,
    max_lanes,
    min_lanes,
    store_vector,
    sum_of_lanes,
)
from coachwhip.training.samples import BLACK_TO_MOVE, SIDE_LINE, Sample, piece_of_man

CHAIN = 8
# The output is the log-odds of the game's points, and one unit of it is this many centipawns.
CENTIPAWNS_PER_LOGIT = 160


class Layers(Record):
    """Weights, or their gradients, laid out as in `Network`."""

    hidden_biases: Span[F32]
    input_weights: Span[F32]
    output_weights: Span[F32]
    output_biases: Span[F32]


class Link(Record):
    """One side's view of one sample, and how it differs from that of the sample before."""

    sums: Annotated[Array[F32], MAX_WIDTH + F32_LANES]  # The spare lanes spread cache sets.
    rows: Annotated[Array[I32], 64]
    signs: Annotated[Array[F32], 64]
    count: Int
    view: Int
    padding: Annotated[Array[U8], 48]


class Men(Record):
    by_piece: Annotated[Array[Bitboard], PIECES]


class Learner(Record):
    """One thread's state."""

    links: Annotated[Array[Array[Link]], CHAIN, 2]
    # By side: the slope of the loss against the sums, totalled from the chain's end.
    slopes: Annotated[Array[Array[F32]], 2, MAX_WIDTH]
    king_buckets: Annotated[Array[U8], 64]
    weights: Layers
    gradients: Layers
    result_share: Float


@kernel
def logistic(logit: Float) -> Float:
    """Kernels have no `exp`: take the series at a 64th of the argument, and square six times."""
    x = -max(-20.0, min(logit, 20.0)) / 64
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x / 120))))
    for _ in range(6):
        power *= power
    return 1 / (1 + power)


@kernel
def target_of(sample: Sample, result_share: Float) -> Float:
    points = logistic(sample.score / CENTIPAWNS_PER_LOGIT)
    if sample.result == SIDE_LINE:
        return points
    return points + result_share * (sample.result / 2 - points)


@inline_kernel
def add_scaled(target: Span[F32], base: Span[F32], row: Span[F32], scale: Float) -> None:
    for at in range(0, len(row), F32_LANES):
        store_vector(target, at, load_vector(base, at) + load_vector(row, at) * scale)


@inline_kernel
def note_rows(link: Link, view: Int, piece: Int, squares: Bitboard, sign: Float) -> None:
    while squares:
        link.rows[link.count] = row_of(view, input_of(piece, lowest_bit(squares)))
        link.signs[link.count] = sign
        link.count += 1
        squares = without_lowest(squares)


@kernel
def sum_inputs(learner: Learner, chain: Span[Sample]) -> None:
    width = len(learner.weights.hidden_biases)
    men, earlier = local(Men), local(Men)
    clear(men)
    for step in range(len(chain)):
        earlier.by_piece = men.by_piece
        clear(men)
        squares = chain[step].occupied
        for index in range(popcount(squares)):
            men.by_piece[piece_of_man(chain[step], index)] |= bit(lowest_bit(squares))
            squares = without_lowest(squares)
        for side in range(2):
            link, last = learner.links[step][side], learner.links[max(step - 1, 0)][side]
            king = lowest_bit(men.by_piece[piece_of(side, KING)])
            link.view = view_of(learner.king_buckets, side, king)
            link.count = 0
            for piece in range(PIECES):
                now, before = men.by_piece[piece], earlier.by_piece[piece]
                kept = now & before if link.view == last.view else 0
                note_rows(link, link.view, piece, now ^ kept, 1.0)
                note_rows(link, last.view, piece, before ^ kept, -1.0)
            base = part(last.sums, 0, width) if step else learner.weights.hidden_biases
            for index in range(link.count):
                row = part(learner.weights.input_weights, link.rows[index] * width, width)
                add_scaled(link.sums, base, row, link.signs[index])
                base = part(link.sums, 0, width)
            if not link.count:  # The same men again.
                add_scaled(link.sums, base, base, 0.0)


@inline_kernel
def output_start(sample: Sample, side: Int, width: Int) -> Int:
    return (
        2 * output_for(popcount(sample.occupied)) + (side ^ sample.flags & BLACK_TO_MOVE)
    ) * width


@kernel
def output_logit(learner: Learner, sample: Sample, step: Int) -> Float:
    width = len(learner.weights.hidden_biases)
    total = broadcast(F32, 0)
    for side in range(2):
        sums = learner.links[step][side].sums
        weights = part(learner.weights.output_weights, output_start(sample, side, width), width)
        subtotal = broadcast(F32, 0)
        for at in range(0, width, F32_LANES):
            active = min_lanes(max_lanes(load_vector(sums, at), 0), 1)
            subtotal += active * active * load_vector(weights, at)
        total += subtotal
    logit: Float = sum_of_lanes(total)
    return logit + learner.weights.output_biases[output_for(popcount(sample.occupied))]


@kernel
def propagate_back(learner: Learner, sample: Sample, step: Int, slope: Float) -> None:
    """A row that a link adds stays in every later sample, so its gradient is the running total."""
    width, gradients = len(learner.weights.hidden_biases), learner.gradients
    gradients.output_biases[output_for(popcount(sample.occupied))] += slope
    for side in range(2):
        link, slopes = learner.links[step][side], part(learner.slopes[side], 0, width)
        weights = part(learner.weights.output_weights, output_start(sample, side, width), width)
        outputs = part(gradients.output_weights, output_start(sample, side, width), width)
        for at in range(0, width, F32_LANES):
            active = min_lanes(max_lanes(load_vector(link.sums, at), 0), 1)
            store_vector(outputs, at, load_vector(outputs, at) + active * active * slope)
            through = keep_where_less(active * load_vector(weights, at) * (2 * slope), active, 1)
            store_vector(slopes, at, load_vector(slopes, at) + through)
        for index in range(link.count):
            row = part(gradients.input_weights, link.rows[index] * width, width)
            add_scaled(row, row, slopes, link.signs[index])
        if step == 0:
            add_scaled(gradients.hidden_biases, gradients.hidden_biases, slopes, 1.0)


@kernel
def total_loss(learner: Learner, samples: Span[Sample], starts: Span[I32], learns: Bool) -> Float:
    """The sum of squared errors over the chains that begin at `starts`.

    With `learns`, its gradient is added to the learner's.
    """
    loss = 0.0
    for number in range(len(starts)):
        chain = part(samples, starts[number], min(CHAIN, len(samples) - starts[number]))
        sum_inputs(learner, chain)
        for side in range(2):
            clear(part(learner.slopes[side], 0, len(learner.weights.hidden_biases)))
        for step in range(len(chain) - 1, -1, -1):
            points = logistic(output_logit(learner, chain[step], step))
            error = points - target_of(chain[step], learner.result_share)
            loss += error * error
            if learns:
                propagate_back(learner, chain[step], step, 2 * error * points * (1 - points))
    return loss
