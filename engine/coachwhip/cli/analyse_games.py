"""`coachwhip analyse PGN`: reviews games, and writes them to a new file, a page and puzzles."""

import argparse
import json
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryFile

from coachwhip.cli.analyse_progress import TerminalListener
from coachwhip.cli.boards import plain_console, print_row
from coachwhip.cli.progress import counted, warn
from coachwhip.cli.review_text import game_rows, print_report
from coachwhip.cli.search_arguments import files_in_options, limits_from, settings_from
from coachwhip.errors import SettingError
from coachwhip.files.sources import STANDARD_INPUT
from coachwhip.review.paths import usual_output
from coachwhip.review.player_report import Record
from coachwhip.review.records import game_record
from coachwhip.review.reviewer import Review
from coachwhip.review.run import ReviewOutcome, ReviewRequest, annotated_pgn, run_review
from coachwhip.review.searches import DEFAULT_LIMITS

Copy = Callable[[Review], object]


def annotate_files(sources: Sequence[Path], options: argparse.Namespace) -> None:
    request = request_from(sources, options)
    try:
        if options.json:
            print_json(request)
        elif request.output:
            show_review(request)
        else:
            print_pgn(request)
    except KeyboardInterrupt:
        if request.output:
            warn("stopped; the same command goes on from the first unfinished game")
        raise


def request_from(sources: Sequence[Path], options: argparse.Namespace) -> ReviewRequest:
    is_filter = list(sources) == [STANDARD_INPUT] and not options.output
    output = None if is_filter else options.output or usual_output(sources)
    page = Path(options.html) if options.html else None
    if options.html == "":
        if not output:
            raise SettingError("name the page, as in --html games.html")
        page = output.with_suffix(".html") if output.name else None
    return ReviewRequest(
        sources,
        output,
        page,
        options.puzzles,
        player=options.player,
        repertoire=options.repertoire,
        variations=options.variations,
        elo=options.elo,
        limits=limits_from(options, DEFAULT_LIMITS),
        settings=settings_from(options),
        jobs=options.jobs,
        encoding=options.encoding,
        force=options.force,
        also_read=files_in_options(options),
    )


class GameListener(TerminalListener[Review]):
    """Prints a few rows on each game, unless it is quiet, and hands every passage to `copy`."""

    def __init__(self, copy: Copy, is_quiet: bool = False) -> None:
        super().__init__()
        self._copy, self._is_quiet, self._console = copy, is_quiet, plain_console()

    def finished(self, task: Review, is_new: bool) -> None:
        self.advance(bool(task.number))
        self._copy(task)
        if is_new and task.summary and not self._is_quiet:
            for row in game_rows(task.number, task.summary, self.total == 1):
                print_row(self._console, row)


def show_review(request: ReviewRequest, copy: Copy = lambda _: None) -> None:
    with GameListener(copy) as listener:
        outcome = run_review(request, listener)
    if outcome.is_written:
        if report := report_of(request, outcome):
            print_report(report)
        games, broken = counted(outcome.annotated, "annotated game"), outcome.broken
        left = f", and {broken} broken left unchanged," if broken else ""
        target = request.output or "standard output"
        if request.output or outcome.is_complete:
            print(f"Wrote {games}{left} to {target}")
        if outcome.kept:
            print(f"Used the kept analysis of {outcome.kept} of them")
        if outcome.unreviewed_variations:
            print("The variations were not reviewed: add --variations")
        if request.page:
            print(f"Wrote the page {request.page}")
        if request.puzzles:
            files = ", ".join(map(str, outcome.puzzle_files))
            print(f"Wrote {counted(outcome.puzzles, 'puzzle')} to {files}")
    if not outcome.is_complete:
        raise KeyboardInterrupt


def print_pgn(request: ReviewRequest) -> None:
    with TemporaryFile() as games:
        with redirect_stdout(sys.stderr):
            show_review(request, lambda review: games.write(annotated_pgn(review)))
        games.seek(0)
        shutil.copyfileobj(games, sys.stdout.buffer)


def print_json(request: ReviewRequest) -> None:
    def add(review: Review) -> None:
        if review.number:
            records.write(", " * (review.number > 1) + json.dumps(game_record(review)))

    with TemporaryFile("w+", encoding="ascii") as records:  # So they are never all in memory.
        with GameListener(add, is_quiet=True) as listener:
            outcome = run_review(request, listener)
        if outcome.is_written:
            files = list(map(str, outcome.puzzle_files))
            puzzles = {"file": str(request.puzzles), "files": files, "count": outcome.puzzles}
            head: dict[str, object] = {
                "output": request.output and str(request.output),
                "html": request.page and str(request.page),
                "puzzles": puzzles if request.puzzles else None,
                "complete": outcome.is_complete,
                "annotated": outcome.annotated,
                "broken": outcome.broken,
                "kept": outcome.kept,
                "player": report_of(request, outcome),
                "games": [],
            }
            print(json.dumps(head).removesuffix("]}"), end="")
            records.seek(0)
            shutil.copyfileobj(records, sys.stdout)
            print("]}")
    if not outcome.is_complete:
        raise KeyboardInterrupt


def report_of(request: ReviewRequest, outcome: ReviewOutcome) -> Record | None:
    address = request.page.absolute().as_uri() if request.page else None
    return outcome.report.record(address) if outcome.report else None
