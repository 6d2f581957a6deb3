"""How each move fared in one position."""

from typing import Annotated

from coachwhip.board.zobrist import Key
from coachwhip.book.book_file import FIRST_IMPOSSIBLE_MOVE
from coachwhip.book.plays import Play
from coachwhip.book.tags import UNFINISHED, UNRATED
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Array, Int, Record, Span


class Sums(Record):
    by_result: Annotated[Array[Int], UNFINISHED + 1]
    rated_games: Int
    ratings: Int
    # Over the finished games against rated opponents, which a performance rating rests on.
    trials: Int
    trial_results: Int
    opponent_ratings: Int


class Statistics(Record):
    key: Key
    by_move: Annotated[Array[Sums], FIRST_IMPOSSIBLE_MOVE]


@kernel
def sum_plays(statistics: Statistics, plays: Span[Play]) -> None:
    for index in range(len(plays)):
        play = plays[index]
        if play.key == statistics.key:
            sums = statistics.by_move[play.move]
            sums.by_result[play.result] += 1
            sums.rated_games += play.rating != UNRATED
            sums.ratings += play.rating
            if play.opponent_rating != UNRATED and play.result != UNFINISHED:
                sums.trials += 1
                sums.trial_results += play.result
                sums.opponent_ratings += play.opponent_rating
