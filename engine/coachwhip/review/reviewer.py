"""Reviews a stream of games, a few at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from coachwhip.driver.limits import Limits
from coachwhip.errors import PositionError
from coachwhip.pgn.games import Game, read_game
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.pool import Analyst
from coachwhip.review.examination import Examiner
from coachwhip.review.findings import Finding
from coachwhip.review.summary import Summary, summarise

# Games are examined together until each engine has this many positions to search.
POSITIONS_PER_ENGINE = 32


@dataclass(frozen=True)
class Review:
    """A passage of the input. Loose text has no game, and a broken game has a fault instead."""

    text: str
    number: int = 0
    game: Game | None = None
    fault: str = ""
    findings: Sequence[Finding] = ()
    """One for the start, and one after each move."""

    @cached_property
    def summary(self) -> Summary | None:
        return summarise(self.game, self.findings) if self.game else None


def read_passage(text: str, number: int) -> Review:
    try:
        return Review(text, number, read_game(text)) if number else Review(text)
    except PositionError as error:
        return Review(text, number, fault=str(error))


def read_reviews(
    paths: Iterable[Path], encoding: str | None, warn: Callable[[str], None]
) -> Iterator[Review]:
    """Games are numbered as they will stand in the output."""
    count = 0
    for path in paths:
        earlier = count
        for text in passages_in(path, encoding, warn):
            count += (is_numbered := is_game(text))
            review = read_passage(text, count if is_numbered else 0)
            if review.fault:
                warn(f"{path}: game {count - earlier} is left as it was: {review.fault}")
            for remark in review.game.remarks if review.game else ():
                warn(f"{path}: game {count - earlier}: {remark}")
            yield review


def review_games(
    reviews: Iterable[Review], analysts: Sequence[Analyst], limits: Limits
) -> Iterator[Review]:
    """Gives each back with its findings."""
    examiner = Examiner(analysts, limits)
    for batch in _batches(reviews, POSITIONS_PER_ENGINE * len(analysts)):
        findings = iter(examiner.examine(review.game for review in batch if review.game))
        for review in batch:
            yield replace(review, findings=next(findings)) if review.game else review


def _batches(reviews: Iterable[Review], least_positions: int) -> Iterator[list[Review]]:
    batch, positions = [], 0
    for review in reviews:
        batch.append(review)
        positions += 1 + (len(review.game.plies) if review.game else 0)
        if positions >= least_positions:
            yield batch
            batch, positions = [], 0
    yield batch
