"""The network being trained: its arrays, its steps, and its rounding to integers."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coachwhip.evaluation.network import (
    FULL_ACTIVATION,
    INPUTS,
    MAX_OUTPUT_WEIGHT,
    OUTPUTS,
    PAWN_SCORE,
)
from coachwhip.evaluation.network_file import Weights
from coachwhip.native.memory import allocate, reserve, span_of
from coachwhip.native.program import Program
from coachwhip.native.vectors import F32_LANES
from coachwhip.training.gradient import CENTIPAWNS_PER_LOGIT, Layers, Learner, total_loss
from coachwhip.training.optimiser import VARIANCE_MEMORY, Adam, publish, take_step

FITTING = Program("fitting", total_loss, take_step, publish)

Floats = NDArray[np.float32]

# For each number of buckets: files a to d, from the king's first rank up.
KING_BUCKETS = {
    1: ["0000"] * 8,
    2: ["0000"] * 2 + ["1111"] * 6,
    4: ["0011", "2222"] + ["3333"] * 6,
    8: ["0123", "4455", "6666", "6666"] + ["7777"] * 4,
}


def zeros(count: int) -> Floats:
    return np.frombuffer(reserve(4 * count), np.float32)


class Model:
    def __init__(self, width: int, buckets: int, seed: int, jobs: int, result_share: float) -> None:
        self.width = width
        self.king_buckets = bytes(
            int(b) for rank in KING_BUCKETS[buckets] for b in rank + rank[::-1]
        )
        self._sizes = {
            "input_weights": buckets * INPUTS * width,
            "hidden_biases": width,
            "output_weights": 2 * OUTPUTS * width,
            "output_biases": F32_LANES,  # Padded to a whole vector.
        }
        count, shared = sum(self._sizes.values()), INPUTS * width
        self.weights, self.gradients = zeros(count), zeros(jobs * count)
        self.state = {name: zeros(count + shared) for name in ["parameters", "means", "variances"]}
        random = np.random.default_rng(seed)
        self.state["parameters"][count:] = random.normal(0, 0.05, shared)
        outputs = self.layers(self.state["parameters"])["output_weights"].reshape(OUTPUTS, -1)
        outputs[:] = random.normal(0, (2 * width) ** -0.5, 2 * width)

        arrays = {"weights": self.weights, "gradients": self.gradients, **self.state}
        self._adam = Adam(buckets=buckets, **_spans(arrays))
        self._learners = [allocate(Learner) for _ in range(jobs)]
        for learner, gradients in zip(self._learners, np.split(self.gradients, jobs), strict=True):
            learner.king_buckets = tuple(self.king_buckets)  # type: ignore[assignment]
            learner.weights = Layers(**_spans(self.layers(self.weights)))
            learner.gradients = Layers(**_spans(self.layers(gradients)))
            learner.result_share = result_share
        self._threads = ThreadPoolExecutor(jobs)
        self.use_parameters()

    def use_parameters(self) -> None:
        FITTING[publish](self._adam)

    def layers(self, flat: Floats) -> dict[str, Floats]:
        ends = np.cumsum(list(self._sizes.values()))
        return dict(zip(self._sizes, np.split(flat, ends), strict=False))

    def loss(self, samples: NDArray[Any], starts: NDArray[np.int32], learns: bool) -> float:
        """Summed over the chains that begin at `starts`, which the threads divide among them."""

        def work(learner: Learner, share: NDArray[np.int32]) -> float:
            return FITTING[total_loss](
                learner, span_of(samples.view(np.uint8)), span_of(share), learns
            )

        shares = np.array_split(starts, len(self._learners))
        return sum(self._threads.map(work, self._learners, shares))

    def step(self, rate: float, number: int) -> None:
        """Use the gradients gathered by `loss`. Steps are numbered from 1."""
        self._adam.rate = rate * (1 - VARIANCE_MEMORY**number) ** 0.5
        FITTING[take_step](self._adam)

    def quantise(self) -> Weights:
        layers = self.layers(self.weights)
        # The output weights get as fine a scale as their largest allows.
        largest = max(float(np.abs(layers["output_weights"]).max()), 0.5)
        output_scale = MAX_OUTPUT_WEIGHT / largest
        per_logit = FULL_ACTIVATION**2 * output_scale

        def rounded(name: str, scale: float) -> bytes:
            return bytes(np.rint(layers[name] * scale).astype("<i2"))

        return Weights(
            output_divisor=round(per_logit / (CENTIPAWNS_PER_LOGIT * PAWN_SCORE / 100)),
            king_buckets=self.king_buckets,
            output_biases=[round(float(b) * per_logit) for b in layers["output_biases"][:OUTPUTS]],
            hidden_biases=rounded("hidden_biases", FULL_ACTIVATION),
            input_weights=rounded("input_weights", FULL_ACTIVATION),
            output_weights=rounded("output_weights", output_scale),
        )


def _spans(arrays: dict[str, Floats]) -> dict[str, Any]:
    return {name: span_of(array) for name, array in arrays.items()}
