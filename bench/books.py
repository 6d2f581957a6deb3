"""Opening books beside their peers: speed of making, agreement in probing, soundness of moves.

Exits with status 1 if a check misses its bar.

examples:
  python -m bench.books make games.pgn
  python -m bench.books probe /usr/share/games/gnuchess/book.bin
  python -m bench.books sound
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import chess
import chess.polyglot

from bench.matches.engines import ENGINE_HELP, ROOT, find_engine, start_engine
from coachwhip.book.book_moves import Book, built_in_book
from coachwhip.book.program import BOOKS
from coachwhip.cli.arguments import whole_number
from coachwhip.client import Client
from coachwhip.errors import CoachwhipError
from coachwhip.grower.analysis import centipawns_of
from coachwhip.grower.seeds import seeds_in
from coachwhip.resources import find_program

MAX_TIME_RATIO = 3
LARGER = 10
SEEDED_PLIES = 24
MAX_LOSS_CENTIPAWNS, MAX_UNSOUND_SHARE = 80, 0.01


def needed(name: str) -> str:
    return find_program(name) or sys.exit(f"{name} is not installed")


def least_seconds(commands: list[list[str]], rounds: int) -> list[float]:
    """Whole processes, taking turns, so that a change of load falls on all alike."""

    def seconds(command: list[str]) -> float:
        start = time.perf_counter()
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            sys.exit(f"{command[0]} failed")
        return time.perf_counter() - start

    timings = [list(map(seconds, commands)) for _ in range(rounds)]
    return [min(column) for column in zip(*timings, strict=True)]


def time_making(options: argparse.Namespace) -> bool:
    coachwhip, polyglot = find_engine(options.engine).command, needed("polyglot")
    games, ours = options.pgn.read_bytes(), []
    with tempfile.TemporaryDirectory() as folder:
        pgn, book = f"{folder}/games.pgn", f"{folder}/book.bin"
        make = [*coachwhip, "book", "make", pgn, "-o", book, "--depth", "40"]
        peer = [polyglot, "make-book", "-pgn", pgn, "-bin", f"{book}.peer", "-max-ply", "40"]
        for copies in (1, LARGER):
            Path(pgn).write_bytes(games * copies)
            if copies == 1:
                least_seconds([make], 1)  # It may have to compile.
            mine, theirs = least_seconds([make, [*peer, "-min-game", "1"]], options.rounds)
            print(
                f"{len(games) * copies / 1e6:.0f} MB: coachwhip {mine:.2f} s, "
                f"polyglot {theirs:.2f} s, ratio {mine / theirs:.2f}"
            )
            ours.append((mine, mine / theirs))
    print(f"{LARGER} times the input takes {ours[1][0] / ours[0][0]:.1f} times as long")
    return all(ratio <= MAX_TIME_RATIO for _, ratio in ours)


def walk(
    reader: chess.polyglot.MemoryMappedReader, starts: Iterable[chess.Board] = ()
) -> Iterator[chess.Board]:
    """Each position that the book's own moves reach and that it has a move for, nearest first."""
    boards, seen = [chess.Board(), *starts], set[int]()
    for board in boards:  # The list grows as positions are met.
        key = chess.polyglot.zobrist_hash(board)
        if key not in seen and (entries := list(reader.find_all(board))):
            seen.add(key)
            yield board
            for entry in entries:
                boards.append(board.copy(stack=False))
                boards[-1].push(entry.move)


def compare_probing(options: argparse.Namespace) -> bool:
    compared = differing = 0
    with Book(options.book, BOOKS) as book, chess.polyglot.open_reader(book.path) as reader:
        for _, board in zip(range(options.positions), walk(reader), strict=False):
            expected: Counter[chess.Move] = Counter()
            for entry in reader.find_all(board, minimum_weight=0):
                expected[entry.move] += entry.weight
            compared += 1
            if book.weights(board) != dict(expected):
                differing += 1
                print(f"differs: {board.fen()}")
    print(f"{differing} of {compared} positions differ from python-chess")
    return compared > 0 and not differing


def loss_of(judge: Client, board: chess.Board, move: chess.Move, depth: int) -> int:
    judge.new_game()
    best = judge.play(board, f"depth {depth}")
    if best.move == move:
        return 0
    played = judge.play(board, f"depth {depth} searchmoves {move}")
    assert best.score and played.score
    return max(0, centipawns_of(best.score) - centipawns_of(played.score))


def judge_moves(options: argparse.Namespace) -> bool:
    seeds = seeds_in(options.games, SEEDED_PLIES, None, print)
    with chess.polyglot.open_reader(options.book) as reader:
        boards = walk(reader, map(chess.Board, chain.from_iterable(seeds)))
        moves = [(board, entry.move) for board in boards for entry in reader.find_all(board)]
    if not moves:
        sys.exit(f"{options.book} has no move in the start position")
    sample = random.Random(options.seed).sample(moves, min(options.sample, len(moves)))
    losses = []
    with start_engine(find_engine("stockfish")) as judge:
        for board, move in sample:
            losses.append(loss_of(judge, board, move, options.depth))
            if losses[-1] > MAX_LOSS_CENTIPAWNS:
                print(f"{board.san(move)} loses {losses[-1]} cp in {board.fen()}")
    unsound = sum(loss > MAX_LOSS_CENTIPAWNS for loss in losses)
    print(
        f"{unsound} of {len(sample)} moves ({unsound / len(sample):.1%}), drawn from {len(moves)}, "
        f"lose over {MAX_LOSS_CENTIPAWNS} cp at depth {options.depth}; "
        f"the mean loss is {sum(losses) / len(losses):.0f} cp"
    )
    return unsound < MAX_UNSOUND_SHARE * len(sample)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    checks = parser.add_subparsers(required=True, metavar="CHECK")
    make = checks.add_parser("make", help="time `book make` beside `polyglot make-book`")
    make.add_argument("pgn", type=Path)
    make.add_argument("--engine", default=str(ROOT), help=f"{ENGINE_HELP} (default: this checkout)")
    make.add_argument("--rounds", type=whole_number(1), default=3, help="the fastest counts")
    make.set_defaults(check=time_making)
    probe = checks.add_parser("probe", help="compare moves and weights with python-chess's")
    probe.add_argument("book", type=Path)
    probe.add_argument("--positions", type=whole_number(1), default=10_000)
    probe.set_defaults(check=compare_probing)
    sound = checks.add_parser("sound", help="have Stockfish judge a sample of a book's moves")
    sound.add_argument("book", type=Path, nargs="?", default=built_in_book())
    sound.add_argument("--games", type=Path, nargs="+", default=[], help="as given to `book grow`")
    sound.add_argument("--sample", type=whole_number(1), default=400)
    sound.add_argument("--depth", type=whole_number(1), default=14)
    sound.add_argument("--seed", type=int, default=1)
    sound.set_defaults(check=judge_moves)
    options = parser.parse_args()
    try:
        sys.exit(0 if options.check(options) else 1)
    except (CoachwhipError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
