"""`coachwhip analyse PGN`: reviews games, and writes them to a new file, a page and puzzles."""

import argparse
import json
import os
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coachwhip.cli.boards import plain_console, print_row
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.cli.review_text import game_rows, print_report
from coachwhip.cli.search_arguments import files_in_options, settings_from
from coachwhip.cores import usable_cores
from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.errors import FileError, SettingError
from coachwhip.files.journal import Journal, Task, input_name
from coachwhip.files.outputs import replacing
from coachwhip.files.receipts import keep_receipt
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.pool import Analyst
from coachwhip.review.annotations import annotated
from coachwhip.review.finished_games import (
    add_review,
    is_record_of,
    open_journal,
    reviews_in,
    stamp_of,
)
from coachwhip.review.page import write_page
from coachwhip.review.paths import ReviewPaths, plan_paths
from coachwhip.review.player_names import find_player
from coachwhip.review.player_report import PlayerReport
from coachwhip.review.puzzles import write_puzzles
from coachwhip.review.records import game_record
from coachwhip.review.reviewer import read_passage, read_reviews, review_games
from coachwhip.review.searches import DEFAULT_LIMITS

STANDARD_INPUT = Path("-")


@dataclass
class Census:
    """What is in the input, found before any search."""

    length: int = 0
    games: int = 0
    names: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Run:
    options: argparse.Namespace
    paths: ReviewPaths
    input_names: list[str]
    census: Census
    player: str | None
    scratch: Path
    """A folder for what comes from a pipe, or goes to one."""

    @property
    def writes_to_pipe(self) -> bool:
        return self.paths.output.parent == self.scratch

    def warn(self, message: str) -> None:
        warn(message.replace(f"{self.scratch}{os.sep}", ""))


def annotate_files(sources: Sequence[Path], options: argparse.Namespace) -> None:
    with TemporaryDirectory(prefix="coachwhip-") as folder:
        run = prepare(sources, options, Path(folder))
        is_filter = run.writes_to_pipe and not options.json
        with redirect_stdout(sys.stderr if is_filter else sys.stdout):
            run_review(run)
        if is_filter:
            with run.paths.output.open("rb") as games:
                shutil.copyfileobj(games, sys.stdout.buffer)


def prepare(sources: Sequence[Path], options: argparse.Namespace, scratch: Path) -> Run:
    """All that can be wrong with the command shows here, before any work is done."""
    output = options.output
    if list(sources) == [STANDARD_INPUT] and not output:
        if options.html == "":
            raise SettingError("name the page, as in --html games.html")
        output = scratch / "standard output"
    files = [as_file(source, scratch) for source in sources]
    if files != list(sources) and not output:
        raise SettingError("name the file to write with --output")
    also_read = files_in_options(options)
    paths = plan_paths(
        files, output, options.html, options.force, options.puzzles, options.encoding, also_read
    )
    census = take_census(paths.inputs, options)
    if not census.games:
        source = "standard input" if sources[0] == STANDARD_INPUT else sources[0]
        raise FileError(f"there are no games in {source}")
    player = None if options.player is None else find_player(options.player, census.names)
    names = [input_name(*pair, paths.output) for pair in zip(sources, files, strict=True)]
    return Run(options, paths, names, census, player, scratch)


def as_file(source: Path, scratch: Path) -> Path:
    """A pipe can be read only once, so it is copied."""
    if source == STANDARD_INPUT:
        copy, pipe = scratch / "standard input", open(0, "rb", closefd=False)  # noqa: SIM115
    elif source.is_fifo():
        copy, pipe = scratch / f"pipe {source.name}", source.open("rb")
    else:
        return source
    with pipe, copy.open("ab") as stream:
        shutil.copyfileobj(pipe, stream)
    return copy


def take_census(inputs: Sequence[Path], options: argparse.Namespace) -> Census:
    census = Census()
    for passage in (passage for path in inputs for passage in passages_in(path, options.encoding)):
        census.length += len(passage)
        if is_game(passage):
            census.games += 1
            if options.player is not None and (game := read_passage(passage, census.games).game):
                census.names.update(filter(None, map(game.tags.get, ("White", "Black"))))
    return census


def run_review(run: Run) -> None:
    options, output = run.options, run.paths.output
    settings, limits = settings_from(options), limits_asked(options)
    with ExitStack() as stack:
        notify = cache(warn)  # Every engine has the same to say, and once is enough.
        analysts = [
            Analyst(stack.enter_context(Engine(on_notice=notify, **settings)))
            for _ in range(options.jobs or usable_cores())
        ]
        journal = stack.enter_context(open_journal(output, run.input_names, limits, settings))
        # Half a run never replaces the output of a whole one.
        owns_output = not output.exists() or stamp_of(output) in journal
        try:
            fill(run, journal, analysts, limits)
        except KeyboardInterrupt:
            if not run.writes_to_pipe:
                warn("stopped; the same command goes on from the first unfinished game")
                if owns_output and has_games(journal):
                    publish(run, journal, is_complete=False)
                    journal.append(stamp_of(output))
            raise
        if not has_games(journal):
            journal.delete()
            source = run.paths.inputs[0].name
            raise FileError(f"there is no game that can be annotated in {source}")
        publish(run, journal, is_complete=True)
        journal.delete()


def limits_asked(options: argparse.Namespace) -> Limits:
    limits = Limits(movetime=options.movetime, depth=options.depth, nodes=options.nodes)
    return DEFAULT_LIMITS if limits.is_unbounded else limits


def has_games(journal: Journal) -> bool:
    return any(review.game for review in reviews_in(journal))


def resume(
    journal: Journal, tasks: Iterable[Task], is_record_of: Callable[[Any, Task], bool]
) -> Iterator[Task]:
    if other := journal.other_work:
        warn(f"an unfinished run had other inputs or settings; its work is kept in {other}")
    return journal.skip_finished(tasks, is_record_of)


def fill(run: Run, journal: Journal, analysts: Sequence[Analyst], limits: Limits) -> None:
    console = plain_console()
    reviews = read_reviews(run.paths.inputs, run.options.encoding, run.warn)
    rest = resume(journal, reviews, is_record_of)
    if games_done := max((record["number"] for record in journal), default=0):
        warn(f"resuming after game {games_done}")
    length_done = sum(len(record["text"]) for record in journal)
    with progress_bar("Analysing", run.census.length - length_done) as advance:
        for review in review_games(rest, analysts, limits):
            add_review(journal, review)
            advance(len(review.text))
            if not run.options.json and review.summary:
                for row in game_rows(review.number, review.summary, run.census.games == 1):
                    print_row(console, row)


def publish(run: Run, journal: Journal, is_complete: bool) -> None:
    """Each file is a pass over the journal, so that the games are never all in memory."""
    paths = run.paths
    address = paths.page.absolute().as_uri() if paths.page else None
    report = None if run.player is None else PlayerReport(run.player)
    games = broken = 0
    with replacing(paths.output) as stream:
        for review in reviews_in(journal):
            text = annotated(review.summary).text() if review.summary else review.text
            stream.write(text.encode() + b"\n\n")
            games, broken = games + bool(review.game), broken + bool(review.fault)
            if report and review.summary:
                report.add(review.summary, review.number)
    if not run.writes_to_pipe:
        keep_receipt(paths.output)
    if paths.page:
        write_page(paths.page, reviews_in(journal), report)
    puzzles = paths.puzzles and write_puzzles(paths.puzzles, reviews_in(journal), run.player)

    if run.options.json:
        head = {
            "output": None if run.writes_to_pipe else str(paths.output),
            "html": paths.page and str(paths.page),
            "puzzles": paths.puzzles and {"file": str(paths.puzzles), "count": puzzles},
            **{"complete": is_complete, "annotated": games, "broken": broken},
            "player": report and report.record(address),
        }
        records = (game_record(review) for review in reviews_in(journal) if review.number)
        print_streamed(head, "games", records)
        return
    if report:
        print_report(report.record(address))
    left = f", and {broken} broken left unchanged," if broken else ""
    target = paths.output.name if run.writes_to_pipe else paths.output
    print(f"Wrote {games} annotated game{'s' * (games != 1)}{left} to {target}")
    if paths.page:
        print(f"Wrote the page {paths.page}")
    if paths.puzzles:
        print(f"Wrote {puzzles} puzzle{'s' * (puzzles != 1)} to {paths.puzzles}")


def print_streamed(head: Mapping[str, object], key: str, records: Iterator[object]) -> None:
    """One JSON object, whose last value is a list that is never all in memory."""
    print(json.dumps({**head, key: []}).removesuffix("]}"), end="")
    for index, record in enumerate(records):
        print(", " * bool(index) + json.dumps(record), end="")
    print("]}")
