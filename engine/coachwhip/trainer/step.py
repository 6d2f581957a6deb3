"""One step of training: a batch forwards through the network, and its errors back."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from queue import SimpleQueue
from typing import Any

import numpy as np

from coachwhip.datagen.samples import Sample
from coachwhip.evaluation.network import STACKS
from coachwhip.evaluation.perspectives import MEN
from coachwhip.native.layout import size_of
from coachwhip.native.memory import allocate, reserve, span_of
from coachwhip.native.program import Program
from coachwhip.trainer.chains import (
    CHAIN,
    FIRST_MAN_ROW,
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
from coachwhip.trainer.gradient import Dense, Stack, learn_stack, total_loss
from coachwhip.trainer.optimiser import VARIANCE_MEMORY
from coachwhip.trainer.parameters import Parameters, zeros

FITTING = Program("fitting", list_chains, sum_slice, total_loss, learn_stack, learn_slice)

# The work of listing one batch is cut into this many pieces for each thread.
PIECES_PER_JOB = 4
CHAINS_TO_VALIDATE_AT_ONCE = 4096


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
            relates=shape.has_relations,
            first_relation_row=FIRST_MAN_ROW + shape.buckets * MEN,
            is_used=span_of(self._is_used),
        )
        self.first = FirstLayer(
            rows=parameters.rows,
            families=rows - parameters.rows,
            family_of=span_of(parameters.family_of),
            state=span_of(parameters.first),
            own_decay=own_decay,
        )
        self.stack_gradients = zeros(np.float32, STACKS, parameters.stacks.shape[-1])
        self._stacks = [self._stack(number, result_share) for number in range(STACKS)]
        self._scratches: SimpleQueue[Scratch] = SimpleQueue()
        for _ in range(jobs):
            weights, gradients = map(span_of, zeros(np.int16, 2, parameters.rows, SLICE))
            shared = span_of(zeros(np.float32, self.first.families, SLICE))
            self._scratches.put(
                Scratch(weights=weights, gradients=gradients, family_gradients=shared)
            )
        self._room = 0

    def _stack(self, number: int, result_share: float) -> Stack:
        shape, starts = self.parameters.shape, self.parameters.starts
        firsts = [0, *accumulate(shape.activations)]
        stack = allocate(Stack)
        stack.width, stack.layer_count = shape.width, len(shape.layers)
        for index, neurons in enumerate(shape.layers):
            stack.layers[index] = Dense(
                first_input=firsts[index],
                inputs=shape.activations[index],
                neurons=neurons,
                biases=starts[f"biases_{index}"],
                weights=starts[f"weights_{index}"],
            )
        stack.output = Dense(
            first_input=firsts[-1] - shape.output_inputs,
            inputs=shape.output_inputs,
            biases=starts["output_biases"],
            weights=starts["output_weights"],
        )
        stack.state = span_of(self.parameters.stacks[number])
        stack.gradients = span_of(self.stack_gradients[number])
        stack.transposed = span_of(zeros(np.float32, self.stack_gradients.shape[-1]))
        stack.result_share = result_share
        return stack

    def mean_loss(self, batch: Batch) -> float:
        pieces = np.array_split(batch.starts, -(-len(batch.starts) // CHAINS_TO_VALIDATE_AT_ONCE))
        return sum(self.loss(Batch(batch.samples, starts)) for starts in pieces) / len(batch)

    def loss(self, batch: Batch) -> float:
        """The sum of squared errors. It leaves what `step` needs."""
        self._list(batch)
        self._for_each_slice(FITTING[sum_slice])
        stacks = self._stack_of[: len(batch.starts) * CHAIN]
        places = [np.flatnonzero(stacks == number).astype(np.int32) for number in range(STACKS)]

        def work(number: int) -> float:
            stack = self._stacks[number]
            return FITTING[total_loss](stack, self.first, self.chains, span_of(places[number]))

        return math.fsum(self._each(work, sorted(range(STACKS), key=lambda n: -len(places[n]))))

    def step(self, rate: float, number: int) -> None:
        """Learn from the last batch given to `loss`. Steps are numbered from 1."""
        self.first.rate = rate * (1 - VARIANCE_MEMORY**number) ** 0.5
        self._for_each_slice(FITTING[learn_slice])
        for stack in self._stacks:
            FITTING[learn_stack](stack, self.first.rate)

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
        terms_per_chain = 2 * most_terms(self.chains.relates)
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
        self._stack_of = np.empty(self._room * CHAIN, np.uint8)
        self.chains.stacks = span_of(self._stack_of)
        self.chains.samples = span_of(reserve(self._room * CHAIN * size_of(Sample)))
        self.chains.lists = span_of(reserve(self._room * 2 * size_of(Terms)))
        terms = self._room * terms_per_chain + SPARE_TERMS
        self.chains.terms = span_of(reserve(terms * size_of(Term)))
        self.first.sums_per_slice = self._room * CHAIN_SUMS
        slices = self.parameters.shape.width // SLICE
        self.first.sums = span_of(zeros(np.int16, slices, self.first.sums_per_slice))
