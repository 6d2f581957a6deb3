"""Training the first layer, a slice of its neurons at a time.

Whole rows would have to come from main memory for every sample. One slice of the rows that a batch
uses stays in the cache for all of it, and threads can work on different slices without a lock.
"""

from typing import Annotated

from coachwhip.evaluation.network import FULL_SUM
from coachwhip.native.intrinsics import clear, local, part, prefetch, square_root
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import F32, I16, I32, Array, Float, Int, Record, Span
from coachwhip.native.vectors import (
    F32_LANES,
    I16_LANES,
    add_clipped,
    broadcast,
    load_as,
    load_short_floats,
    load_vector,
    max_lanes,
    min_lanes,
    store_as_integers,
    store_vector,
)
from coachwhip.trainer.chains import CHAIN, MINUS, PLUS, Chains, Term, link_in, row_in
from coachwhip.trainer.optimiser import STATE, adamw_step

SLICE = I16_LANES
ROW_STATE = len(STATE) * SLICE
# One slice of one chain's sums: by side, link and neuron.
CHAIN_SUMS = 2 * CHAIN * SLICE
ROWS_AHEAD, TERMS_AHEAD = 12, 32
SPARE_TERMS = 256  # That can be read past the last one.
SIGNS = table(I16, (2, SLICE), lambda sign, _: -1 if sign == MINUS else 1)

LISTS_TO_MEASURE, FLOOR_SHARE, LEAST_SQUARE = 256, 0.02, 1e-16
UNITS_PER_SLOPE, MOST_UNITS = 8, 32_767

# Keeps a sum of 32 pieces, each with two parameters, and a bias inside 16 bits.
MAX_PARAMETER = 1.97
MAX_THREAT_WEIGHT = 127 / FULL_SUM
SHARED_DECAY = 0.01


class FirstLayer(Record):
    """A weight is its own parameter plus one that it shares with rows like it, its family.

    Rare inputs then learn from common ones.
    """

    rows: Int
    families: Int
    family_of: Span[I32]
    # By slice, and row or family.
    state: Span[F32]
    used_rows: Span[I32]
    # By slice and chain. The heads replace each sum with its slope, as a short float.
    sums: Span[I16]
    sums_per_slice: Int
    rate: Float
    # A row's own parameters are pulled towards zero, or a rare one would learn its games by heart.
    own_decay: Float


class Scratch(Record):
    """One thread's slice. Between steps the gradients are zero."""

    weights: Span[I16]
    gradients: Span[I16]
    units: Annotated[Array[F32], SLICE]  # Of those gradients, by neuron.
    family_gradients: Span[F32]


class Totals(Record):
    by_term: Annotated[Array[Array[I16]], 2 * CHAIN, SLICE]  # By link and sign.


class Row(Record):
    gradients: Annotated[Array[F32], SLICE]


@inline_kernel
def state_of(layer: FirstLayer, number: Int, row: Int) -> Span[F32]:
    return part(layer.state, (number * (layer.rows + layer.families) + row) * ROW_STATE, ROW_STATE)


@inline_kernel
def fetch_ahead(layer: FirstLayer, rows: Span[I16], number: Int, index: Int, floats: Int) -> None:
    row = layer.used_rows[min(index + ROWS_AHEAD, len(layer.used_rows) - 1)]
    prefetch(part(rows, row * SLICE, 1))
    for at in range(0, floats, F32_LANES):
        prefetch(part(state_of(layer, number, row), at, 1))


@kernel
def round_weights(layer: FirstLayer, chains: Chains, scratch: Scratch, number: Int) -> None:
    """To whole numbers, as the engine will have them."""
    for index in range(len(layer.used_rows)):
        fetch_ahead(layer, scratch.weights, number, index, SLICE)
        row = layer.used_rows[index]
        own, shared = state_of(layer, number, row), state_of(layer, number, layer.family_of[row])
        limit = MAX_THREAT_WEIGHT if row >= chains.first_threat_row else 2 * MAX_PARAMETER
        for at in range(0, SLICE, F32_LANES):
            weight = load_vector(own, at) + load_vector(shared, at)
            weight = min_lanes(max_lanes(weight, -limit), limit)
            store_as_integers(scratch.weights, row * SLICE + at, weight * FULL_SUM)


@inline_kernel
def sums_of(layer: FirstLayer, number: Int, index: Int) -> Span[I16]:
    """Of one chain and side."""
    return part(layer.sums, number * layer.sums_per_slice + index * CHAIN * SLICE, CHAIN * SLICE)


@inline_kernel
def fetch_sums(layer: FirstLayer, number: Int, index: Int) -> None:
    for link in range(CHAIN):
        prefetch(part(sums_of(layer, number, index), link * SLICE, 1))


@inline_kernel
def fetch_row(rows: Span[I16], terms: Span[Term], place: Int) -> None:
    prefetch(part(rows, row_in(terms[place + TERMS_AHEAD]) * SLICE, 1))
    prefetch(part(terms, place + SPARE_TERMS - 1, 1))


@kernel
def sum_slice(layer: FirstLayer, chains: Chains, scratch: Scratch, number: Int) -> None:
    round_weights(layer, chains, scratch, number)
    weights, terms = scratch.weights, chains.terms
    for index in range(2 * chains.count):
        sums, total = sums_of(layer, number, index), broadcast(I16, 0)
        fetch_sums(layer, number, index + 2)
        for place in range(chains.lists[index].start, chains.lists[index].end):
            fetch_row(weights, terms, place)
            term = terms[place]
            total += load_vector(weights, row_in(term) * SLICE) * load_vector(SIGNS[term & 1], 0)
            store_vector(sums, link_in(term) * SLICE, total)


@kernel
def choose_units(layer: FirstLayer, chains: Chains, scratch: Scratch, number: Int) -> None:
    """For each neuron, a small part of its usual slope. One that is seldom active has a floor."""
    units, count, measured = scratch.units, min(2 * chains.count, LISTS_TO_MEASURE), 0
    clear(units)
    for step in range(count):
        index = step * 2 * chains.count // count
        for link in range(link_in(chains.terms[chains.lists[index].end - 1]) + 1):
            measured += 1
            for at in range(0, SLICE, F32_LANES):
                slope = load_short_floats(sums_of(layer, number, index), link * SLICE + at)
                store_vector(units, at, load_vector(units, at) + slope * slope)
    floor = LEAST_SQUARE
    for neuron in range(SLICE):
        floor += units[neuron] * FLOOR_SHARE / SLICE
    for neuron in range(SLICE):
        units[neuron] = square_root((units[neuron] + floor) / max(measured, 1)) / UNITS_PER_SLOPE


@kernel
def gather_gradients(layer: FirstLayer, chains: Chains, scratch: Scratch, number: Int) -> None:
    """A row that a link adds stays in every later one, so its gradient is the total from there.

    In 16 bits, twice as many rows fit the cache. The rounding is far below a batch's own noise, and
    a gradient that is too large is clipped, which does AdamW no harm.
    """
    choose_units(layer, chains, scratch, number)
    gradients, terms, totals = scratch.gradients, chains.terms, local(Totals)
    for index in range(2 * chains.count):
        slopes = sums_of(layer, number, index)
        start, end = chains.lists[index].start, chains.lists[index].end
        fetch_sums(layer, number, index + 2)
        for at in range(0, SLICE, F32_LANES):
            total, scale = broadcast(F32, 0), broadcast(F32, 1) / load_vector(scratch.units, at)
            for link in range(link_in(terms[end - 1]), -1, -1):
                total += load_short_floats(slopes, link * SLICE + at) * scale
                clipped = min_lanes(max_lanes(total, -MOST_UNITS), MOST_UNITS)
                store_as_integers(totals.by_term[2 * link + PLUS], at, clipped)
        for link in range(CHAIN):
            plus = load_vector(totals.by_term[2 * link + PLUS], 0)
            store_vector(totals.by_term[2 * link + MINUS], 0, plus * -1)
        for place in range(start, end):
            fetch_row(gradients, terms, place)
            row = part(gradients, row_in(terms[place]) * SLICE, SLICE)
            later = load_vector(totals.by_term[terms[place] & 2 * CHAIN - 1], 0)
            store_vector(row, 0, add_clipped(load_vector(row, 0), later))


@kernel
def learn_slice(layer: FirstLayer, chains: Chains, scratch: Scratch, number: Int) -> None:
    """Rows that the batch did not use are left as they are."""
    gather_gradients(layer, chains, scratch, number)
    own = local(Row).gradients
    for index in range(len(layer.used_rows)):
        fetch_ahead(layer, scratch.gradients, number, index, ROW_STATE)
        row = layer.used_rows[index]
        whole = part(scratch.gradients, row * SLICE, SLICE)
        shared = part(scratch.family_gradients, (layer.family_of[row] - layer.rows) * SLICE, SLICE)
        for at in range(0, SLICE, F32_LANES):
            gradient = load_as(F32, whole, at) * load_vector(scratch.units, at)
            store_vector(own, at, gradient)
            store_vector(shared, at, load_vector(shared, at) + gradient)
        clear(whole)
        adamw_step(state_of(layer, number, row), own, layer.rate, layer.own_decay, MAX_PARAMETER)
    for family in range(layer.families):
        shared = part(scratch.family_gradients, family * SLICE, SLICE)
        state = state_of(layer, number, layer.rows + family)
        adamw_step(state, shared, layer.rate, SHARED_DECAY, MAX_PARAMETER)
        clear(shared)
