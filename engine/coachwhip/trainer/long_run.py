"""Labelling and training together, for as many samples as are wanted, in bounded space.

In each round one shard joins the window and the oldest leaves it. Some rounds take a new shard, and
the others one from the store, whose positions the network has had time to forget. What a run learns
depends on its settings alone: not on its jobs, nor on how often it was killed.
"""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np

from coachwhip.datagen import shard_sets
from coachwhip.datagen.network_teacher import even_chance_for
from coachwhip.datagen.shard_maker import Labeller, Recipe, is_network_file
from coachwhip.datagen.shards import Shard, open_shard, read_samples
from coachwhip.errors import FileError, SettingError
from coachwhip.evaluation.network_file import read_weights, stored_form
from coachwhip.evaluation.shape import Shape
from coachwhip.files.drafts import replacing
from coachwhip.files.locks import lock
from coachwhip.trainer import dataset
from coachwhip.trainer.checkpoints import (
    TrainingFiles,
    flags_of,
    load_checkpoint,
    save_checkpoint,
)
from coachwhip.trainer.measure import held_out_leaves
from coachwhip.trainer.neuron_order import reordered
from coachwhip.trainer.parameters import Parameters
from coachwhip.trainer.step import Model
from coachwhip.trainer.window import Window

NETWORK, LOCK = "network.cwn", "lock"
# The run makes and deletes the shards in the first folder, and only reads those in the second.
OWN_SHARDS, GIVEN_SHARDS = "made", "given"
HELD_OUT, MAX_HELD_OUT = "held-out.cwd", 1 << 18
SECONDS_BETWEEN_SAVES = 300
# Weak, since a position is seen only a few times.
OWN_DECAY = 0.05
# The store grows to its size slowly, or a short run would end with most of its repeats owed.
ROUNDS_PER_STORED_SHARD = 8
# A search goes where its own network is wrong. So after each term of this many walks, the network
# in training becomes the student.
WALKS_PER_TERM = 10_000_000


@dataclass(frozen=True)
class Course:
    shape: Shape
    samples: int
    cooling: int
    """Over so many of the last samples, the rate falls to nothing."""
    batch_size: int
    rate: float
    uses: int
    """How many times a position is learnt from, unless the run ends first."""
    stored_shards: int
    start: Path | None = None


@dataclass(frozen=True)
class Report:
    samples: int
    positions: int
    seconds: float
    training_loss: float
    held_out_loss: float
    leaves_loss: float | None = None
    """As `train measure` gives it."""


@dataclass
class Standing:
    """A checkpoint's note."""

    samples: int = 0
    positions: int = 0
    steps: int = 0
    rounds: int = 0
    next_shard: int = 1
    store: list[str] = field(default_factory=list)
    """A shard is here once for each use that it still has."""
    window: list[str] = field(default_factory=list)
    spent: list[str] = field(default_factory=list)
    """To be deleted once the checkpoint is saved, which a kill may prevent."""
    given: list[int] = field(default_factory=list)
    """The checksums of the given shards that have been used."""
    history: list[Report] = field(default_factory=list)


class LongRun:
    def __init__(
        self, files: TrainingFiles, course: Course, recipe: Recipe, jobs: int, warn: shard_sets.Warn
    ) -> None:
        self._files, self._folder = files, files.network.path.parent
        self._course, self._recipe = course, recipe
        self._jobs, self._warn = jobs, warn
        self._parameters, self._window = Parameters(course.shape), Window()
        self.standing = Standing()
        self._used: set[str] = set()
        """The shards that it has learnt from and that are still on disk. It deletes no others."""

    def run(
        self, on_samples: Callable[[int], None], on_save: Callable[[list[Report]], None]
    ) -> None:
        """Resumes, if the folder has a checkpoint."""
        for name in OWN_SHARDS, GIVEN_SHARDS:
            (self._folder / name).mkdir(parents=True, exist_ok=True)
        with (self._folder / LOCK).open("ab") as guard:
            if not lock(guard):
                raise FileError(f"another run is using {self._folder}")
            self._resume()
            on_samples(self.standing.samples)
            if self.standing.samples < self._course.samples:
                with closing(self._new_shards()) as new_shards:
                    self._train(new_shards, self._held_out(), on_samples, on_save)
            else:  # A kill may have come between the checkpoint and the network.
                self._save()

    def _resume(self) -> None:
        if (checkpoint := self._files.checkpoint.path).exists():
            note = load_checkpoint(checkpoint, self._parameters, "run")["standing"]
            self.standing = Standing(**note | {"history": [Report(**r) for r in note["history"]]})
            self._used.update(self.standing.window, self.standing.spent)
            for name in self.standing.window:
                self._window.add(name, self._quiet_samples(name))
        elif start := self._course.start:
            weights = read_weights(start)
            width = max(weights.shape.width, self._course.shape.width)
            if replace(weights.shape, width=width) != self._course.shape:
                raise SettingError(f"{start} has another shape: {flags_of(weights.shape)}")
            self._parameters.take_from(weights)
        else:
            self._parameters.randomise(self._recipe.seed)

    def _quiet_samples(self, name: str) -> shard_sets.Samples:
        try:
            return shard_sets.quiet_samples([open_shard(self._folder / name)], self._warn)
        except FileError as error:
            self._warn(f"{error}; leaving it out")
            return np.empty(0, shard_sets.SAMPLE)

    def _train(
        self,
        new_shards: Iterator[str],
        held_out: dataset.Batch,
        on_samples: Callable[[int], None],
        on_save: Callable[[list[Report]], None],
    ) -> None:
        course, standing = self._course, self.standing
        model = Model(self._parameters, self._jobs, OWN_DECAY)
        leaves = dataset.whole(held_out_leaves())
        saved_at, loss, learnt = time.monotonic(), 0.0, 0
        while standing.samples < course.samples:
            random = np.random.default_rng([self._recipe.seed, standing.rounds])
            store, room = standing.store, standing.rounds // ROUNDS_PER_STORED_SHARD + 1
            is_new = len(store) < min(room, course.stored_shards)
            name = next(new_shards) if is_new else store.pop(random.integers(len(store)))
            self._window.add(name, samples := self._quiet_samples(name))
            self._used.add(name)
            standing.rounds += 1
            if is_new:
                store += [name] * (course.uses - 1)
                standing.positions += len(samples)
            for batch in self._window.round(course.batch_size, random):
                if (left := course.samples - standing.samples) > 0:
                    standing.steps += 1
                    rate = course.rate * min(1, left / max(course.cooling, 1))
                    loss += model.learn(batch, rate, standing.steps)
                    standing.samples, learnt = standing.samples + len(batch), learnt + len(batch)
                    on_samples(len(batch))
            is_over = standing.samples >= course.samples
            if is_over or (learnt and time.monotonic() - saved_at >= SECONDS_BETWEEN_SAVES):
                losses = loss / learnt, model.mean_loss(held_out), model.mean_loss(leaves)
                seconds = time.monotonic() - saved_at
                saved_at, loss, learnt = time.monotonic(), 0.0, 0
                seconds += standing.history[-1].seconds if standing.history else 0
                report = Report(standing.samples, standing.positions, seconds, *losses)
                standing.history.append(report)
                self._save()
                on_save(standing.history)

    def _labeller(self, recipe: Recipe) -> Labeller:
        return Labeller(self._folder / OWN_SHARDS, recipe, self._jobs, self._warn)

    def _held_out(self) -> dataset.Batch:
        if not (self._folder / HELD_OUT).exists():
            with self._labeller(self._recipe) as labeller:
                list(labeller.shards([0]))
            labeller.path_of(0).replace(self._folder / HELD_OUT)
        if not len(samples := self._quiet_samples(HELD_OUT)[:MAX_HELD_OUT]):
            raise FileError(f"{self._folder / HELD_OUT} holds nothing: remove it, and run again")
        return dataset.whole(samples)

    def _new_shards(self) -> Generator[str, None, None]:
        """Their paths within the folder, without end. Given ones come first."""
        held_out = open_shard(self._folder / HELD_OUT)
        with closing(self._own_shards()) as own_shards:
            while True:
                for shard in self._unused_given_shards():
                    self.standing.given.append(shard.checksum)
                    if shard.checksum != held_out.checksum:
                        yield shard.path.relative_to(self._folder).as_posix()
                yield next(own_shards)

    def _own_shards(self) -> Generator[str, None, None]:
        """The labeller works a few shards ahead, which fills the gaps between steps."""
        standing, length = self.standing, WALKS_PER_TERM // self._recipe.games_per_shard
        while True:
            term, done = divmod(standing.next_shard - 1, length)
            numbers = range(standing.next_shard, standing.next_shard + length - done)
            with (
                self._labeller(self._recipe_for(term, is_new=not done)) as labeller,
                closing(labeller.shards(numbers)) as made,
            ):
                for number, _ in zip(numbers, made, strict=True):
                    standing.next_shard = number + 1
                    yield f"{OWN_SHARDS}/{labeller.path_of(number).name}"

    def _recipe_for(self, term: int, is_new: bool) -> Recipe:
        if term == 0 or self._recipe.student or not is_network_file(self._recipe.teacher):
            return self._recipe
        student = self._folder / OWN_SHARDS / f"student-{term}.cwn"
        if is_new or not student.exists():
            with replacing(student) as file:
                file.write(self._stored_network())
        return replace(self._recipe, student=student)

    def _unused_given_shards(self) -> list[Shard]:
        used = set(self.standing.given)
        shards = shard_sets.find_shards([self._folder / GIVEN_SHARDS], self._warn)
        return [shard for shard in shards if shard.checksum not in used]

    def _stored_network(self) -> bytes:
        weights = self._parameters.quantise(even_chance_for({self._recipe.limit}))
        return stored_form(reordered(weights, held_out_leaves()))

    def _save(self) -> None:
        standing = self.standing
        standing.window = list(self._window.names)
        standing.spent = sorted(self._used - {*standing.store, *standing.window})
        note = {"standing": asdict(standing)}
        save_checkpoint(self._files.checkpoint, self._parameters, "run", note)
        self._files.network.write(self._stored_network())
        for name in standing.spent:
            self._used.remove(name)
            if name.startswith(f"{OWN_SHARDS}/"):
                with suppress(FileError):  # It is no longer as it was made.
                    read_samples(self._folder / name)
                    (self._folder / name).unlink()
