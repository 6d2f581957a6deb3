"""Plays each step of UCI_Elo against the step below, and prints the gap that it measures.

Levels are limited by depth, so the games need no clock and no quiet machine.

example:
  python -m bench.levels 800 1200 1600 2000 2400 2800 --games 200
"""

import argparse
import itertools
import random
import statistics

import chess

from bench.matches.duels import play_out, searcher
from bench.matches.results import elo_of
from coachwhip import Engine, Limits

OPENING_PLIES = 2
NO_HURRY = Limits(movetime=3600)


def points_of(first: Engine, second: Engine, board: chess.Board) -> float:
    """`first` has the move."""
    first.new_game()
    second.new_game()
    return play_out(board, searcher(first, NO_HURRY), searcher(second, NO_HURRY))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ratings", type=int, nargs="+")
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    chooser = random.Random(1)
    for low, high in itertools.pairwise(options.ratings):
        weaker, stronger = (Engine(limit_strength=True, elo=elo, hash_mb=2) for elo in (low, high))
        pairs = []
        for _ in range(options.games // 2):
            board = chess.Board()
            for _ in range(OPENING_PLIES):
                board.push(chooser.choice(list(board.legal_moves)))
            won = points_of(stronger, weaker, board)
            pairs.append((won + 1 - points_of(weaker, stronger, board)) / 2)
        score, error = statistics.mean(pairs), 1.96 * statistics.stdev(pairs) / len(pairs) ** 0.5
        span = f"{elo_of(score - error):+.0f} to {elo_of(score + error):+.0f}"
        print(f"{high} against {low}: {score:.1%}, {elo_of(score):+.0f} Elo ({span})", flush=True)


if __name__ == "__main__":
    main()
