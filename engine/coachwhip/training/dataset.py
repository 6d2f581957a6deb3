"""Shards as a stream of shuffled batches, a bounded number of them in memory at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coachwhip.errors import FileError
from coachwhip.training.chains import CHAIN
from coachwhip.training.samples import IN_CHECK, MAX_LABEL, NOISY_BEST_MOVE, Sample
from coachwhip.training.shards import SUFFIX, Shard, open_shard, read_samples

SAMPLE = np.dtype(Sample)
POOL_SAMPLES = 1 << 24  # 512 MB.
HELD_OUT_ONE_IN, MAX_HELD_OUT_SAMPLES = 50, 1 << 20

Samples = NDArray[Any]
Warn = Callable[[str], None]


@dataclass(frozen=True)
class Batch:
    samples: Samples
    starts: NDArray[np.int32]

    def __len__(self) -> int:
        return int(np.minimum(CHAIN, len(self.samples) - self.starts).sum())


def find_shards(places: list[Path], warn: Warn) -> list[Shard]:
    """In files and folders. A shard that is there twice counts once."""
    shards: dict[tuple[int, int], Shard] = {}
    for place in places:
        if not place.exists():
            raise FileError(f"there is no {place}")
        for path in sorted(place.rglob(f"*{SUFFIX}")) if place.is_dir() else [place]:
            try:
                shard = open_shard(path)
                shards.setdefault((shard.checksum, shard.count), shard)
            except FileError as error:
                warn(f"{error}; leaving it out")
    return sorted(shards.values(), key=lambda shard: (shard.origin.number, shard.checksum))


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


def quiet_samples(shards: list[Shard], warn: Warn) -> Samples:
    """Without checks, tactics and mates, which a static evaluation should leave to the search."""
    pool, used = np.empty(sum(shard.count for shard in shards), SAMPLE), 0
    for shard in shards:
        try:
            samples = np.frombuffer(read_samples(shard.path), SAMPLE)
        except FileError as error:
            warn(f"{error}; leaving it out")
            continue
        is_quiet = samples["flags"] & (IN_CHECK | NOISY_BEST_MOVE) == 0
        is_quiet &= np.abs(samples["score"]) <= MAX_LABEL
        # As plain bytes, because numpy copies records a field at a time.
        kept = samples.view(f"V{SAMPLE.itemsize}")[is_quiet]
        pool.view(kept.dtype)[used : used + len(kept)] = kept
        used += len(kept)
    return pool[:used]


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
