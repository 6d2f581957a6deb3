"""What a book, or a collection of games, says about one position."""

import math
from dataclasses import dataclass
from pathlib import Path

import chess

from coachwhip.board.conversion import encode_move
from coachwhip.book.book_moves import Book, key_of
from coachwhip.book.move_statistics import Statistics, Sums, sum_plays
from coachwhip.book.pgn_feed import PgnFiles
from coachwhip.book.polyglot import polyglot_move
from coachwhip.book.program import BOOKS
from coachwhip.book.tags import WIN
from coachwhip.native.memory import span_of

# What a perfect score adds to the opponents' rating, where the formula would give infinity.
MAX_RATING_GAP = 800


@dataclass(frozen=True, kw_only=True)
class BookRow:
    san: str
    uci: str
    weight: int
    probability: float


@dataclass(frozen=True, kw_only=True)
class GamesRow(BookRow):
    """All for the side that moves. None where no game has the result or the rating needed."""

    games: int
    wins: int
    draws: int
    losses: int
    score_percent: float | None
    average_rating: int | None
    performance_rating: int | None


def explore_book(path: Path | None, board: chess.Board) -> list[BookRow]:
    with Book(path, BOOKS) as book:
        weights = book.weights(board)
    total = sum(weights.values()) or 1
    return [
        BookRow(san=board.san(move), uci=move.uci(), weight=weight, probability=weight / total)
        for move, weight in weights.items()
    ]


def explore_games(games: PgnFiles, board: chess.Board) -> list[GamesRow]:
    """The most played first. Games that reach the position by another order of moves count too."""
    statistics = Statistics(key=key_of(board, BOOKS))
    for plays in games.batches():
        BOOKS[sum_plays](statistics, span_of(plays))
    sums = {
        move: statistics.by_move[polyglot_move(encode_move(board, move))]
        for move in board.legal_moves
    }
    total = sum(map(_weight, sums.values())) or 1
    rows = [_row(board, move, sums[move], total) for move in sums if any(sums[move].by_result)]
    return sorted(rows, key=lambda row: (-row.games, -row.weight, row.san))


def _weight(sums: Sums) -> int:
    _, draws, wins, unfinished = sums.by_result
    return 2 * wins + draws + unfinished


def _row(board: chess.Board, move: chess.Move, sums: Sums, total_weight: int) -> GamesRow:
    losses, draws, wins, unfinished = sums.by_result
    finished = wins + draws + losses
    return GamesRow(
        san=board.san(move),
        uci=move.uci(),
        weight=_weight(sums),
        probability=_weight(sums) / total_weight,
        games=finished + unfinished,
        wins=wins,
        draws=draws,
        losses=losses,
        score_percent=100 * (wins + draws / 2) / finished if finished else None,
        average_rating=round(sums.ratings / sums.rated_games) if sums.rated_games else None,
        performance_rating=_performance(sums) if sums.trials else None,
    )


def _performance(sums: Sums) -> int:
    """The rating at which Elo's curve expects this score against the average opponent."""
    score = sums.trial_results / (WIN * sums.trials)
    gap = 400 * math.log10(score / (1 - score)) if 0 < score < 1 else math.inf * (score - 0.5)
    gap = max(-MAX_RATING_GAP, min(gap, MAX_RATING_GAP))
    return round(sums.opponent_ratings / sums.trials + gap)
