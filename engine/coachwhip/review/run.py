"""Reviews files of games from start to finish, for `analyse`, `play` and any other front.

    outcome = run_review(ReviewRequest([Path("games.pgn")], Path("out.pgn")), listener, stop)

Nothing here prints. The same request goes on from where a stopped or killed run got to.
"""

import os
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event
from typing import Any

import chess

from coachwhip.cores import usable_cores
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Result
from coachwhip.engine import Engine
from coachwhip.errors import FileError, SettingError
from coachwhip.files.outputs import Output
from coachwhip.files.resumable_run import Job, Listener, Run, StoppedError
from coachwhip.files.sources import source_of
from coachwhip.pgn.games import readable_games
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.pool import Analyst
from coachwhip.review import finished_games
from coachwhip.review.annotations import annotated
from coachwhip.review.archive import Archive
from coachwhip.review.examination import Examiner
from coachwhip.review.page import write_page
from coachwhip.review.paths import check_names, files_in
from coachwhip.review.player_names import find_player
from coachwhip.review.player_report import PlayerReport
from coachwhip.review.puzzles import Puzzles, path_of_part
from coachwhip.review.repertoire import read_repertoire
from coachwhip.review.reviewer import Review, read_reviews, review_games
from coachwhip.review.searches import DEFAULT_LIMITS
from coachwhip.review.variations import count_variations


@dataclass(frozen=True)
class ReviewRequest:
    sources: Sequence[Path | bytes]
    """Files, folders, pipes, `-` for standard input, or the contents of a file."""
    output: Path | None = None
    """The annotated PGN. The journal is kept beside it, so a run without one cannot be resumed."""
    page: Path | None = None
    puzzles: Path | None = None
    player: str | None = None
    repertoire: Path | None = None
    """The player's prepared lines."""
    variations: bool = False
    """Whether they are reviewed too."""
    elo: int | None = None
    """In place of the ratings in the games' tags."""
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
    kept: int = 0
    """The games that needed no search, because an earlier run's analysis was kept."""
    unreviewed_variations: int = 0
    puzzles: int = 0
    puzzle_files: list[Path] = field(default_factory=list)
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
            listener.started(job.total)
            job.outcome.is_complete = Run(job, journal, listener).complete(job.output)
        if job.outcome.is_complete and not job.outcome.is_written:
            raise FileError(f"there is no game that can be annotated in {job.inputs[0].name}")
    return job.outcome


def annotated_pgn(review: Review) -> bytes:
    """As it stands in the output."""
    text = annotated(review.summary).text() if review.summary else review.text
    return text.encode() + b"\n\n"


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
        read += [request.repertoire] if request.repertoire else []
        self._output_at = partial(Output, inputs=origin, also_read=read)
        paths = {"-o": request.output, "--html": request.page, "--puzzles": request.puzzles}
        self.output, self._page, self._puzzles = (
            self._output_at(path, f"analyse {flag}", force=request.force) if path else None
            for flag, path in paths.items()
        )
        self.total = sum(1 for _ in self._game_texts())
        if not self.total:
            raise FileError(self._without_scratch(f"there are no games in {self.sources[0].file}"))
        name = request.player
        self._player = None if name is None else find_player(name, Counter(self._names()))
        self._repertoire = None
        if request.repertoire:
            if name is None:
                raise SettingError("say whose repertoire it is, with --player")
            self._repertoire = read_repertoire(request.repertoire, request.encoding, listener.warn)

    def tasks(self) -> Iterator[Review]:
        def warn(message: str) -> None:
            self._listener.warn(self._without_scratch(message))

        request = self._request
        for review in read_reviews(self.inputs, request.encoding, warn):
            yield replace(review, elo=request.elo, side_findings=[] if request.variations else None)

    def work(self, tasks: Iterator[Review]) -> Generator[Review, None, None]:
        request = self._request
        notify = cache(self._listener.warn)  # Every engine has the same to say, and once is enough.
        with ExitStack() as stack:
            engines = [
                stack.enter_context(Engine(on_notice=notify, **request.settings))
                for _ in range(request.jobs or usable_cores())
            ]
            analysts = [_StoppableAnalyst(engine, self._stop) for engine in engines]
            archive = Archive(request.limits, request.settings)
            for review in review_games(tasks, analysts, request.limits, archive):
                self.outcome.kept += review.was_kept
                yield review
            archive.remove_unused()

    def with_result_of(self, task: Review, earlier: Review) -> Review:
        findings, pairs = earlier.findings, earlier.side_findings or task.side_findings
        moves = earlier.summary.moves if earlier.summary else ()
        if task.game and any(each.slip and not each.choice.before.reason for each in moves):
            with Engine(**self._request.settings) as engine:
                examiner = Examiner([_StoppableAnalyst(engine, self._stop)], self._request.limits)
                findings = examiner.with_reasons(task.game, findings)
        return replace(task, findings=findings, side_findings=pairs)

    def name_of(self, task: Review, count: int) -> str:
        return f"game {task.number}" if task.game else ""

    def publish(self, finished: Iterable[Review]) -> None:
        outcome = self.outcome
        if not any(review.game for review in finished):
            return
        if self._player is not None:
            outcome.report = PlayerReport(self._player, self._repertoire)
        with self.output.writing() if self.output else nullcontext() as stream:
            for review in finished:
                if stream:
                    stream.write(annotated_pgn(review))
                outcome.annotated += bool(review.game)
                outcome.broken += bool(review.fault)
                if review.game and not self._request.variations:
                    outcome.unreviewed_variations += count_variations(review.game)
                if outcome.report and review.summary:
                    outcome.report.add(review.summary, review.number)
        if self._page:
            with self._page.writing() as stream:
                write_page(stream, finished, outcome.report)
        if self._puzzles:
            self._write_puzzles(self._puzzles, finished)
        outcome.is_written = True

    def _write_puzzles(self, first: Output, finished: Iterable[Review]) -> None:
        output_at = partial(self._output_at, command="analyse --puzzles, a later part")
        with TemporaryFile() as spool:
            puzzles = Puzzles(finished, self._player, spool)
            paths = [path_of_part(first.path, part) for part in range(1, puzzles.parts + 1)]
            for path in paths[1:]:
                check_names(self._request.output, self._request.page, path)
            rest = [output_at(path, force=self._request.force) for path in paths[1:]]
            for part, output in enumerate([first, *rest], 1):
                with output.writing() as stream:
                    puzzles.write(stream, part)
        self.outcome.puzzles, self.outcome.puzzle_files = len(puzzles), paths
        # An earlier run may have had more parts. They go if they are proved to be as it left them.
        later = (path_of_part(first.path, part) for part in count(len(paths) + 1))
        for path in takewhile(Path.exists, later):
            with suppress(FileError):
                output_at(path).path.unlink()

    def _game_texts(self) -> Iterator[str]:
        for path in self.inputs:
            yield from filter(is_game, passages_in(path, self._request.encoding))

    def _names(self) -> Iterator[str]:
        for game in readable_games(self._game_texts(), lambda _: None):
            yield from filter(None, map(game.tags.get, ("White", "Black")))

    def _without_scratch(self, message: str) -> str:
        return message.replace(f"{self._scratch}{os.sep}", "")
