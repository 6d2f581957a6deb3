"""`coachwhip tablebase`: generate, probe, count and check tables of distance to mate."""

import argparse
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

import chess

from coachwhip.board.conversion import castling_rooks, position_from
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.notation import read_position
from coachwhip.board.pieces import BLACK, WHITE
from coachwhip.cli.arguments import add_force, add_subcommand, usable_cores, whole_number
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.errors import FileError, PositionError
from coachwhip.files import check_output, head_of
from coachwhip.resources import shipped_folder
from coachwhip.tablebase.distances import shelve, value_of
from coachwhip.tablebase.endings import (
    ENDING_NAME,
    MOST_MEN,
    Ending,
    all_endings,
    ending_named,
    ending_on,
)
from coachwhip.tablebase.folders import files_in, shipped_tables, tables_in
from coachwhip.tablebase.generator import Generator, with_dependencies, work_of
from coachwhip.tablebase.program import TABLEBASE
from coachwhip.tablebase.statistics import contradiction_in, results_of
from coachwhip.tablebase.storage import MAGIC, SUFFIX, ending_in, path_of, read_table
from coachwhip.tablebase.values import (
    CHECKMATED,
    DRAW,
    NO_VALUE,
    a_ply_earlier,
    is_win,
    merit,
    plies_to_mate,
)

SIDES = {"white": WHITE, "black": BLACK}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    example = "coachwhip tablebase generate KQKR KBNK --folder tables"
    parser.epilog = f"example:\n  {example}"
    summary = "make tables, with those that they depend on; run it again to resume"
    making = add_subcommand(actions, "generate", summary, example, generate)
    making.add_argument("endings", nargs="+", metavar="ENDING", help="such as KRKP, or `all`")
    making.add_argument("--folder", type=Path, default=Path(), help="default: the current one")
    making.add_argument(
        "--threads", type=whole_number(1, 1024), default=usable_cores(), help="default: all cores"
    )
    add_force(making)

    example = 'coachwhip tablebase probe "8/8/8/4k3/8/8/4P3/4K3 w - - 0 1"'
    probing = add_subcommand(actions, "probe", "list each move with its result", example, probe)
    probing.add_argument("fen", nargs="+", metavar="FEN")

    summary = "count wins, draws and losses, and find the longest mate"
    counting = add_subcommand(actions, "stats", summary, "coachwhip tablebase stats KPK", stats)
    counting.add_argument("endings", nargs="*", metavar="ENDING", help="default: every one found")
    for command in (probing, counting):
        command.add_argument(
            "--folder", default=os.curdir, help="adds to the built-in tables; default: the current"
        )

    example = "coachwhip tablebase verify tables --deep"
    checking = add_subcommand(actions, "verify", "check table files", example, verify)
    checking.add_argument(
        "paths",
        type=Path,
        nargs="*",
        metavar="PATH",
        help="table files, folders or endings; default: the current folder and the built-in tables",
    )
    checking.add_argument("--folder", help="the same as naming it")
    checking.add_argument(
        "--deep", action="store_true", help="also check each position against its moves"
    )
    for command in (making, probing, counting, checking):
        command.add_argument("--json", action="store_true", help="print the result as JSON")


def endings_named(names: list[str]) -> list[Ending]:
    groups = [all_endings() if name.lower() == "all" else [ending_named(name)] for name in names]
    return list(dict.fromkeys(ending for group in groups for ending in group))


def refuse(message: str) -> None:
    raise FileError(message)


def load_tables(folders: str) -> dict[Ending, bytes]:
    list(files_in(folders, (SUFFIX,), refuse))
    return tables_in(folders, warn) | shipped_tables(warn)


def missing_table(ending: Ending) -> FileError:
    remedy = f"name its --folder, or run `coachwhip tablebase generate {ending}`"
    return FileError(f"there is no table for {ending}: {remedy}")


def is_our_table(path: Path) -> bool:
    """A damaged one counts, as it is to be made again."""
    return MAGIC.startswith(head_of(path)[: len(MAGIC)])


def generate(options: argparse.Namespace) -> None:
    endings = with_dependencies(endings_named(options.endings))
    for path in (path_of(options.folder, ending) for ending in endings):
        if path.exists() and not (path.is_file() and is_our_table(path)):
            check_output(path, is_our_table, force=options.force)
    rows = []

    def report(ending: Ending, is_new: bool) -> None:
        path = path_of(options.folder, ending)
        size = path.stat().st_size
        rows.append({"ending": str(ending), "file": str(path), "bytes": size, "made": is_new})
        if not options.json:
            print(f"{ending!s:4}  {'made' if is_new else 'kept'}  {size:9,} bytes", flush=True)

    TABLEBASE.load(lambda: warn("compiling the generator, which happens once"))
    with progress_bar("Generating", sum(map(work_of, endings))) as advance:
        Generator(options.folder, advance, warn).run(endings, options.threads, report)
    if options.json:
        print(json.dumps({"tables": rows}))
    else:
        print(f"To play with them, set TablebasePath to {options.folder.resolve()}")


def result_of(value: int) -> dict[str, Any]:
    if value == DRAW:
        return {"result": "draw", "plies": None, "mate": None}
    plies = plies_to_mate(value)
    if is_win(value):
        return {"result": "win", "plies": plies, "mate": (plies + 1) // 2}
    return {"result": "loss", "plies": plies, "mate": -(plies // 2)}


def in_words(value: int) -> str:
    result = result_of(value)
    if value == DRAW:
        return "draw"
    if result["plies"] == 0:
        return "checkmated"
    return f"{result['result']}, mate in {abs(result['mate'])}"


def probe(options: argparse.Namespace) -> None:
    board = read_position(" ".join(options.fen))
    if (men := board.occupied.bit_count()) > MOST_MEN:
        raise PositionError(f"the position has {men} men, and tables have {MOST_MEN} at most")
    if castling_rooks(board):
        raise PositionError("tables have no position in which castling is still possible")
    shelf = shelve(load_tables(options.folder))

    def look_up(position: chess.Board) -> int:
        value = TABLEBASE[value_of](shelf, position_from(position, TABLEBASE))
        if value == NO_VALUE:
            raise missing_table(ending_on(position))
        return value

    value, moves = look_up(board), {}
    for move in list(board.legal_moves):
        board.push(move)
        moves[move] = a_ply_earlier(look_up(board))
        board.pop()
    if (
        value not in (DRAW, CHECKMATED)
        and board.halfmove_clock + plies_to_mate(value) > FIFTY_MOVES
    ):
        warn("the tables ignore the fifty-move rule, which may end this game before the mate")
    ordered = sorted(moves, key=lambda move: (-merit(moves[move]), board.san(move)))
    if options.json:
        rows = [{"uci": m.uci(), "san": board.san(m), **result_of(moves[m])} for m in ordered]
        print(json.dumps({"fen": board.fen(), **result_of(value), "moves": rows}))
        return
    print(f"{ending_on(board)}, {'White' if board.turn else 'Black'} to move: {in_words(value)}")
    for move in ordered:
        print(f"{board.san(move):8} {in_words(moves[move])}")


def stats(options: argparse.Namespace) -> None:
    tables = load_tables(options.folder)
    endings = endings_named(options.endings) or [each for each in all_endings() if each in tables]
    for ending in endings:
        if ending not in tables and not ending.is_dead:
            raise missing_table(ending)
    cases = [(ending, side) for ending in endings for side in SIDES]
    rows = []
    if not options.json:
        print("Ending  To move        Wins       Draws      Losses  Longest mate")
    with ThreadPoolExecutor(usable_cores()) as pool:
        counted = pool.map(lambda case: results_of(case[0], SIDES[case[1]], tables), cases)
        for (ending, side), results in zip(cases, counted, strict=True):
            rows.append({"ending": str(ending), "to_move": side, **asdict(results)})
            if not options.json:
                counts = f"{results.wins:12,}{results.draws:12,}{results.losses:12,}"
                longest = f"{results.longest_mate or '-':>2}  {results.longest_mate_fen or ''}"
                print(f"{ending!s:8}{side.title():7}{counts}  {longest}".rstrip(), flush=True)
    if options.json:
        print(json.dumps({"endings": rows}))


def fault_in(path: Path, others: dict[Ending, bytes] | None) -> str | None:
    """With the other tables to hand, every value is checked too."""
    try:
        ending, packed = ending_in(path), read_table(path)
    except FileError as error:
        return str(error)
    if others is None:
        return None
    if absent := sorted(map(str, ending.successors() - others.keys())):
        return f"{path} cannot be checked without {', '.join(absent)}"
    board = contradiction_in(ending, others | {ending: packed})
    return None if board is None else f"{path} disagrees with the best move in {board.fen()}"


def is_ending(path: Path) -> bool:
    return bool(ENDING_NAME.fullmatch(str(path))) and not path.is_dir()


def file_of(name: Path, folder: str) -> Path:
    """The ending's file in the folder, or else the built-in one."""
    ending = ending_named(str(name))
    own, built_in = path_of(Path(folder), ending), path_of(shipped_folder("tablebases"), ending)
    return built_in if built_in.exists() and not own.exists() else own


def files_to_verify(named: list[Path], folders: str | None) -> list[Path]:
    if not named and folders is None:  # `generate` writes to the current folder by default.
        built_in = sorted(shipped_folder("tablebases").glob(f"*{SUFFIX}"))
        return [*files_in(os.curdir, (SUFFIX,), refuse), *built_in]
    if any(map(is_ending, named)):  # The folder then only says where those are.
        named = [file_of(path, folders or os.curdir) if is_ending(path) else path for path in named]
        folders = None
    paths = [path for path in named if path.suffix.lower() == SUFFIX]
    for folder in filter(None, [folders, *(str(path) for path in named if path not in paths)]):
        if not (found := list(files_in(folder, (SUFFIX,), refuse))):
            raise FileError(f"there is no {SUFFIX} file in {folder}")
        paths += found
    return list(dict.fromkeys(paths))


def verify(options: argparse.Namespace) -> None:
    if not (paths := files_to_verify(options.paths, options.folder)):
        raise FileError(f"there is no {SUFFIX} file to check")
    others = None
    if options.deep:
        folders = os.pathsep.join(str(path.parent) for path in paths)
        # A wrong copy of a built-in table must not cast doubt on the tables that lead to it.
        others = tables_in(folders, lambda _: None) | shipped_tables(warn)
    faults = {}
    with ThreadPoolExecutor(usable_cores()) as pool:
        found = pool.map(lambda path: fault_in(path, others), paths)
        for path, fault in zip(paths, found, strict=True):
            faults[path] = fault
            if not options.json:
                print(fault or f"{path} is sound", flush=True)
    if options.json:
        rows = [{"file": str(path), "fault": fault} for path, fault in faults.items()]
        print(json.dumps({"files": rows}))
    if failures := sum(fault is not None for fault in faults.values()):
        remedy = "delete them and run `coachwhip tablebase generate` again"
        raise FileError(f"{failures} of {len(paths)} files failed: {remedy}")
