"""Fills a folder with shards, on several cores. A shard depends only on its seed and number."""

import hashlib
import itertools
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coachwhip.board.chance import Dice
from coachwhip.errors import FileError, SettingError
from coachwhip.evaluation.accumulator import forget_snapshots
from coachwhip.evaluation.network import Network
from coachwhip.evaluation.network_file import load_network
from coachwhip.native.layout import U8, Span
from coachwhip.native.memory import allocate, reserve, span_of
from coachwhip.training.games import (
    LABELLING,
    MAX_GAME_PLIES,
    MAX_OPEN_GAMES,
    Round,
    start_game,
    take_answers,
)
from coachwhip.training.lessons import LESSONS, start_lesson, take_scores
from coachwhip.training.shards import (
    MAX_SAMPLES,
    SAMPLE_BYTES,
    SUFFIX,
    Origin,
    read_samples,
    write_shard,
)
from coachwhip.training.student import Student
from coachwhip.training.teacher import Teacher, TeacherError
from coachwhip.training.teacher_text import NO_LABEL

MAX_QUESTION_BYTES = 160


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

    def __post_init__(self) -> None:
        if self.games_per_shard > (most := most_games(self.lines)):
            raise SettingError(f"with {self.lines} lines a shard holds {most} games at most")
        if self.student and self.lines > 1:
            raise SettingError("a student's games have no further lines: leave --lines out")


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()


class _Players(NamedTuple):
    """The kernels that play a round's games."""

    start: Callable[[int], None]
    take: Callable[[Span[U8]], bool]
    complaint: str


def _players(games: Round, network: Network | None) -> _Players:
    if network is None:
        start, take = LABELLING[start_game], LABELLING[take_answers]
        return _Players(partial(start, games), partial(take, games), "gave an illegal move")
    student = allocate(Student)
    student.network = network
    LESSONS[forget_snapshots](student.accumulators, network)
    return _Players(
        partial(LESSONS[start_lesson], games, student),
        partial(LESSONS[take_scores], games, student),
        "ignored `searchmoves`, which --student needs, or gave an illegal move",
    )


def label_games(
    teacher: Teacher, origin: Origin, stopping: threading.Event, student: Network | None = None
) -> bytes | None:
    """A shard's samples, or None if told to stop first."""
    samples = reserve(origin.games * MAX_GAME_PLIES * origin.lines * SAMPLE_BYTES)
    questions = bytearray(MAX_OPEN_GAMES * MAX_QUESTION_BYTES)
    games = allocate(Round)
    games.dice = Dice(state=int.from_bytes(_digest(origin.seed, origin.number)[:8], "little"))
    games.is_chess960 = teacher.plays_chess960
    games.go_command = span_of(f"go {origin.limit}".encode())
    games.games_to_start = origin.games
    games.lines = origin.lines
    games.answer.scores[0] = NO_LABEL
    games.questions.letters = span_of(questions)
    games.samples = span_of(samples)

    players = _players(games, student)
    teacher.new_game()  # So that a shard depends on its seed alone.
    for number in range(MAX_OPEN_GAMES if teacher.queues_searches else 1):
        players.start(number)
    while games.answered < games.asked:
        if stopping.is_set():
            return None
        teacher.write(bytes(questions[: games.questions.cursor]))
        games.questions.cursor = 0
        if not players.take(span_of(teacher.receive())):
            raise TeacherError(f"the teacher, {teacher.name}, {players.complaint} or no score")
    return bytes(samples[: games.sample_count * SAMPLE_BYTES])


class Labeller:
    """Makes shards until the recipe's shards in the folder hold enough positions."""

    def __init__(
        self,
        folder: Path,
        recipe: Recipe,
        on_positions: Callable[[int], None],
        warn: Callable[[str], None],
    ) -> None:
        self.positions = 0
        self._folder = folder
        self._recipe = recipe
        self._on_positions = on_positions
        self._warn = warn
        self._numbers: Iterator[int] = itertools.count()
        self._counting = threading.Lock()
        self._stopping = threading.Event()
        self._student: Network | None = None
        self._student_credit = ""
        if recipe.student:  # Named now, as `train fit` may replace the file at any time.
            self._student = load_network(recipe.student)
            self._student_credit = f", for student {_digest(recipe.student.read_bytes()).hex()[:8]}"

    def run(self, wanted: int, jobs: int) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (LESSONS if self._student else LABELLING).load()
        with ThreadPoolExecutor(jobs) as pool:
            try:
                workers = [pool.submit(self._work, wanted) for _ in range(jobs)]
                for finished in wait(workers, return_when=FIRST_EXCEPTION).done:
                    finished.result()
            finally:
                self._stopping.set()

    def _work(self, wanted: int) -> None:
        recipe = self._recipe
        options = recipe.options | ({"MultiPV": str(recipe.lines)} if recipe.lines > 1 else {})
        with Teacher(recipe.teacher, options) as teacher:
            name = teacher.name + self._student_credit
            # Other recipes get other names, so that folders merge by copying.
            tag = _digest(name, recipe.limit, recipe.games_per_shard, options).hex()
            while self.positions < wanted and not self._stopping.is_set():
                number = next(self._numbers)
                path = self._folder / f"{tag[:8]}-{recipe.seed}-{number:06}{SUFFIX}"
                origin = Origin(
                    name,
                    recipe.limit,
                    recipe.lines,
                    recipe.seed,
                    number,
                    recipe.games_per_shard,
                )
                samples = self._made_earlier(path)
                if samples is None:
                    samples = label_games(teacher, origin, self._stopping, self._student)
                    if samples:
                        write_shard(path, origin, samples)
                count = len(samples or b"") // SAMPLE_BYTES
                with self._counting:
                    self.positions += count
                    self._on_positions(count)

    def _made_earlier(self, path: Path) -> bytes | None:
        try:
            return read_samples(path) if path.exists() else None
        except FileError as error:
            self._warn(f"{error}; making it again")
            return None
