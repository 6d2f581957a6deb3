"""`coachwhip analyse PGN`: annotates games, and writes them to a new file and a web page."""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import chess
from rich.text import Text

from coachwhip.cli.boards import plain_console, print_row
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.cli.searching import limits_from, printable, settings_from
from coachwhip.engine import Engine
from coachwhip.errors import FileError
from coachwhip.files import replacing
from coachwhip.journal import Journal
from coachwhip.pgn.games import Game, numbered
from coachwhip.pgn.splitting import is_game, passages_in
from coachwhip.pool import Analyst
from coachwhip.review.annotating import annotated
from coachwhip.review.journal import add_review, open_journal, reviews_in, skip_finished, stamp_of
from coachwhip.review.judging import Slip, count_slips, judge
from coachwhip.review.page import write_page
from coachwhip.review.paths import ReviewPaths, plan_paths
from coachwhip.review.reviewing import Review, read_reviews, review_games

DEFAULT_SECONDS = 0.25
NAME_WIDTH = 20
SLIP_STYLES = {Slip.INACCURACY: "blue", Slip.MISTAKE: "yellow", Slip.BLUNDER: "bold red"}


def annotate_files(sources: Sequence[Path], options: argparse.Namespace) -> None:
    paths = plan_paths(sources, options.output, options.html, options.force)
    length = measure(paths.inputs, sources)
    settings = settings_from(options)
    with ExitStack() as stack:
        analysts = [
            Analyst(stack.enter_context(Engine(on_notice=warn, **settings)))
            for _ in range(options.jobs)
        ]
        limits = limits_from(options, DEFAULT_SECONDS)
        journal = stack.enter_context(open_journal(paths.output, limits, settings))
        # Half a run never replaces the output of a whole one.
        owns_output = not paths.output.exists() or stamp_of(paths.output) in journal
        try:
            fill(journal, paths, length, analysts, options)
        except KeyboardInterrupt:
            warn("stopped; the same command goes on from the first unfinished game")
            if owns_output and has_games(journal):
                publish(journal, paths, options, is_complete=False)
                journal.append(stamp_of(paths.output))
            raise
        if not has_games(journal):
            journal.delete()
            raise FileError(f"there is no game that can be annotated in {sources[0]}")
        publish(journal, paths, options, is_complete=True)
        journal.delete()


def measure(inputs: Sequence[Path], sources: Sequence[Path]) -> int | None:
    """The characters to get through. A damaged file shows here, before any work is done."""
    if not all(path.is_file() for path in inputs):  # A pipe can be read only once.
        return None
    length, has_game = 0, False
    for passage in (passage for path in inputs for passage in passages_in(path)):
        length, has_game = length + len(passage), has_game or is_game(passage)
    if not has_game:
        raise FileError(f"there are no games in {sources[0]}")
    return length


def has_games(journal: Journal) -> bool:
    return any(review.game for review in reviews_in(journal))


def fill(
    journal: Journal,
    paths: ReviewPaths,
    length: int | None,
    analysts: Sequence[Analyst],
    options: argparse.Namespace,
) -> None:
    console, limits = plain_console(), limits_from(options, DEFAULT_SECONDS)
    if journal.other_work:
        warn(f"an unfinished run had other settings; its work is kept in {journal.other_work}")
    games_done, length_done, rest = skip_finished(journal, read_reviews(paths.inputs, warn))
    if games_done:
        warn(f"resuming after game {games_done}")
    with (
        progress_bar("Analysing", length and length - length_done) as advance,
        closing(review_games(rest, analysts, limits, advance)) as reviews,
    ):
        for review in reviews:
            add_review(journal, review)
            if review.game and not options.json:
                print_row(console, row_for(review, review.game))


def publish(
    journal: Journal, paths: ReviewPaths, options: argparse.Namespace, is_complete: bool
) -> None:
    games = broken = 0
    with replacing(paths.output) as stream:
        for review in reviews_in(journal):
            text = annotated(review.game, review.findings).text() if review.game else review.text
            stream.write(text.encode() + b"\n\n")
            games, broken = games + bool(review.game), broken + bool(review.fault)
    if paths.page:
        write_page(paths.page, reviews_in(journal))
    if options.json:
        files = {"output": str(paths.output), "html": paths.page and str(paths.page)}
        head = {**files, "complete": is_complete, "annotated": games, "broken": broken}
        records = (record_for(review) for review in reviews_in(journal) if review.number)
        print_streamed(head, "games", records)
    else:
        left = f", and {broken} broken left unchanged," if broken else ""
        print(f"Wrote {games} annotated game{'s' * (games != 1)}{left} to {paths.output}")
        if paths.page:
            print(f"Wrote the page {paths.page}")


def print_streamed(head: Mapping[str, object], key: str, records: Iterator[object]) -> None:
    """One JSON object, whose last value is a list that is never all in memory."""
    print(json.dumps({**head, key: []}).removesuffix("]}"), end="")
    for index, record in enumerate(records):
        print(", " * bool(index) + json.dumps(record), end="")
    print("]}")


def row_for(review: Review, game: Game) -> Text:
    row = Text(f"{review.number:>4}")
    for colour, counts in count_slips(game, review.findings).items():
        name = game.tags.get(chess.COLOR_NAMES[colour].capitalize(), "?")
        cell = Text(printable(name, NAME_WIDTH))
        cell.truncate(NAME_WIDTH, pad=True)
        row.append("  ").append(cell)
        for slip, count in counts.items():
            row.append(f" {count}{slip.symbol}", SLIP_STYLES[slip] if count else "dim")
    return row.append(f"  {game.result}")


def record_for(review: Review) -> dict[str, object]:
    if review.game is None:
        return {"number": review.number, "error": review.fault}
    slips = [
        {
            "move": numbered(each.ply.number, each.ply.colour, each.ply.san),
            "side": chess.COLOR_NAMES[each.ply.colour],
            "kind": each.slip.name.lower(),
            "chances_lost": each.loss,
            "fen": board.fen(),
            "better": board.variation_san(each.before.line),
        }
        for board, each in judge(review.game, review.findings)
        if each.slip
    ]
    players = {side.lower(): review.game.tags.get(side) for side in ("White", "Black")}
    return {"number": review.number, **players, "result": review.game.result, "slips": slips}
