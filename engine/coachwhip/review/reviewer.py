"""Reviews a stream of games, a few at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from coachwhip.driver.limits import Limits
from coachwhip.errors import PositionError
from coachwhip.pgn.games import Game, read_game
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.pool import Analyst
from coachwhip.review.archive import Archive
from coachwhip.review.examination import Examiner
from coachwhip.review.findings import Finding
from coachwhip.review.summary import Summary, summarise
from coachwhip.review.variations import Step, side_steps_of

# Games are examined together until each engine has this many positions to search.
POSITIONS_PER_ENGINE = 32
# So many moves of variations are examined together, and are kept if the run is then stopped.
STEPS_AT_A_TIME = 200

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Review:
    """A passage of the input. Loose text has no game, and a broken game has a fault instead."""

    text: str
    number: int = 0
    game: Game | None = None
    fault: str = ""
    findings: Sequence[Finding] = ()
    """One for the start, and one after each move."""
    side_findings: Sequence[Sequence[Finding]] | None = None
    """Those before and after each of `side_steps_of`. None unless variations are reviewed."""
    elo: int | None = None
    """In place of the ratings in the tags."""
    was_kept: bool = False
    """Whether an earlier run had made all of its searches."""

    @cached_property
    def summary(self) -> Summary | None:
        if not self.game:
            return None
        return summarise(self.game, self.findings, self.elo, self.side_findings)


def subject_of(game: Game) -> str:
    """All that the findings of its main line depend on. Names and comments do not count."""
    moves = " ".join(ply.move.uci() for ply in game.plies)
    return f"{game.start.fen()} {game.start.chess960} {moves}"


def subject_of_step(step: Step) -> str:
    return f"{step.board.fen()} {step.board.chess960} variation {step.ply.move.uci()}"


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
    reviews: Iterable[Review], analysts: Sequence[Analyst], limits: Limits, archive: Archive
) -> Iterator[Review]:
    """Gives each back with its findings, and with `side_findings` unless those are None."""
    examiner = Examiner(analysts, limits)
    for batch in _batches(reviews, POSITIONS_PER_ENGINE * len(analysts)):
        games = {subject_of(review.game): review.game for review in batch if review.game}
        findings, searched = _kept_or_found(games, examiner.examine, archive)
        for review in batch:
            if not review.game:
                yield review
                continue
            subject = subject_of(review.game)
            done = replace(review, findings=findings[subject], was_kept=subject not in searched)
            if review.side_findings is not None:
                done = _with_variations(done, side_steps_of(review.game), examiner, archive)
            yield done


def _with_variations(
    review: Review, steps: list[Step], examiner: Examiner, archive: Archive
) -> Review:
    pairs: list[Sequence[Finding]] = []
    was_kept = review.was_kept
    for start in range(0, len(steps), STEPS_AT_A_TIME):
        some = {subject_of_step(step): step for step in steps[start : start + STEPS_AT_A_TIME]}
        findings, searched = _kept_or_found(some, examiner.examine_steps, archive)
        pairs += [findings[subject] for subject in some]
        was_kept &= not searched
    return replace(review, side_findings=pairs, was_kept=was_kept)


def _kept_or_found(
    subjects: Mapping[str, Subject],
    examine: Callable[[list[Subject]], list[list[Finding]]],
    archive: Archive,
) -> tuple[dict[str, list[Finding]], list[str]]:
    """The findings for each subject, and the subjects that had to be searched."""
    findings = {name: kept for name in subjects if (kept := archive.get(name))}
    new = [name for name in subjects if name not in findings]
    for name, found in zip(new, examine([subjects[name] for name in new]), strict=True):
        archive.put(name, found)
        findings[name] = found
    return findings, new


def _batches(reviews: Iterable[Review], least_positions: int) -> Iterator[list[Review]]:
    batch, positions = [], 0
    for review in reviews:
        batch.append(review)
        positions += 1 + (len(review.game.plies) if review.game else 0)
        if positions >= least_positions:
            yield batch
            batch, positions = [], 0
    yield batch
