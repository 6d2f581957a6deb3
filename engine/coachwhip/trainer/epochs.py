"""Fitting a network to a fixed set of shards, with a checkpoint and a network after each epoch."""

import functools
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from coachwhip.datagen import shard_sets
from coachwhip.datagen.network_teacher import even_chance_for
from coachwhip.errors import FileError
from coachwhip.evaluation.network_file import stored_form
from coachwhip.evaluation.shape import Shape
from coachwhip.trainer import dataset
from coachwhip.trainer.checkpoints import TrainingFiles, load_checkpoint, save_checkpoint
from coachwhip.trainer.neuron_order import reordered
from coachwhip.trainer.parameters import Parameters
from coachwhip.trainer.step import Model

FINAL_RATE = 1e-5
# Strong, since every epoch shows the same games again.
OWN_DECAY = 0.15


@dataclass(frozen=True)
class Plan:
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
    files: TrainingFiles,
    shape: Shape,
    plan: Plan,
    jobs: int,
    on_progress: Callable[[float], None],
    on_epoch: Callable[[list[Epoch]], None],
    warn: shard_sets.Warn,
) -> list[Epoch]:
    """Resumes from the checkpoint. Progress is counted in epochs."""
    warn = functools.cache(warn)  # A damaged shard is met in every epoch, and named once.
    shards = shard_sets.find_shards(places, warn)
    parameters = Parameters(shape)
    history, checksums = _resume(files.checkpoint.path, parameters, plan, warn)
    model = Model(parameters, jobs, OWN_DECAY, plan.result_share)
    training, held_out = dataset.hold_out(shards, checksums)
    even_chance = even_chance_for({shard.origin.limit for shard in shards})
    validation = dataset.whole(shard_sets.quiet_samples(held_out, warn))
    if not len(validation):
        raise FileError("the shards that are held out hold no position to validate on")
    on_progress(len(history))

    def save() -> None:
        note = {
            "plan": asdict(plan),
            "history": [asdict(epoch) for epoch in history],
            "held_out": [shard.checksum for shard in held_out],
        }
        save_checkpoint(files.checkpoint, parameters, "fit", note)
        weights = reordered(parameters.quantise(even_chance), validation.samples)
        files.network.write(stored_form(weights))

    steps = history[-1].steps if history else 0
    if len(history) >= plan.epochs:  # A kill may have come between the checkpoint and the network.
        save()
    for number in range(len(history), plan.epochs):
        random = np.random.default_rng([plan.seed, number])
        done, loss, positions = float(number), 0.0, 0
        for batch, share in dataset.epoch(training, plan.batch_size, random, warn):
            steps += 1
            rate = FINAL_RATE + (plan.rate - FINAL_RATE) * (1 - done / plan.epochs)
            loss += model.learn(batch, rate, steps)
            done, positions = done + share, positions + len(batch)
            on_progress(share)
        if not positions:
            raise FileError("the shards hold no position to train on")
        losses = loss / positions, model.mean_loss(validation)
        history.append(Epoch(number + 1, steps, positions, *losses))
        save()
        on_epoch(history)
    return history


def _resume(
    path: Path, parameters: Parameters, plan: Plan, warn: shard_sets.Warn
) -> tuple[list[Epoch], list[int]]:
    """The epochs so far, and the checksums of the shards that were held out.

    The plan may change, to train for longer or on more data, but the shape may not.
    """
    if not path.exists():
        parameters.randomise(plan.seed)
        return [], []
    note = load_checkpoint(path, parameters, "fit")
    if (rate := note["plan"]["rate"]) != plan.rate:
        warn(f"{path} was made with --rate {rate}; going on with {plan.rate}")
    return [Epoch(**epoch) for epoch in note["history"]], note["held_out"]
