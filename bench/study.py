"""The study commands' claims, checked at full size. The exit status is 1 if one fails.

example:
  python -m bench.study knight pruning krk kqk
  python -m bench.study krk --repeats allow --depth 12
"""

import argparse
import itertools
import json
import random
import subprocess
import sys
import time
from collections import Counter

import chess

from coachwhip.board.conversion import board_from, decode_move
from coachwhip.study.endings.lessons import LESSONS, Lesson
from coachwhip.study.endings.players import MinimaxPlayer, PerfectDefence
from coachwhip.study.endings.playouts import Playout
from coachwhip.study.knight import route_by_a_star, route_by_breadth_first
from coachwhip.study.memo import new_memo
from coachwhip.study.trees.comparison import Comparison, Searched

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PRUNING_POSITIONS, PRUNING_DEPTH = 200, 4
SHARED_MEMO = 1 << 24
TIMED_GAMES = 5


def check_knight() -> bool:
    equal = informed = blind = 0
    for start, goal in itertools.product(chess.SQUARES, repeat=2):
        one, other = route_by_a_star(start, goal), route_by_breadth_first(start, goal)
        equal += len(one.path) == len(other.path) == chess.square_knight_distance(start, goal) + 1
        informed, blind = informed + len(one.expanded), blind + len(other.expanded)
    print(f"knight: {equal} of 4096 paths are the shortest")
    print(f"  squares expanded: A* {informed / 4096:.1f}, breadth-first {blind / 4096:.1f}")
    return equal == 4096


def searches_of(board: chess.Board, depth: int) -> list[Searched]:
    return list(Comparison(board, depth, lambda _nodes: None).searches())


def check_pruning(seed: int) -> bool:
    chooser, agreed = random.Random(seed), 0
    for _ in range(PRUNING_POSITIONS):
        board = chess.Board()
        for _ in range(chooser.randrange(4, 200)):
            if moves := list(board.legal_moves):
                board.push(chooser.choice(moves))
        agreed += len({search.value for search in searches_of(board, PRUNING_DEPTH)}) == 1
    first, *_, last = searches_of(chess.Board(KIWIPETE), 3)
    print(f"pruning: the values agree in {agreed} of {PRUNING_POSITIONS}, at depth {PRUNING_DEPTH}")
    print(f"  Kiwipete at depth 3: {last.nodes} of minimax's {first.nodes} nodes")
    return agreed == PRUNING_POSITIONS and 10 * last.nodes < first.nodes


def check_ending(lesson: Lesson, options: argparse.Namespace) -> bool:
    """The games share a memo, which changes no move. The longest mates are then timed alone."""
    depth = options.depth or lesson.depth
    repeats = options.repeats or ("avoid" if lesson.avoids_repeats else "allow")
    white, black = MinimaxPlayer(depth, repeats == "avoid"), PerfectDefence()
    white.search.memo = new_memo(SHARED_MEMO)
    ends: Counter[str] = Counter()
    games, wasted = [], 0
    for start in map(lesson.position_at, lesson.won_placements(options.games, options.seed)):
        board, shortest = board_from(start), black.moves_to_mate(start) or 0
        for move in Playout(start).play(white, black):
            board.push_uci(decode_move(move, chess960=False).uci())  # python-chess is the referee.
        outcome = board.outcome(claim_draw=True)
        ends[outcome.termination.name.lower() if outcome else "unfinished"] += 1
        wasted += board.fullmove_number - shortest if board.is_checkmate() else 0
        games.append((shortest, board.root().fen(), [move.uci() for move in board.move_stack]))
    print(f"{lesson.name} --depth {depth} --repeats {repeats}: {dict(ends)}")
    print(f"  moves wasted in a game won: {wasted / max(1, ends['checkmate']):.2f}")

    slowest, same_moves = 0.0, True
    for _, fen, moves in sorted(games, reverse=True)[: options.timed]:
        flags = ["--fen", fen, "--depth", str(depth), "--repeats", repeats, "--json"]
        started_at = time.perf_counter()
        report = subprocess.check_output(
            [sys.executable, "-m", "coachwhip", "study", lesson.name, *flags]
        )
        slowest = max(slowest, time.perf_counter() - started_at)
        same_moves &= json.loads(report)["moves"] == moves
    if options.timed:
        print(f"  the {options.timed} longest mates as commands: at most {slowest:.1f} s each")
        print(f"  their moves are {'the same' if same_moves else 'DIFFERENT'}")
    return same_moves and ends["checkmate"] >= 0.99 * len(games)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checks", nargs="+", choices=["knight", "pruning", *LESSONS])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--timed", type=int, default=TIMED_GAMES, help="games to time as commands")
    parser.add_argument("--depth", type=int, help="default: the command's")
    parser.add_argument("--repeats", choices=["allow", "avoid"], help="default: the command's")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    passed = True
    for check in options.checks:
        if check in LESSONS:
            passed &= check_ending(LESSONS[check], options)
        else:
            passed &= check_knight() if check == "knight" else check_pruning(options.seed)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
