"""`coachwhip epd`: runs a suite of test positions on Coachwhip or on any UCI engine."""

import argparse
import json
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path

from rich.text import Text

from coachwhip.cli.analyse_position import score_of, score_record
from coachwhip.cli.arguments import add_encoding, add_number
from coachwhip.cli.boards import plain_console, print_row
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.cli.search_arguments import (
    MAX_JOBS,
    add_search_arguments,
    limits_from,
    printable,
    settings_from,
)
from coachwhip.client import outside_engine
from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.pool import in_order
from coachwhip.review.findings import Finding
from coachwhip.suites.marks import Mark, SuiteTotals, add_up, mark_attempt
from coachwhip.suites.problems import Puzzle, read_suite
from coachwhip.suites.solvers import OutsideSolver, OwnSolver, Solver

DEFAULT_SECONDS = 1.0
MAX_NAME_WIDTH = 40
MATE_ALARMS = {"shorter": "shorter than given", "wrong_sign": "wrong sign"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n  coachwhip epd wac.epd --movetime 0.5 --jobs 4\n"
        "  coachwhip epd mates.epd --nodes 1e6 --engine stockfish --option Hash=64"
    )
    parser.add_argument(
        "suites", type=Path, nargs="+", metavar="SUITE", help="EPD with bm, am, dm or points"
    )
    parser.add_argument("--engine", metavar="COMMAND", help="a UCI engine (default: Coachwhip)")
    add_search_arguments(parser, f"for each position (default: {DEFAULT_SECONDS:g})")
    add_number(parser, "--jobs", "engines to run at once", (1, MAX_JOBS), 1)
    add_encoding(parser)
    parser.add_argument(
        "--chess960", action="store_true", help="read castling rights as Chess960's"
    )
    parser.add_argument("--failures", action="store_true", help="list only what is not solved")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.set_defaults(run=run_suite)


def run_suite(options: argparse.Namespace) -> None:
    suites = [read_suite(path, warn, options.encoding, options.chess960) for path in options.suites]
    puzzles = [puzzle for suite in suites for puzzle in suite]
    limits, console = limits_from(options, Limits(movetime=DEFAULT_SECONDS)), plain_console()
    width = min(max(len(puzzle.name) for puzzle in puzzles), MAX_NAME_WIDTH)
    marks: list[Mark] = []

    def attempt(solver: Solver, puzzle: Puzzle) -> Mark:
        return mark_attempt(puzzle, solver.solve(puzzle, limits))

    with ExitStack() as engines:
        count = min(options.jobs, len(puzzles))
        names, solvers = zip(*(start_solver(options, engines) for _ in range(count)), strict=True)
        try:
            with (
                progress_bar("Solving", len(puzzles)) as advance,
                closing(in_order(solvers, puzzles, attempt)) as results,
            ):
                for mark in results:
                    marks.append(mark)
                    if not options.json and is_listed(mark, options):
                        print_row(console, row_for(mark, width))
                    advance(1)
        finally:  # After Ctrl-C or an engine's crash too.
            totals = add_up(marks)
            if options.json:
                listed = [record_for(mark) for mark in marks if is_listed(mark, options)]
                head = {"engine": names[0], "complete": len(marks) == len(puzzles)}
                print(json.dumps({**head, **asdict(totals), "results": listed}))
            elif marks:
                print(*summary_of(totals, names[0], len(puzzles)), sep="\n")


def start_solver(options: argparse.Namespace, engines: ExitStack) -> tuple[str, Solver]:
    if options.engine is None:
        own = engines.enter_context(Engine(on_notice=warn, **settings_from(options)))
        return "Coachwhip", OwnSolver(own)
    outside = engines.enter_context(outside_engine(options.engine, options.option))
    return outside.name, OutsideSolver(outside)


def is_listed(mark: Mark, options: argparse.Namespace) -> bool:
    return not (options.failures and mark.is_solved) or mark.mate_verdict in MATE_ALARMS


def row_for(mark: Mark, width: int) -> Text:
    puzzle, final = mark.puzzle, mark.final
    move = puzzle.board.san(final.move) if final.move else "none"
    score = score_of(Finding(final.score, uses_tables=final.uses_tables)) if final.score else "?"
    row = Text(f"{printable(puzzle.name, width):{width}}  ")
    row.append(*(("solved", "green") if mark.is_solved else ("failed", "red")))
    row.append(f"  {move:7} {score:>7}  depth {final.depth:<3}")
    if puzzle.points:
        row.append(f" {mark.points:>3}/{mark.most_points}")
    if mark.is_solved:
        row.append(f" after {mark.solved_after:.2f} s", "dim")
    else:
        row.append(f" wanted {puzzle.demand()}")
    if alarm := MATE_ALARMS.get(mark.mate_verdict or ""):
        row.append(f"  {alarm}" + (f" (#{puzzle.mate})" if mark.is_solved else ""), "bold yellow")
    return row


def record_for(mark: Mark) -> dict[str, object]:
    puzzle, final = mark.puzzle, mark.final
    return {
        "line": puzzle.line_number,
        "id": puzzle.name,
        "fen": puzzle.board.fen(),
        "wanted": puzzle.demand(),
        "solved": mark.is_solved,
        "move": final.move.uci() if final.move else None,
        "san": puzzle.board.san(final.move) if final.move else None,
        "score": score_record(final.score) if final.score else None,
        "depth": final.depth,
        "nodes": mark.nodes,
        "solved_after": None if mark.solved_after is None else round(mark.solved_after, 3),
        "points": mark.points if puzzle.points else None,
        "mate": mark.mate_verdict,
    }


def summary_of(totals: SuiteTotals, engine: str, planned: int) -> list[str]:
    lines = [
        f"\n{printable(engine, MAX_NAME_WIDTH)} solved {totals.solved} of {totals.positions}"
        f" ({totals.solved / totals.positions:.1%})"
        f" with {totals.nodes:,} nodes in {totals.seconds:.1f} s"
    ]
    if totals.most_points:
        share = totals.points / totals.most_points
        lines.append(f"Points: {totals.points} of {totals.most_points} ({share:.1%})")
    if (mates := totals.mates).problems:
        lines.append(
            f"Mates: {mates.found} of {mates.problems} found, {mates.exact} of the exact length,"
            f" {mates.shorter} shorter than given, {mates.wrong_sign} of the wrong sign"
        )
    if totals.positions < planned:
        lines.append(f"Stopped with {planned - totals.positions} of {planned} positions untried")
    return lines
