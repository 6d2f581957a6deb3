"""`coachwhip train`: labelled positions, and a network fitted to them."""

import argparse
from pathlib import Path

from coachwhip.cli.arguments import add_subcommand, usable_cores, whole_number
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.training.labelling import Labeller, Recipe
from coachwhip.training.teacher_text import MAX_LINES


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, metavar="STEP")
    example = "coachwhip train data data --teacher stockfish --positions 1e7"
    parser.epilog = f"example:\n  {example}"
    data = add_subcommand(steps, "data", "play games and label each position", example, make_data)
    data.add_argument("folder", type=Path, help="for the shards; run again to resume or extend")
    data.add_argument("--teacher", required=True, help="a UCI engine's name or path")
    limit = data.add_mutually_exclusive_group()
    limit.add_argument("--depth", type=whole_number(1, 99), default=3, help="default: 3")
    limit.add_argument("--nodes", type=whole_number(1, 10**9), help="in place of a depth")
    data.add_argument(
        "--lines",
        type=whole_number(1, MAX_LINES),
        default=1,
        help="also label the positions after the next best moves, up to this many in all",
    )
    data.add_argument("--positions", type=whole_number(1), default=10**8, help="default: 1e8")
    data.add_argument("--seed", type=whole_number(0), default=1, help="one for each machine")
    data.add_argument("--jobs", type=whole_number(1, 1024), default=usable_cores())
    data.add_argument("--games-per-shard", type=whole_number(1, 50_000), default=2000)
    data.add_argument("--option", type=assignment, action="append", metavar="NAME=VALUE")


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not text.isprintable():
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def make_data(options: argparse.Namespace) -> None:
    limit = f"nodes {options.nodes}" if options.nodes else f"depth {options.depth}"
    settings = dict(options.option or [])
    recipe = Recipe(
        [options.teacher], limit, options.lines, options.seed, options.games_per_shard, settings
    )
    with progress_bar("Labelling", options.positions) as advance:
        labeller = Labeller(options.folder, recipe, advance, warn)
        labeller.run(options.positions, options.jobs)
    print(f"{labeller.positions} positions in {options.folder}")
