"""The training loop, with a checkpoint, a network and a plot after each epoch."""

import functools
import json
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from coachwhip.errors import FileError, SettingError
from coachwhip.evaluation.network_file import SUFFIX, save_network
from coachwhip.files import replacing
from coachwhip.training import dataset
from coachwhip.training.model import Model
from coachwhip.training.shards import Shard

CHECKPOINT_VERSION = 1
FINAL_RATE = 1e-5


@dataclass(frozen=True)
class Plan:
    width: int
    buckets: int
    epochs: int
    batch_size: int
    rate: float
    result_share: float
    seed: int


@dataclass(frozen=True)
class Epoch:
    number: int
    steps: int
    """Since the start of training."""
    positions: int
    training_loss: float
    validation_loss: float


def fit(
    places: list[Path],
    output: Path,
    plan: Plan,
    jobs: int,
    on_progress: Callable[[float], None],
    on_epoch: Callable[[list[Epoch]], None],
    warn: dataset.Warn,
) -> list[Epoch]:
    """Resumes from the checkpoint beside `output`. Progress is counted in epochs."""
    warn = functools.cache(warn)  # A damaged shard is met in every epoch, and named once.
    if output.suffix != SUFFIX:
        raise SettingError(f"the network's name must end in {SUFFIX}, which {output} does not")
    shards = dataset.find_shards(places, warn)
    model = Model(plan.width, plan.buckets, plan.seed, jobs, plan.result_share)
    checkpoint = output.with_suffix(".checkpoint")
    history, checksums = _resume(checkpoint, model, plan, warn) if checkpoint.exists() else ([], [])
    training, held_out = dataset.hold_out(shards, checksums)
    validation = dataset.whole(dataset.quiet_samples(held_out, warn))
    if not len(validation):
        raise FileError("the shards that are held out hold no position to validate on")
    on_progress(len(history))

    steps = history[-1].steps if history else 0
    tempfile.TemporaryFile(dir=output.parent).close()  # Fails now, rather than after an epoch.
    if history:  # A kill may have come between the checkpoint and the network.
        save_network(output, model.quantise())
    for number in range(len(history), plan.epochs):
        random = np.random.default_rng([plan.seed, number])
        done, loss, positions = float(number), 0.0, 0
        for batch, share in dataset.epoch(training, plan.batch_size, random, warn):
            loss += model.loss(batch.samples, batch.starts, learns=True)
            steps += 1
            model.step(FINAL_RATE + (plan.rate - FINAL_RATE) * (1 - done / plan.epochs), steps)
            done, positions = done + share, positions + len(batch)
            on_progress(share)
        if not positions:
            raise FileError("the shards hold no position to train on")
        held_out_loss = model.loss(validation.samples, validation.starts, learns=False)
        losses = loss / positions, held_out_loss / len(validation)
        history.append(Epoch(number + 1, steps, positions, *losses))
        _save_checkpoint(checkpoint, model, plan, history, held_out)
        save_network(output, model.quantise())
        on_epoch(history)
    return history


def _save_checkpoint(
    path: Path, model: Model, plan: Plan, history: list[Epoch], held_out: list[Shard]
) -> None:
    epochs = [asdict(epoch) for epoch in history]
    note = json.dumps(
        {
            "version": CHECKPOINT_VERSION,
            "plan": asdict(plan),
            "history": epochs,
            "held_out": [shard.checksum for shard in held_out],
        }
    )
    with replacing(path) as stream:
        np.savez(stream, allow_pickle=False, note=note, **model.state)


def _resume(
    path: Path, model: Model, plan: Plan, warn: dataset.Warn
) -> tuple[list[Epoch], list[int]]:
    """The epochs so far, and the checksums of the shards that were held out.

    The plan may change, to train for longer or on more data, but the shape may not.
    """
    try:
        with np.load(path) as stored:
            note = json.loads(str(stored["note"]))
            if note["version"] != CHECKPOINT_VERSION:
                raise FileError(f"{path} has format {note['version']}, which this release lacks")
            width, buckets = note["plan"]["width"], note["plan"]["buckets"]
            if (width, buckets) != (plan.width, plan.buckets):
                raise FileError(f"{path} is for --width {width} --buckets {buckets}")
            if (rate := note["plan"]["rate"]) != plan.rate:
                warn(f"{path} was made with --rate {rate}; going on with {plan.rate}")
            for name, array in model.state.items():
                array[:] = stored[name]
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise FileError(
            f"{path} is damaged or not a checkpoint; remove it to start afresh"
        ) from error
    model.use_parameters()
    return [Epoch(**epoch) for epoch in note["history"]], note["held_out"]
