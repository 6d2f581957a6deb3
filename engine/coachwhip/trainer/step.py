"""One step of training: a batch forwards through the network, and its errors back."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from queue import SimpleQueue
from typing import Any

import numpy as np

from coachwhip.datagen.samples import Sample
from coachwhip.evaluation.network import OUTPUT_BUCKETS
from coachwhip.evaluation.perspectives import PIECE_SQUARES
from coachwhip.native.layout import size_of
from coachwhip.native.memory import allocate, reserve, span_of
from coachwhip.native.program import Program
from coachwhip.trainer.chains import (
    CHAIN,
    FIRST_PIECE_ROW,
    Chains,
    Term,
    Terms,
    list_chains,
    most_terms,
)
from coachwhip.trainer.dataset import Batch
from coachwhip.trainer.feature_transformer import (
    CHAIN_SUMS,
    SLICE,
    SPARE_TERMS,
    FirstLayer,
    Scratch,
    learn_slice,
    sum_slice,
)
from coachwhip.trainer.gradient import Dense, Head, learn_head, total_loss
from coachwhip.trainer.optimiser import VARIANCE_MEMORY
from coachwhip.trainer.parameters import Parameters, zeros

FITTING = Program("fitting", list_chains, sum_slice, total_loss, learn_head, learn_slice)

# The work of listing one batch is cut into this many pieces for each thread.
PIECES_PER_JOB = 4
CHAINS_TO_VALIDATE_AT_ONCE = 4096
# What the file's whole numbers hold, with small layers and without.
MAX_WEIGHT, MAX_WEIGHT_OF_SQUARES = 7.9, 1.97
# Hints speed the learning up, but cost neurons. So their weight falls as the rate falls below this.
HINT_WEIGHT, FULL_RATE = 0.3, 0.001
# Allowing for correlation lessens the noise of a step, which matters less as the rate falls.
FIRST_CORRELATION, LAST_CORRELATION = 0.6, 0.3


class Model:
    """Its results do not depend on the number of jobs."""

    def __init__(
        self, parameters: Parameters, jobs: int, own_decay: float, result_share: float = 0
    ) -> None:
        self.parameters = parameters
        shape, rows = parameters.shape, parameters.first.shape[1]
        self._jobs, self._threads = jobs, ThreadPoolExecutor(jobs)
        self._is_used = np.zeros(parameters.rows, bool)
        self.chains = Chains(
            king_buckets=tuple(shape.king_buckets),
            has_threats=shape.has_threats,
            first_threat_row=FIRST_PIECE_ROW + shape.buckets * PIECE_SQUARES,
            is_used=span_of(self._is_used),
        )
        self.first = FirstLayer(
            rows=parameters.rows,
            families=rows - parameters.rows,
            family_of=span_of(parameters.family_of),
            state=span_of(parameters.first),
            own_decay=own_decay,
        )
        self.head_gradients = zeros(np.float32, OUTPUT_BUCKETS, parameters.heads.shape[-1])
        self._heads = [self._head(number, result_share) for number in range(OUTPUT_BUCKETS)]
        self._scratches: SimpleQueue[Scratch] = SimpleQueue()
        for _ in range(jobs):
            weights, gradients = map(span_of, zeros(np.int16, 2, parameters.rows, SLICE))
            shared = span_of(zeros(np.float32, self.first.families, SLICE))
            self._scratches.put(
                Scratch(weights=weights, gradients=gradients, family_gradients=shared)
            )
        self._room = 0

    def _head(self, number: int, result_share: float) -> Head:
        shape, starts = self.parameters.shape, self.parameters.starts
        firsts = [0, *accumulate(shape.activations)]
        head = allocate(Head)
        head.width, head.layer_count = shape.width, len(shape.layers)
        for index, neurons in enumerate(shape.layers):
            head.layers[index] = Dense(
                first_input=firsts[index],
                inputs=shape.activations[index],
                neurons=neurons,
                biases=starts[f"biases_{index}"],
                weights=starts[f"weights_{index}"],
            )
        head.output = Dense(
            first_input=firsts[-1] - shape.output_inputs,
            inputs=shape.output_inputs,
            biases=starts["output_biases"],
            weights=starts["output_weights"],
        )
        head.state = span_of(self.parameters.heads[number])
        head.gradients = span_of(self.head_gradients[number])
        head.transposed = span_of(zeros(np.float32, self.head_gradients.shape[-1]))
        head.rounded = span_of(zeros(np.float32, self.head_gradients.shape[-1]))
        head.result_share = result_share
        head.max_weight = MAX_WEIGHT if shape.layers else MAX_WEIGHT_OF_SQUARES
        if shape.layers and shape.reads_bytes:
            head.byte_scale = shape.layer_parts[1].scale
        return head

    def mean_loss(self, batch: Batch) -> float:
        pieces = np.array_split(batch.starts, -(-len(batch.starts) // CHAINS_TO_VALIDATE_AT_ONCE))
        return sum(self.loss(Batch(batch.samples, starts)) for starts in pieces) / len(batch)

    def learn(self, batch: Batch, rate: float, number: int) -> float:
        """Returns the batch's loss. Steps are numbered from 1."""
        heat = min(rate / FULL_RATE, 1)
        correlation = LAST_CORRELATION + heat * (FIRST_CORRELATION - LAST_CORRELATION)
        loss = self.loss(batch, HINT_WEIGHT * heat**2, correlation)
        self.step(rate, number)
        return loss

    def loss(self, batch: Batch, hint_weight: float = 0, correlation: float = 0) -> float:
        """The sum of squared errors. It leaves what `step` needs."""
        self._list(batch)
        self._for_each_slice(FITTING[sum_slice])
        buckets = self._bucket_of[: len(batch.starts) * CHAIN]
        places = [
            np.flatnonzero(buckets == number).astype(np.int32) for number in range(OUTPUT_BUCKETS)
        ]

        def work(number: int) -> float:
            head = self._heads[number]
            head.hint_weight, head.correlation = hint_weight, correlation
            return FITTING[total_loss](head, self.first, self.chains, span_of(places[number]))

        return math.fsum(
            self._each(work, sorted(range(OUTPUT_BUCKETS), key=lambda n: -len(places[n])))
        )

    def step(self, rate: float, number: int) -> None:
        """Follow the gradients of the last batch given to `loss`."""
        self.first.rate = rate * (1 - VARIANCE_MEMORY**number) ** 0.5
        self._for_each_slice(FITTING[learn_slice])
        for head in self._heads:
            FITTING[learn_head](head, self.first.rate)

    def _each(self, work: Callable[[int], Any], numbers: Iterable[int]) -> list[Any]:
        return list(self._threads.map(work, numbers))

    def _for_each_slice(self, work: Callable[[FirstLayer, Chains, Scratch, int], None]) -> None:
        def with_scratch(number: int) -> None:
            scratch = self._scratches.get()
            work(self.first, self.chains, scratch, number)
            self._scratches.put(scratch)

        self._each(with_scratch, range(self.parameters.shape.width // SLICE))

    def _list(self, batch: Batch) -> None:
        self.chains.count = count = len(batch.starts)
        terms_per_chain = 2 * most_terms(self.chains.has_threats)
        if count >= self._room:
            self._make_room(count + count // 8 + 1, terms_per_chain)
        self._is_used[:] = False
        samples = span_of(batch.samples.view(np.uint8))
        piece = -(-count // (PIECES_PER_JOB * self._jobs)) or 1

        def work(first: int) -> None:
            starts = span_of(batch.starts[first : first + piece])
            FITTING[list_chains](self.chains, samples, starts, first, first * terms_per_chain)

        self._each(work, range(0, count, piece))
        self.first.used_rows = span_of(np.flatnonzero(self._is_used).astype(np.int32))

    def _make_room(self, count: int, terms_per_chain: int) -> None:
        self._room = count | 1  # An odd number keeps the slices in different sets of the cache.
        self._bucket_of = np.empty(self._room * CHAIN, np.uint8)
        self.chains.buckets = span_of(self._bucket_of)
        self.chains.samples = span_of(reserve(self._room * CHAIN * size_of(Sample)))
        self.chains.lists = span_of(reserve(self._room * 2 * size_of(Terms)))
        terms = self._room * terms_per_chain + SPARE_TERMS
        self.chains.terms = span_of(reserve(terms * size_of(Term)))
        self.first.sums_per_slice = self._room * CHAIN_SUMS
        slices = self.parameters.shape.width // SLICE
        self.first.sums = span_of(zeros(np.int16, slices, self.first.sums_per_slice))
