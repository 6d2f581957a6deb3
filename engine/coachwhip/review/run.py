"""Reviews files of games from start to finish, for `analyse`, `play` and any other front.

    outcome = run_review(ReviewRequest([Path("games.pgn")], Path("out.pgn")), listener, stop)

Nothing here prints. The same request goes on from where a stopped or killed run got to.
"""

import os
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import chess

from coachwhip.cores import usable_cores
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Result
from coachwhip.engine import Engine
from coachwhip.errors import FileError
from coachwhip.files.outputs import Output
from coachwhip.files.resumable_run import Job, Listener, Run, StoppedError
from coachwhip.files.sources import source_of
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.pool import Analyst
from coachwhip.review import finished_games
from coachwhip.review.annotations import annotated
from coachwhip.review.page import write_page
from coachwhip.review.paths import check_names, files_in
from coachwhip.review.player_names import find_player
from coachwhip.review.player_report import PlayerReport
from coachwhip.review.puzzles import write_puzzles
from coachwhip.review.reviewer import Review, read_passage, read_reviews, review_games
from coachwhip.review.searches import DEFAULT_LIMITS


@dataclass(frozen=True)
class ReviewRequest:
    sources: Sequence[Path | bytes]
    """Files, folders, pipes, `-` for standard input, or the contents of a file."""
    output: Path | None = None
    """The annotated PGN. The journal is kept beside it, so a run without one cannot be resumed."""
    page: Path | None = None
    puzzles: Path | None = None
    player: str | None = None
    limits: Limits = DEFAULT_LIMITS
    settings: Mapping[str, Any] = field(default_factory=lambda: {"move_overhead_ms": 0})
    """For each `Engine`."""
    jobs: int | None = None
    """How many engines. One for each core, unless it is given."""
    encoding: str | None = None
    force: bool = False
    also_read: Sequence[Path] = ()
    """Files that the settings name, and that no output may replace."""


@dataclass
class ReviewOutcome:
    is_complete: bool = False
    is_written: bool = False
    """A stopped run writes nothing if it finished no game, or if a whole run's output is there."""
    annotated: int = 0
    broken: int = 0
    puzzles: int = 0
    report: PlayerReport | None = None


def run_review(
    request: ReviewRequest, listener: Listener[Review] | None = None, stop: Event | None = None
) -> ReviewOutcome:
    """Raises CoachwhipError, before any search, if the request cannot be met.

    Ctrl-C stops the run. So does setting `stop` from any thread, once the searches under way have
    ended. The outcome is then not complete.
    """
    listener = listener or Listener()
    with TemporaryDirectory(prefix="coachwhip-") as scratch:
        job = _ReviewJob(request, listener, stop or Event(), Path(scratch))
        output = request.output or Path(scratch, "output")
        names = [source.name_beside(output) for source in job.sources]
        with finished_games.open_journal(
            output, names, request.limits, request.settings
        ) as journal:
            listener.started(job.census.games)
            job.outcome.is_complete = Run(job, journal, listener).complete(job.output)
        if job.outcome.is_complete and not job.outcome.is_written:
            raise FileError(f"there is no game that can be annotated in {job.inputs[0].name}")
    return job.outcome


def annotated_pgn(review: Review) -> bytes:
    """As it stands in the output."""
    text = annotated(review.summary).text() if review.summary else review.text
    return text.encode() + b"\n\n"


@dataclass
class _Census:
    """What is in the input, found before any search."""

    length: int = 0
    games: int = 0
    names: Counter[str] = field(default_factory=Counter)


def _take_census(inputs: Sequence[Path], request: ReviewRequest) -> _Census:
    census = _Census()
    for passage in (passage for path in inputs for passage in passages_in(path, request.encoding)):
        census.length += len(passage)
        if is_game(passage):
            census.games += 1
            if request.player is not None and (game := read_passage(passage, census.games).game):
                census.names.update(filter(None, map(game.tags.get, ("White", "Black"))))
    return census


class _StoppableAnalyst(Analyst):
    def __init__(self, engine: Engine, stop: Event) -> None:
        super().__init__(engine)
        self._stop = stop

    def search(self, board: chess.Board, limits: Limits, on_progress: Any = None) -> Result:
        if self._stop.is_set():
            raise StoppedError
        return super().search(board, limits, on_progress)


class _ReviewJob(Job[Review]):
    key_of = staticmethod(finished_games.key_of)
    record_of = staticmethod(finished_games.record_of)
    task_of = staticmethod(finished_games.review_of)

    def __init__(
        self, request: ReviewRequest, listener: Listener[Review], stop: Event, scratch: Path
    ) -> None:
        """All that can be wrong with the request shows here."""
        self._request, self._listener, self._stop, self._scratch = request, listener, stop, scratch
        self.outcome = ReviewOutcome()
        check_names(request.output, request.page, request.puzzles)
        self.sources = [source_of(given, scratch) for given in request.sources]
        self.inputs = [
            path for each in self.sources for path in files_in(each.file, request.output)
        ]
        origin, read = [each.identity for each in self.sources], [*self.inputs, *request.also_read]
        paths = {"-o": request.output, "--html": request.page, "--puzzles": request.puzzles}
        self.output, self._page, self._puzzles = (
            Output(path, f"analyse {flag}", origin, request.force, read) if path else None
            for flag, path in paths.items()
        )
        self.census = _take_census(self.inputs, request)
        if not self.census.games:
            raise FileError(self._without_scratch(f"there are no games in {self.sources[0].file}"))
        name = request.player
        self._player = None if name is None else find_player(name, self.census.names)

    def tasks(self) -> Iterator[Review]:
        def warn(message: str) -> None:
            self._listener.warn(self._without_scratch(message))

        return read_reviews(self.inputs, self._request.encoding, warn)

    def work(self, tasks: Iterator[Review]) -> Generator[Review, None, None]:
        request = self._request
        notify = cache(self._listener.warn)  # Every engine has the same to say, and once is enough.
        with ExitStack() as stack:
            engines = [
                stack.enter_context(Engine(on_notice=notify, **request.settings))
                for _ in range(request.jobs or usable_cores())
            ]
            analysts = [_StoppableAnalyst(engine, self._stop) for engine in engines]
            yield from review_games(tasks, analysts, request.limits)

    def with_result_of(self, task: Review, earlier: Review) -> Review:
        return replace(task, findings=earlier.findings)

    def name_of(self, task: Review, count: int) -> str:
        return f"game {task.number}" if task.game else ""

    def share_of(self, task: Review) -> float:
        return len(task.text) / self.census.length

    def publish(self, finished: Iterable[Review]) -> None:
        outcome = self.outcome
        if not any(review.game for review in finished):
            return
        outcome.report = None if self._player is None else PlayerReport(self._player)
        with self.output.writing() if self.output else nullcontext() as stream:
            for review in finished:
                if stream:
                    stream.write(annotated_pgn(review))
                outcome.annotated += bool(review.game)
                outcome.broken += bool(review.fault)
                if outcome.report and review.summary:
                    outcome.report.add(review.summary, review.number)
        if self._page:
            with self._page.writing() as stream:
                write_page(stream, finished, outcome.report)
        if self._puzzles:
            with self._puzzles.writing() as stream:
                outcome.puzzles = write_puzzles(stream, finished, self._player)
        outcome.is_written = True

    def _without_scratch(self, message: str) -> str:
        return message.replace(f"{self._scratch}{os.sep}", "")
