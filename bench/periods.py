"""Plays one game against itself at so many moves in so many seconds, and prints how much of each
period each side used. Exits with status 1 if a side loses on time.

example:
  python -m bench.periods --moves 40 --seconds 120
"""

import argparse
import sys
import time

import chess

from bench.matches.engines import ENGINE_HELP, ROOT, find_engine, start_engine
from coachwhip.client import Client


def play_period(players: list[Client], board: chess.Board, clocks: list[float], moves: int) -> bool:
    """Players and clocks are indexed by colour. False if the game ends first."""
    for ply in range(2 * moves):
        if board.is_game_over():
            return False
        black, white = (round(1000 * clock) for clock in clocks)
        limits = f"wtime {white} btime {black} movestogo {moves - ply // 2}"
        started = time.perf_counter()
        move = players[board.turn].play(board, limits).move
        clocks[board.turn] -= time.perf_counter() - started
        if clocks[board.turn] < 0:
            sys.exit(
                f"{chess.COLOR_NAMES[board.turn]} lost on time at move {board.fullmove_number}"
            )
        assert move
        board.push(move)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--engine", default=str(ROOT), help=ENGINE_HELP)
    parser.add_argument("--moves", type=int, default=40, help="in a period (default: 40)")
    parser.add_argument("--seconds", type=float, default=120, help="for a period (default: 120)")
    parser.add_argument("--periods", type=int, default=1, help="default: 1")
    options = parser.parse_args()
    if min(options.moves, options.seconds, options.periods) <= 0:
        parser.error("--moves, --seconds and --periods must be above 0")
    engine, board, clocks = find_engine(options.engine), chess.Board(), [0.0, 0.0]
    with start_engine(engine) as black, start_engine(engine) as white:
        black.new_game()
        white.new_game()
        for period in range(1, options.periods + 1):
            given = [clock + options.seconds for clock in clocks]
            clocks = given.copy()
            is_whole = play_period([black, white], board, clocks, options.moves)
            shares = ", ".join(
                f"{chess.COLOR_NAMES[colour]} {1 - clocks[colour] / given[colour]:.1%}"
                for colour in chess.COLORS
            )
            print(f"period {period}: {shares}", flush=True)
            if not is_whole:
                print(f"The game ended early, at move {board.fullmove_number}")
                break


if __name__ == "__main__":
    main()
