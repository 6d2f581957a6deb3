"""`coachwhip study grade`."""

import argparse
import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from coachwhip.charts import Chart, draw_charts
from coachwhip.cli.arguments import HUGE, add_number, add_subcommand
from coachwhip.cli.progress import counted, progress_bar
from coachwhip.cli.study.endings import add_repeats
from coachwhip.cli.study.output import add_picture, load_kernels, picture_asked
from coachwhip.cli.tables import print_table, table_console
from coachwhip.study.endings.grades import DEPTHS, SAMPLE, SEED, Exam, Grade
from coachwhip.study.endings.lessons import LESSONS
from coachwhip.study.endings.players import MAX_DEPTH

BAR_LENGTH = 20
NAMES = {"minimax": "minimax", "mcts": "Monte Carlo"}

Grades = dict[str, list[Grade]]


def add_to(topics: Any) -> None:
    summary = "grade a heuristic against the tablebase, beside Monte Carlo tree search"
    example = "coachwhip study grade krk --depth 4 --sample 1000 --svg grades.svg"
    parser = add_subcommand(topics, "grade", summary, example, run)
    parser.add_argument(
        "ending", type=str.lower, choices=list(LESSONS), help="krk for J, kqk for h"
    )
    add_number(parser, "--depth", "grade each depth up to N plies", (1, MAX_DEPTH), DEPTHS[-1])
    positions = parser.add_mutually_exclusive_group()
    add_number(positions, "--sample", "random won positions", default=SAMPLE)
    positions.add_argument("--all", action="store_true", help="every one with White to move")
    add_number(parser, "--seed", "for the sample and for Monte Carlo", (0, HUGE), SEED)
    add_repeats(parser, avoids_repeats=False)
    parser.add_argument(
        "--no-mcts", action="store_true", help="leave out Monte Carlo, which takes most of the time"
    )
    add_picture(parser, "plot the grades")


def run(options: argparse.Namespace) -> None:
    picture = picture_asked(options, "study grade")
    load_kernels()
    exam = Exam(LESSONS[options.ending], None if options.all else options.sample, options.seed)
    grades: Grades = {"minimax": []} if options.no_mcts else {"minimax": [], "mcts": []}
    positions = len(exam.placements)
    try:
        with progress_bar("Grading", 2 * positions * options.depth * len(grades)) as advance:
            exam.on_position = lambda: advance(1)
            for depth in range(1, options.depth + 1):
                grades["minimax"].append(
                    exam.grade_minimax(depth, options.repeats == "avoid", None)
                )
                if "mcts" in grades:
                    grades["mcts"].append(exam.grade_monte_carlo(grades["minimax"][-1]))
    finally:  # After Ctrl-C, too.
        if grades["minimax"]:
            (print_json if options.json else print_text)(options, positions, grades)
            if picture:
                picture.write(plot(options.ending, grades).encode())


def print_json(options: argparse.Namespace, positions: int, grades: Grades) -> None:
    report = {"ending": options.ending, "positions": positions, "repeats": options.repeats}
    print(json.dumps(report | {key: list(map(asdict, each)) for key, each in grades.items()}))


def print_text(options: argparse.Namespace, positions: int, grades: Grades) -> None:
    console = table_console()
    block = "\u2588" if console.is_terminal and console.encoding.startswith("utf") else "#"
    care = ", avoiding repeats" if options.repeats == "avoid" else ""
    console.print(
        f"{LESSONS[options.ending].cost_name} against perfect defence{care}, "
        f"from {counted(positions, 'won position')}.\n"
    )
    rows = [
        [
            NAMES[key],
            str(grade.depth) if key == "minimax" else "",
            f"{grade.nodes:,}",
            f"{grade.optimal:.1%}",
            "-" if grade.wasted is None else f"{grade.wasted:.1f}",
            f"{grade.won:.1%}",
            block * round(BAR_LENGTH * grade.won),
        ]
        for key, each in grades.items()
        for grade in each
    ]
    headings = ["Search", "Depth", "Nodes", "Optimal", "Wasted", "Won", ""]
    print_table(console, headings, rows, texts=[0, 6])


def plot(ending: str, grades: Grades) -> str:
    def chart(title: str, unit: str, scale: int, read: Callable[[Grade], float | None]) -> Chart:
        series = {
            NAMES[key]: [(one.depth, scale * y) for one in each if (y := read(one)) is not None]
            for key, each in grades.items()
        }
        across = "minimax's depth in plies" + ("; equal nodes" if "mcts" in grades else "")
        return Chart(f"{ending.upper()}: {title}", across, unit, series)

    return draw_charts(
        chart("optimal moves", "% of moves", 100, lambda grade: grade.optimal),
        chart("games won within fifty moves", "% of games", 100, lambda grade: grade.won),
        chart("moves wasted", "moves in a game won", 1, lambda grade: grade.wasted),
    )
