"""Shards as a stream of shuffled batches, a bounded number of them in memory at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coachwhip.datagen.shard_sets import Samples, Warn, quiet_samples
from coachwhip.datagen.shards import Shard
from coachwhip.errors import FileError
from coachwhip.trainer.chains import CHAIN

POOL_SAMPLES = 1 << 24  # 1 GB.
HELD_OUT_ONE_IN, MAX_HELD_OUT_SAMPLES = 50, 1 << 20


@dataclass(frozen=True)
class Batch:
    samples: Samples
    starts: NDArray[np.int32]

    def __len__(self) -> int:
        return int(np.minimum(CHAIN, len(self.samples) - self.starts).sum())


def hold_out(shards: list[Shard], checksums: list[int]) -> tuple[list[Shard], list[Shard]]:
    """Shards to train on, and shards to validate on. No game is split between shards.

    A resumed run gives the checksums of those that it held out, so that they stay unseen.
    """
    if len(shards) < 2:
        raise FileError(f"found {len(shards)} shards, and need two: one is held out")
    count = max(
        1, min(len(shards) // HELD_OUT_ONE_IN, MAX_HELD_OUT_SAMPLES // max(shards[0].count, 1))
    )
    held_out = [shard for shard in shards if shard.checksum in checksums] or shards[:count]
    return [shard for shard in shards if shard not in held_out], held_out


def whole(samples: Samples) -> Batch:
    return Batch(samples, np.arange(0, len(samples), CHAIN, dtype=np.int32))


def epoch(
    shards: list[Shard], batch_size: int, random: np.random.Generator, warn: Warn
) -> Iterator[tuple[Batch, float]]:
    """Each batch, with its share of the epoch."""
    total = sum(shard.count for shard in shards)
    pools = min(len(shards), -(-total // POOL_SAMPLES))
    for indices in np.array_split(random.permutation(len(shards)), max(pools, 1)):
        chosen = [shards[index] for index in indices]
        samples = quiet_samples(chosen, warn)[random.integers(CHAIN) :]
        starts = random.permutation(whole(samples).starts)
        batches = max(1, round(len(samples) / batch_size))
        for batch in np.array_split(starts, batches):
            yield Batch(samples, batch), sum(shard.count for shard in chosen) / total / batches
