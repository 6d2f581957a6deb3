"""Finds the shards in files and folders, and reads their samples as one array."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coachwhip.datagen.samples import IN_CHECK, MAX_LABEL, NOISY_BEST_MOVE, Sample
from coachwhip.datagen.shards import SUFFIX, Shard, open_shard, read_samples
from coachwhip.errors import FileError

SAMPLE = np.dtype(Sample)

Samples = NDArray[Any]
Warn = Callable[[str], None]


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
