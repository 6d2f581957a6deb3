"""Searches every position of a stream of games."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import chess

from coachwhip.driver.limits import Limits
from coachwhip.errors import PositionError
from coachwhip.pgn.games import Game, read_game
from coachwhip.pgn.splitting import is_game, passages_in
from coachwhip.pool import Analyst, in_order
from coachwhip.review.judging import Finding, finding_from

# Positions that one engine takes at a time. Several engines can then share one game, and the
# result does not depend on how many there are.
STRETCH = 16
REPETITION_PLIES = 100


@dataclass(frozen=True)
class Review:
    """A passage of the input. Loose text has no game, and a broken game has a fault instead."""

    text: str
    number: int = 0
    game: Game | None = None
    fault: str = ""
    findings: Sequence[Finding] = ()
    """One for the start, and one after each move."""


@dataclass(frozen=True)
class _Stretch:
    review: Review
    boards: Sequence[chess.Board]
    is_last: bool


def read_passage(text: str, number: int) -> Review:
    try:
        return Review(text, number, read_game(text)) if number else Review(text)
    except PositionError as error:
        return Review(text, number, fault=str(error))


def read_reviews(paths: Iterable[Path], on_broken: Callable[[str], None]) -> Iterator[Review]:
    """Games are numbered as they will stand in the output."""
    count = 0
    for path in paths:
        earlier = count
        for text in passages_in(path):
            count += (is_numbered := is_game(text))
            review = read_passage(text, count if is_numbered else 0)
            if review.fault:
                on_broken(f"{path}: game {count - earlier} is left as it was: {review.fault}")
            yield review


def review_games(
    reviews: Iterable[Review],
    analysts: Sequence[Analyst],
    limits: Limits,
    advance: Callable[[float], None],
) -> Generator[Review, None, None]:
    """Gives each back with its findings. `advance` is told the work done, in characters of PGN."""

    def search(analyst: Analyst, stretch: _Stretch) -> tuple[_Stretch, list[Finding]]:
        # Backwards, so that the table carries what happened later to the moves that led to it.
        analyst.engine.new_game()
        found = [
            finding_from(analyst.search(board, limits).lines[0], board.turn)
            for board in reversed(stretch.boards)
        ]
        return stretch, found[::-1]

    findings: list[Finding] = []
    stretches = (stretch for review in reviews for stretch in _stretches_of(review))
    with closing(in_order(analysts, stretches, search)) as results:
        for stretch, found in results:
            review = stretch.review
            findings += found
            advance(
                len(review.text) * (len(found) / (len(review.game.plies) + 1) if review.game else 1)
            )
            if stretch.is_last:
                yield replace(review, findings=findings)
                findings = []


def _stretches_of(review: Review) -> Iterator[_Stretch]:
    boards = []
    if review.game:
        board = review.game.start.copy()
        boards.append(board.copy())
        for ply in review.game.plies:
            if len(boards) == STRETCH:
                yield _Stretch(review, boards, is_last=False)
                boards = []
            board.push(ply.move)
            if not ply.move:
                board.clear_stack()
            boards.append(board.copy(stack=min(board.halfmove_clock, REPETITION_PLIES)))
    yield _Stretch(review, boards, is_last=True)
