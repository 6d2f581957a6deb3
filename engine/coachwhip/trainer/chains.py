"""A batch of samples as lists of the first layer's rows.

Samples that were stored together are nearly the same position. So they are taken in short chains,
and each one's sums follow from those before, as in the engine. That touches a quarter as many
rows as summing each afresh.
"""

from typing import Annotated, TypeAlias

from coachwhip.board.bitboards import without_lowest
from coachwhip.board.position import Position, count_pieces, king_square, occupancy
from coachwhip.datagen.samples import Sample, unpack
from coachwhip.evaluation.changes import Changes, Inputs, list_all_inputs, list_changes
from coachwhip.evaluation.network import output_bucket
from coachwhip.evaluation.perspectives import View, piece_square_on, row_of_piece, view_of
from coachwhip.evaluation.threat_rows import input_of_threat
from coachwhip.evaluation.threats import MAX_THREATS
from coachwhip.native.intrinsics import copy, local, lowest_bit, prefetch, unsigned
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I32, U8, Array, Bool, Int, Record, Span

CHAIN = 8
# The first layer's rows are the biases, then the pieces, and then the threats.
BIAS_ROW, FIRST_PIECE_ROW = 0, 1
NO_BUCKET, NO_VIEW = 255, -1

# A term adds or subtracts a row from one link of a chain onwards: the row, the link, and the sign.
Term: TypeAlias = I32
PLUS, MINUS = range(2)


class Terms(Record):
    """One side's, for one chain."""

    start: Int
    end: Int


class Chains(Record):
    """A batch. Sample `link` of chain `number` is at place `number * CHAIN + link`."""

    king_buckets: Annotated[Array[U8], 64]
    has_threats: Bool
    first_threat_row: Int
    count: Int
    samples: Span[Sample]  # By place.
    buckets: Span[U8]  # By place; NO_BUCKET past the end of a short chain.
    lists: Span[Terms]  # By chain and side.
    terms: Span[Term]
    is_used: Span[Bool]  # By row.


class Walk(Record):
    positions: Annotated[Array[Position], CHAIN]
    changes: Annotated[Array[Changes], CHAIN]
    whole: Changes


def most_terms(has_threats: bool) -> int:
    """For one chain and side."""
    return CHAIN * (2 * (32 + MAX_THREATS * has_threats) + 1)


@inline_kernel
def row_in(term: Term) -> Int:
    return unsigned(term) // (2 * CHAIN)


@inline_kernel
def link_in(term: Term) -> Int:
    return term >> 1 & CHAIN - 1


@inline_kernel
def add_term(chains: Chains, end: Int, row: Int, sign: Int, link: Int) -> Int:
    chains.terms[end] = (row * CHAIN + link) * 2 + sign
    chains.is_used[row] = True
    return end + 1


@kernel
def add_terms(
    chains: Chains, end: Int, view: View, position: Position, inputs: Inputs, sign: Int, link: Int
) -> Int:
    squares = inputs.squares
    while squares:
        placed = piece_square_on(position, lowest_bit(squares))
        end = add_term(chains, end, FIRST_PIECE_ROW + row_of_piece(view, placed), sign, link)
        squares = without_lowest(squares)
    for index in range(inputs.threats.count):
        row = chains.first_threat_row + input_of_threat(view, inputs.threats, index)
        end = add_term(chains, end, row, sign, link)
    return end


@inline_kernel
def list_side(chains: Chains, walk: Walk, links: Int, side: Int, end: Int) -> Int:
    last_view = NO_VIEW
    for link in range(links):
        before, after, first = walk.positions[max(link - 1, 0)], walk.positions[link], end
        view = view_of(chains.king_buckets, side, king_square(after, side))
        lost, gained = walk.changes[link].lost, walk.changes[link].gained
        if link and view != last_view:
            # A new bucket changes the rows of all pieces; only a new orientation those of threats.
            is_mirrored = (view ^ last_view) & 1 != 0
            lost, gained = walk.whole.lost, walk.whole.gained
            if is_mirrored:
                list_all_inputs(lost, before, chains.has_threats)
                list_all_inputs(gained, after, chains.has_threats)
            else:
                copy(walk.whole, walk.changes[link])
                lost.squares, gained.squares = occupancy(before), occupancy(after)
        end = add_terms(chains, end, last_view, before, lost, MINUS, link)
        end = add_terms(chains, end, view, after, gained, PLUS, link)
        if link == 0:
            end = add_term(chains, end, BIAS_ROW, PLUS, link)
        elif end == first:  # The same pieces again, but every link needs a term.
            end = add_term(chains, end, BIAS_ROW, PLUS, link)
            end = add_term(chains, end, BIAS_ROW, MINUS, link)
        last_view = view
    return end


@kernel
def list_chains(
    chains: Chains, samples: Span[Sample], starts: Span[I32], first: Int, end: Int
) -> None:
    """List the chains that begin at `starts`, numbered from `first`, with terms from `end` on."""
    walk = local(Walk)
    for index in range(len(starts)):
        number, links = first + index, min(CHAIN, len(samples) - starts[index])
        if index + 1 < len(starts):
            for link in range(0, min(CHAIN, len(samples) - starts[index + 1]), 2):
                prefetch(samples[starts[index + 1] + link])
        for link in range(CHAIN):
            chains.buckets[number * CHAIN + link] = NO_BUCKET
        for link in range(links):
            position, changes = walk.positions[link], walk.changes[link]
            chains.samples[number * CHAIN + link] = samples[starts[index] + link]
            unpack(samples[starts[index] + link], position)
            chains.buckets[number * CHAIN + link] = output_bucket(count_pieces(position))
            if link:
                list_changes(changes, walk.positions[link - 1], position, chains.has_threats)
            else:
                changes.lost.squares = changes.lost.threats.count = 0
                list_all_inputs(changes.gained, position, chains.has_threats)
        for side in range(2):
            terms = chains.lists[2 * number + side]
            terms.start = end
            terms.end = end = list_side(chains, walk, links, side, end)
