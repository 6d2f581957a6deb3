"""How far a network's scores are from the teacher's, on the leaves of real searches."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from coachwhip.board.position import Position
from coachwhip.datagen.held_out import HELD_OUT_LEAVES
from coachwhip.datagen.samples import ENDS_BEST_LINE, Sample, unpack
from coachwhip.datagen.shard_sets import SAMPLE, Samples
from coachwhip.datagen.shards import read_samples
from coachwhip.evaluation.accumulator import Accumulators, start_from
from coachwhip.evaluation.inference import evaluate
from coachwhip.evaluation.network import PAWN_SCORE, Network
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import F32, Span
from coachwhip.native.memory import allocate, span_of
from coachwhip.native.program import Program
from coachwhip.trainer.loss import CENTIPAWNS_PER_LOGIT, error_of

# Where each group begins: by pieces, by the label's size in centipawns, and by half-move clock.
BOUNDS = {"pieces": (5, 8, 13, 19, 26), "score": (0, 50, 150, 350), "clock": (0, 13, 40)}


@kernel
def find_errors(
    accumulators: Accumulators, network: Network, samples: Span[Sample], errors: Span[F32]
) -> None:
    position = local(Position)
    for index in range(len(samples)):
        unpack(samples[index], position)
        start_from(accumulators, network, position)
        logit = evaluate(accumulators, network, position) * 100 / PAWN_SCORE / CENTIPAWNS_PER_LOGIT
        errors[index], _ = error_of(logit, samples[index], 0)


MEASURING = Program("measuring", find_errors)


def errors_of(network: Network, samples: Samples) -> NDArray[np.float32]:
    """In expected points, with the engine's own whole numbers."""
    errors = np.empty(len(samples), np.float32)
    stored = span_of(samples.view(np.uint8))
    MEASURING[find_errors](allocate(Accumulators), network, stored, span_of(errors))
    return errors


def held_out_leaves() -> Samples:
    return np.frombuffer(read_samples(HELD_OUT_LEAVES), SAMPLE)


def groups_of(samples: Samples) -> dict[str, NDArray[np.bool_]]:
    """By name, which of the samples belong to each."""
    ends_line = samples["flags"] & ENDS_BEST_LINE != 0
    groups = {
        "all": np.ones_like(ends_line),
        "anywhere in the tree": ~ends_line,
        "end of the best line": ends_line,
    }
    values = {
        "pieces": np.bitwise_count(samples["occupied"]),
        "score": np.abs(samples["score"]),
        "clock": samples["halfmove_clock"],
    }
    for name, bounds in BOUNDS.items():
        for least, end in pairwise(bounds):
            groups[f"{name} {least} to {end - 1}"] = (least <= values[name]) & (values[name] < end)
        groups[f"{name} {bounds[-1]} or more"] = values[name] >= bounds[-1]
    return groups


def losses_of(network: Network, samples: Samples) -> dict[str, float]:
    """The mean squared error in each group."""
    squares = errors_of(network, samples) ** 2
    return {name: float(squares[group].mean()) for name, group in groups_of(samples).items()}
