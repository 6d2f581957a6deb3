"""Fills a folder with shards, on several cores. A shard depends only on its seed and number."""

import itertools
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from coachwhip.datagen import shard_sets
from coachwhip.datagen.engine_teacher import label_games
from coachwhip.datagen.network_teacher import Distiller
from coachwhip.datagen.shards import (
    MAX_SAMPLES,
    SAMPLE_BYTES,
    SUFFIX,
    Origin,
    digest,
    read_samples,
    write_shard,
)
from coachwhip.datagen.stockfish import nnue_file
from coachwhip.datagen.teacher_games import MAX_GAME_PLIES
from coachwhip.datagen.uci_teacher import Teacher
from coachwhip.errors import FileError, SettingError
from coachwhip.evaluation.network_file import BUILT_IN, load_network
from coachwhip.pool import in_order
from coachwhip.tablebase.dtm import shelve
from coachwhip.tablebase.folders import shipped_tables, tables_in

MAX_STARTS = 1 << 24


def is_network_file(teacher: list[str]) -> bool:
    return teacher[0].lower().endswith(nnue_file.SUFFIX)


def most_games(lines: int) -> int:
    """That surely fit a shard."""
    return MAX_SAMPLES // (MAX_GAME_PLIES * lines)


@dataclass(frozen=True)
class Recipe:
    teacher: list[str]
    limit: str
    """What follows `go`."""
    lines: int
    """The teacher's MultiPV. Each line after the first gives a side line."""
    seed: int
    games_per_shard: int
    options: dict[str, str] = field(default_factory=dict)
    student: Path | None = None
    """A network that plays the games in the teacher's place."""
    starts: tuple[Path, ...] = ()
    """Shards of real games, from whose positions some of the games start."""
    tables: str = ""
    """Folders of our own tablebases, which correct the labels."""

    def __post_init__(self) -> None:
        if self.games_per_shard > (most := most_games(self.lines)):
            raise SettingError(f"with {self.lines} lines a shard holds {most} games at most")
        if self.student and self.lines > 1:
            raise SettingError("a student's games have no further lines: leave --lines out")
        if is_network_file(self.teacher) and (self.lines > 1 or self.options):
            raise SettingError("a network file does not search: leave --lines and --option out")
        if (self.starts or self.tables) and not is_network_file(self.teacher):
            raise SettingError(f"--starts and --tables need a {nnue_file.SUFFIX} file as --teacher")


@dataclass(frozen=True)
class _Job:
    label_games: Callable[[Origin, threading.Event], bytes | None]
    stopping: threading.Event = field(default_factory=threading.Event)

    def stop(self) -> None:
        self.stopping.set()


class Labeller:
    """Its teachers are at work while it is entered."""

    def __init__(self, folder: Path, recipe: Recipe, jobs: int, warn: shard_sets.Warn) -> None:
        self._folder, self._recipe, self._job_count, self._warn = folder, recipe, jobs, warn

    def __enter__(self) -> Self:
        recipe = self._recipe
        options = recipe.options | ({"MultiPV": str(recipe.lines)} if recipe.lines > 1 else {})
        with ExitStack() as stack:
            if is_network_file(recipe.teacher):
                self._name, self._jobs = self._distillers()
            else:
                self._name, self._jobs = self._questioners(stack, options)
            self._folder.mkdir(parents=True, exist_ok=True)
            self._teachers = stack.pop_all()
        # Other recipes get other names, so that folders merge by copying.
        self._tag = digest(self._name, recipe.limit, recipe.games_per_shard, options).hex()[:8]
        return self

    def __exit__(self, *_: object) -> None:
        self._teachers.close()

    def path_of(self, number: int) -> Path:
        return self._folder / f"{self._tag}-{self._recipe.seed}-{number:06}{SUFFIX}"

    def shards(self, numbers: Iterable[int]) -> Generator[bytes, None, None]:
        """Each one's samples. Those that are not in the folder already are made."""
        return in_order(self._jobs, numbers, self._shard)

    def fill(self, wanted: int, on_positions: Callable[[int], None]) -> int:
        """Until the recipe's shards in the folder hold so many positions. Returns how many."""
        positions = 0
        with closing(self.shards(itertools.count())) as shards:
            while positions < wanted:
                count = len(next(shards)) // SAMPLE_BYTES
                positions += count
                on_positions(count)
        return positions

    def _shard(self, job: _Job, number: int) -> bytes:
        path, recipe = self.path_of(number), self._recipe
        try:
            if path.exists():
                return read_samples(path)
        except FileError as error:
            self._warn(f"{error}; setting it aside, and making it again")
        origin = Origin(
            self._name, recipe.limit, recipe.lines, recipe.seed, number, recipe.games_per_shard
        )
        if samples := job.label_games(origin, job.stopping):
            write_shard(path, origin, samples)
        return samples or b""

    def _questioners(self, stack: ExitStack, options: dict[str, str]) -> tuple[str, list[_Job]]:
        path = self._recipe.student
        student, credit = (
            (load_network(path), _credit("student", path.read_bytes())) if path else (None, "")
        )
        teachers = [
            stack.enter_context(Teacher(self._recipe.teacher, options))
            for _ in range(self._job_count)
        ]
        jobs = [_Job(partial(label_games, teacher, student=student)) for teacher in teachers]
        return teachers[0].name + credit, jobs

    def _distillers(self) -> tuple[str, list[_Job]]:
        recipe, warn = self._recipe, self._warn
        teacher, name = nnue_file.load_teacher(Path(recipe.teacher[0]))
        path = recipe.student or BUILT_IN
        student, credit = load_network(path), _credit("student", path.read_bytes())
        shards = shard_sets.find_shards(list(recipe.starts), warn)
        if sum(shard.count for shard in shards) > MAX_STARTS:
            raise SettingError(f"--starts may hold {MAX_STARTS} positions at most")
        starts = shard_sets.quiet_samples(shards, warn).tobytes()
        if recipe.starts and not starts:
            raise FileError(f"there are no positions to start from in {recipe.starts[0]}")
        tables = tables_in(recipe.tables, warn)
        if recipe.tables and not tables:
            raise FileError(f"there are no tablebases of ours in {recipe.tables}")
        tables |= shipped_tables(warn)
        credit += _credit("starts and tables", starts, sorted(map(str, tables)))
        distiller = Distiller(teacher, student, starts, shelve(tables))
        jobs = [_Job(distiller.label_games) for _ in range(self._job_count)]
        return f"Stockfish's network {name}{credit}", jobs


def _credit(role: str, *contents: object) -> str:
    return f", for {role} {digest(*contents).hex()[:8]}"
