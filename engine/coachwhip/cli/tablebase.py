"""`coachwhip tablebase`: generate, probe, count and check tables of distance to mate."""

import argparse
import json
import os
from dataclasses import asdict
from pathlib import Path

from coachwhip.board.pieces import BLACK, WHITE
from coachwhip.cli.arguments import add_force, add_number, add_subcommand
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.cli.tablebase_probe import load_tables, missing_table, probe, refuse
from coachwhip.cli.tables import print_table, table_console
from coachwhip.cores import on_every_core, usable_cores
from coachwhip.errors import FileError
from coachwhip.resources import shipped_folder
from coachwhip.tablebase.endings import (
    ENDING_NAME,
    Ending,
    all_endings,
    ending_named,
)
from coachwhip.tablebase.folders import files_in, shipped_tables, tables_in
from coachwhip.tablebase.generator import Generator, with_dependencies, work_of
from coachwhip.tablebase.program import TABLEBASE
from coachwhip.tablebase.statistics import contradiction_in, results_of
from coachwhip.tablebase.storage import SUFFIX, ending_in, path_of, read_table

SIDES = {"white": WHITE, "black": BLACK}
STATS_HEADINGS = ["Ending", "To move", "Wins", "Draws", "Losses", "Longest mate", "From"]


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    example = "coachwhip tablebase generate KQKR KBNK --folder tables"
    parser.epilog = f"example:\n  {example}"
    summary = "make tables, with those that they depend on; run it again to resume"
    making = add_subcommand(actions, "generate", summary, example, generate)
    making.add_argument("endings", nargs="+", metavar="ENDING", help="such as KRKP, or `all`")
    making.add_argument("--folder", type=Path, default=Path(), help="default: the current one")
    add_number(making, "--threads", "to work with", (1, 1024), usable_cores())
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


def generate(options: argparse.Namespace) -> None:
    endings = with_dependencies(endings_named(options.endings))
    rows = []

    def report(ending: Ending, is_new: bool) -> None:
        path = path_of(options.folder, ending)
        size = path.stat().st_size
        rows.append({"ending": str(ending), "file": str(path), "bytes": size, "made": is_new})
        if not options.json:
            print(f"{ending!s:4}  {'made' if is_new else 'kept'}  {size:9,} bytes", flush=True)

    TABLEBASE.load(lambda: warn("compiling the generator, which happens once"))
    with progress_bar("Generating", sum(map(work_of, endings))) as advance:
        Generator(options.folder, advance, warn, options.force).run(
            endings, options.threads, report
        )
    if options.json:
        print(json.dumps({"tables": rows}))
    else:
        print(f"To play with them, set TablebasePath to {options.folder.resolve()}")


def stats(options: argparse.Namespace) -> None:
    tables = load_tables(options.folder)
    endings = endings_named(options.endings) or [each for each in all_endings() if each in tables]
    for ending in endings:
        if ending not in tables and not ending.is_dead:
            raise missing_table(ending)
    cases = [(ending, side) for ending in endings for side in SIDES]
    records, rows = [], []
    counted = on_every_core(lambda case: results_of(case[0], SIDES[case[1]], tables), cases)
    with progress_bar("Counting", len(cases)) as advance:
        for (ending, side), results in zip(cases, counted, strict=True):
            records.append({"ending": str(ending), "to_move": side, **asdict(results)})
            counts = [f"{count:,}" for count in (results.wins, results.draws, results.losses)]
            longest = [str(results.longest_mate or "-"), results.longest_mate_fen or ""]
            rows.append([str(ending), side.title(), *counts, *longest])
            advance(1)
    if options.json:
        print(json.dumps({"endings": records}))
    else:  # A FEN that was folded within its column could not be copied.
        print_table(table_console(may_wrap=False), STATS_HEADINGS, rows, texts=[0, 1, 6])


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
    found = on_every_core(lambda path: fault_in(path, others), paths)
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
