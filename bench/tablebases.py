"""Checks the endgame tables against outside oracles, in full. The status is 1 on any fault.

examples:
  python -m bench.tablebases generate tables   # time all 35 endings, into an empty folder
  python -m bench.tablebases gaviota tables    # distances, against Gaviota's
  python -m bench.tablebases syzygy            # compiled probes, against python-chess's
  python -m bench.tablebases mates             # KRvK1000.epd, and games against Stockfish
  python -m bench.tablebases endings           # won endings with Syzygy, against Stockfish
  python -m bench.tablebases unaided tables    # long wins of four pieces, with no option set
  python -m bench.tablebases cost              # the speed of `bench`, with probing and without
"""

import argparse
import itertools
import random
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import chess
import chess.gaviota
import chess.syzygy

from bench.matches.duels import play_out, searcher
from bench.matches.engines import find_engine, start_engine
from bench.reference import DATA
from coachwhip.benchmark import BENCH_DEPTH, POSITIONS
from coachwhip.board.conversion import SETUP_ENTRIES, position_from
from coachwhip.cli.arguments import whole_number
from coachwhip.client import Client
from coachwhip.cores import usable_cores
from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.native.program import Program
from coachwhip.tablebase.dtm import shelve, value_of
from coachwhip.tablebase.endgames import ENTRIES
from coachwhip.tablebase.endings import Ending, all_endings, ending_named
from coachwhip.tablebase.generator import Generator, solve
from coachwhip.tablebase.program import TABLEBASE
from coachwhip.tablebase.storage import path_of, read_table
from coachwhip.tablebase.syzygy.table_files import SyzygyFiles
from coachwhip.tablebase.syzygy.wdl_probe import result_of
from coachwhip.tablebase.values import CHECKMATED, DRAW

PROBES = Program("tablebase-checks", *SETUP_ENTRIES, *ENTRIES)
ENGINE_NODES, PEER_NODES = 500, 2000


def pieces_of(name: str) -> list[chess.Piece]:
    """From a name such as KRKP or KRvKP."""
    _, white, black = name.replace("v", "").split("K")
    return [*map(chess.Piece.from_symbol, f"K{white}k{black.lower()}")]


def board_with(pieces: list[chess.Piece], squares: Sequence[int], turn: bool) -> chess.Board | None:
    """None unless the position is legal. No game need be able to reach it."""
    board = chess.Board(None)
    board.turn = turn
    for piece, square in zip(pieces, squares, strict=True):
        board.set_piece_at(square, piece)
    return None if board.pawns & chess.BB_BACKRANKS or board.was_into_check() else board


def every_board(name: str) -> Iterator[chess.Board]:
    pieces = pieces_of(name)
    for turn in chess.COLORS:
        for squares in itertools.permutations(chess.SQUARES, len(pieces)):
            if board := board_with(pieces, squares, turn):
                yield board


def random_boards(name: str, seed: int = 0) -> Iterator[chess.Board]:
    """Without end. With pawns on both sides, about one in ten offers a capture en passant."""
    pieces, chooser = pieces_of(name), random.Random(f"{name} {seed}")
    while True:
        wants_en_passant = {"P", "p"} <= {*map(str, pieces)} and chooser.random() < 0.1
        while True:
            squares, turn = chooser.sample(chess.SQUARES, len(pieces)), chooser.random() < 0.5
            if wants_en_passant:
                passed = chooser.randrange(8) + (40 if turn else 16)
                victim = passed + (-8 if turn else 8)
                squares[pieces.index(chess.Piece(chess.PAWN, not turn))] = victim
                squares[pieces.index(chess.Piece(chess.PAWN, turn))] = victim + chooser.choice(
                    [-1, 1]
                )
            if len(set(squares)) == len(pieces) and (board := board_with(pieces, squares, turn)):
                board.ep_square = passed if wants_en_passant else None
                if not wants_en_passant or (board.is_valid() and board.has_legal_en_passant()):
                    break
        yield board


def in_gaviota_order(boards: Iterable[chess.Board]) -> list[chess.Board]:
    """python-chess keeps few blocks unpacked, and unpacks slowly."""

    def place(board: chess.Board) -> tuple[bool, int]:
        pawns = board.pawns
        return board.turn, max(pawns, chess.flip_horizontal(pawns))

    return sorted(boards, key=place)


def gaviota_value(gaviota: Any, board: chess.Board) -> int:
    """In our tables' terms. python-chess gives 0 for a mate on the board and for a draw alike."""
    if board.has_legal_en_passant():  # Its own rule fails when that capture is the only move.
        replies = []
        for move in list(board.legal_moves):
            board.push(move)
            replies.append(gaviota_value(gaviota, board))
            board.pop()
        if losses := [value for value in replies if value % 2]:
            return min(losses) + 1
        return DRAW if DRAW in replies else max(replies) + 1
    plies: int = abs(gaviota.probe_dtm(board))
    return plies + CHECKMATED if plies or board.is_checkmate() else DRAW


def report(name: object, count: int, faults: list[str]) -> int:
    print(f"{name!s:8} {count:9,} checked  {len(faults)} wrong", *faults[:3], sep="  ", flush=True)
    return len(faults)


def compare_with_gaviota(
    ending: Ending, tables: dict[Ending, bytes], boards: Iterable[chess.Board], folder: Path
) -> tuple[int, list[str]]:
    """How many positions were compared, each with both colours, and the FENs that differ."""
    shelf, count, faults = shelve(tables), 0, []
    with chess.gaviota.PythonTablebase() as gaviota:
        gaviota.add_directory(str(folder))
        for board in boards:
            count += 1
            expected = gaviota_value(gaviota, board)
            for seen in (board, board.mirror()):
                if TABLEBASE[value_of](shelf, position_from(seen, TABLEBASE)) != expected:
                    faults.append(f"{ending} {seen.fen()}")
    return count, faults


def syzygy_faults(
    program: Program, files: SyzygyFiles, oracle: chess.syzygy.Tablebase, name: str, count: int
) -> list[str]:
    boards = itertools.islice(random_boards(name), count)
    both_colours = (board.mirror() if number % 2 else board for number, board in enumerate(boards))
    return [
        board.fen()
        for board in both_colours
        if program[result_of](files.tables, position_from(board, program))
        != oracle.probe_wdl(board)
    ]


def time_generator(options: argparse.Namespace) -> int:
    import resource

    if any(options.folder.glob("*")):
        sys.exit(f"{options.folder} is not empty, so the time would mean nothing")
    TABLEBASE.load()
    for name in ("KRK", "KQK"):
        started = time.perf_counter()
        solve(ending_named(name), {})
        print(f"{name}: {time.perf_counter() - started:.3f} s")
    started, cpu, cores = time.perf_counter(), time.process_time(), usable_cores()
    Generator(options.folder, lambda _: None, print).run(all_endings(), cores, lambda *_: None)
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kB.
    print(f"all 35: {seconds:.1f} s on {cores} cores, {cpu:.1f} s of CPU, {peak:.0f} MB at most")
    return 0


def check_gaviota(options: argparse.Namespace) -> int:
    tables = {ending: read_table(path_of(options.folder, ending)) for ending in all_endings()}
    faults = 0
    for ending in tables:
        sample = itertools.islice(random_boards(str(ending)), options.count)
        boards = every_board(str(ending)) if ending.piece_count == 3 else in_gaviota_order(sample)
        faults += report(ending, *compare_with_gaviota(ending, tables, boards, DATA / "gaviota"))
    return faults


def check_syzygy(options: argparse.Namespace) -> int:
    files = SyzygyFiles(options.folders, PROBES, print)
    with chess.syzygy.Tablebase() as oracle:
        for path in files.wdl.values():
            oracle.add_file(str(path))
        names = [name for name in files.wdl if len(name) - 1 >= options.least_pieces]
        faults = [
            report(name, options.count, syzygy_faults(PROBES, files, oracle, name, options.count))
            for name in names
        ]
    return sum(faults) if faults else 1


def known_mates(path: Path) -> Iterator[tuple[chess.Board, int]]:
    for line in path.read_text().splitlines():
        fen, _, moves = line.partition(" bm #")
        yield chess.Board(fen), int(moves.partition(";")[0])


def open_stockfish() -> Client:
    return start_engine(find_engine("stockfish"))


def mates_announced(engine: Engine, peer: Client, board: chess.Board, ours: bool) -> list[int]:
    """At each of our moves, or 0, in a game against the peer. None at all if we did not win."""
    announced = []

    def our_move(position: chess.Board) -> chess.Move | None:
        result = engine.search(position, Limits(nodes=ENGINE_NODES))
        announced.append(result.score.mate or 0)
        return result.move

    def peers_move(position: chess.Board) -> chess.Move | None:
        return peer.play(position, f"nodes {PEER_NODES}").move

    if board.turn == ours:
        return announced if play_out(board, our_move, peers_move) == 1 else []
    return announced if play_out(board, peers_move, our_move) == 0 else []


def is_on_schedule(promised: int, announced: list[int]) -> bool:
    """Each mate is nearer than the last. Weak defence may bring it nearer still."""
    steps = itertools.pairwise([promised + 1, *announced])
    return all(0 < later < earlier for earlier, later in steps)


def check_mates(options: argparse.Namespace) -> int:
    cases = list(known_mates(DATA / "mates" / "KRvK1000.epd"))
    with Engine() as engine, open_stockfish() as peer:
        wrong = [
            board.fen()
            for board, mate in cases
            if engine.search(board, Limits(depth=1)).score.mate != mate
        ]
        games, late = random.Random(0).sample(cases, min(options.count, len(cases))), []
        for board, mate in games:
            announced = mates_announced(engine, peer, board, board.turn == (mate > 0))
            if not (announced and is_on_schedule(abs(mate), announced)):
                late.append(board.fen())
    return report("mates", len(cases), wrong) + report("games", len(games), late)


def won_endings(folder: Path) -> Iterator[chess.Board]:
    """Four pieces in turn. Every other one has so high a count that only two plies are to spare."""
    names = [str(ending) for ending in all_endings() if ending.piece_count == 4]
    streams = itertools.cycle([random_boards(name) for name in names])
    found = 0
    with chess.syzygy.open_tablebase(str(folder)) as oracle:
        for stream in streams:
            candidates = (board for board in itertools.islice(stream, 20) if board.is_valid())
            if board := next((each for each in candidates if oracle.probe_wdl(each) == 2), None):
                found += 1
                board.halfmove_clock = 0 if found % 2 else 98 - oracle.probe_dtz(board)
                yield board.mirror() if found % 4 < 2 else board


def check_endings(options: argparse.Namespace) -> int:
    unwon = []
    with Engine(syzygy_path=DATA / "syzygy") as engine, open_stockfish() as peer:
        if "syzygypath" in peer.options:  # So that it defends perfectly.
            peer.configure({"SyzygyPath": str(DATA / "syzygy")})
        for board in itertools.islice(won_endings(DATA / "syzygy"), options.count):
            if not mates_announced(engine, peer, board, board.turn):
                unwon.append(board.fen())
    return report("games", options.count, unwon)


def wins_among(name: str, winner: chess.Color, judge: Engine, count: int) -> list[chess.Board]:
    """Of so many random positions, with the winner to move. The longest come first."""
    wins = []
    with chess.syzygy.open_tablebase(str(DATA / "syzygy")) as oracle:
        for board in itertools.islice(random_boards(name), count):
            if board.turn == winner and board.is_valid() and oracle.probe_wdl(board) == 2:
                wins.append((judge.search(board, Limits(depth=1)).score.mate or 0, board))
    return [board for _, board in sorted(wins, key=lambda win: -win[0])]


def check_unaided(options: argparse.Namespace) -> int:
    """The longest wins of each ending and side, with no option set, against perfect defence."""
    names = [str(ending) for ending in all_endings() if ending.piece_count == 4]
    games, unwon = 0, []
    with Engine() as engine, Engine(tablebase_path=options.folder) as defender:
        players = searcher(engine, Limits(nodes=options.nodes)), searcher(defender, Limits(nodes=1))
        for name, winner in itertools.product(names, chess.COLORS):
            for board in wins_among(name, winner, defender, options.count)[: options.wins]:
                games += 1
                if play_out(board, *players) < 1:
                    unwon.append(f"{name}: {board.fen()}")
    return report("games", games, unwon)


def measure_cost(options: argparse.Namespace) -> int:
    """The two take turns on each position, so that a busy machine slows both alike."""
    nodes, seconds = {True: 0, False: 0}, {True: 0.0, False: 0.0}
    with Engine(tablebase_path=options.tables) as engine:
        endgames = engine._open_player().endgames  # No option turns the built-in tables off.
        choices = {True: endgames.tables, False: endgames.tables.changed(most_pieces=0)}
        for number, fen in enumerate(POSITIONS * options.count):
            for probes in (True, False) if number % 2 else (False, True):
                endgames.tables = choices[probes]
                engine.new_game()
                started = time.process_time()
                nodes[probes] += engine.search(chess.Board(fen), Limits(depth=options.depth)).nodes
                seconds[probes] += time.process_time() - started
    probing, bare = (nodes[probes] / seconds[probes] for probes in (True, False))
    print(f"{probing:,.0f} nodes/s probing, {bare:,.0f} not: a cost of {1 - probing / bare:.1%}")
    return 0


def main() -> int:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    checks = parser.add_subparsers(required=True, metavar="CHECK")

    def add_check(name: str, run: Any, count: int = 0) -> argparse.ArgumentParser:
        check: argparse.ArgumentParser = checks.add_parser(name)
        check.set_defaults(run=run)
        if count:
            check.add_argument("--count", type=whole_number(1), default=count, help=f"({count})")
        return check

    add_check("generate", time_generator).add_argument("folder", type=Path)
    add_check("gaviota", check_gaviota, 20_000).add_argument("folder", type=Path)
    unaided = add_check("unaided", check_unaided, 400)
    unaided.add_argument("folder", type=Path, help="all the tables, for the defender")
    unaided.add_argument("--nodes", type=whole_number(1), default=300_000, help="(300000)")
    unaided.add_argument("--wins", type=whole_number(1), default=1, help="of each kind (1)")
    syzygy = add_check("syzygy", check_syzygy, 20_000)
    syzygy.add_argument("folders", nargs="?", default=str(DATA / "syzygy"))
    syzygy.add_argument("--least-pieces", type=whole_number(3, 7), default=3)
    add_check("mates", check_mates, 100)
    add_check("endings", check_endings, 200)
    cost = add_check("cost", measure_cost, 3)
    cost.add_argument("--depth", type=whole_number(1, 99), default=BENCH_DEPTH)
    cost.add_argument("--tables", default="", help="a TablebasePath")
    options = parser.parse_args()
    return 1 if options.run(options) else 0


if __name__ == "__main__":
    sys.exit(main())
