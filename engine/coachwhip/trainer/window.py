"""The shards that a long run is learning from: the last few that it took, mixed together."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from coachwhip.datagen.shard_sets import SAMPLE, Samples
from coachwhip.trainer.chains import CHAIN
from coachwhip.trainer.dataset import Batch, whole

# So many that a batch seldom holds two chains of one game.
WINDOW_SHARDS = 32
# As plain bytes, because numpy copies records a field at a time.
_WHOLE_CHAIN = np.dtype(f"V{CHAIN * SAMPLE.itemsize}")


class Window:
    """A shard gives another part of itself in each round, and leaves when it has given all."""

    def __init__(self) -> None:
        self.names: deque[str] = deque(maxlen=WINDOW_SHARDS)
        self._chains: deque[Samples] = deque(maxlen=WINDOW_SHARDS)

    def add(self, name: str, samples: Samples) -> None:
        chains = samples[: len(samples) // CHAIN * CHAIN].view(_WHOLE_CHAIN)
        self.names.append(name)
        self._chains.append(chains)

    def round(self, batch_size: int, random: np.random.Generator) -> Iterator[Batch]:
        parts = [chains[age::WINDOW_SHARDS] for age, chains in enumerate(reversed(self._chains))]
        samples = np.concatenate(parts).view(SAMPLE)
        starts = random.permutation(whole(samples).starts)
        for batch in np.array_split(starts, max(1, round(len(samples) / batch_size))):
            if len(batch):
                yield Batch(samples, batch)
