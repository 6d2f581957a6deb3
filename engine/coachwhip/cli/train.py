"""`coachwhip train`: labelled positions, and a network fitted to them."""

import argparse
import json
import sys
from dataclasses import asdict, fields
from pathlib import Path

from coachwhip.charts import Chart, draw_charts
from coachwhip.cli.arguments import add_subcommand, option_pair, usable_cores, whole_number
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.evaluation.network import MAX_WIDTH, WIDTH_STEP
from coachwhip.evaluation.network_file import BUILT_IN
from coachwhip.files import replacing
from coachwhip.training.chance_fitting import fit_chances
from coachwhip.training.fitting import Epoch, Plan, fit
from coachwhip.training.gradient import CHAIN
from coachwhip.training.labelling import Labeller, Recipe, most_games
from coachwhip.training.model import KING_BUCKETS
from coachwhip.training.teacher_text import MAX_LINES

USUAL_GAMES = 2000


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, metavar="STEP")
    example = "coachwhip train data data --teacher stockfish --positions 1e7"
    parser.epilog = f"example:\n  {example}"
    data = add_subcommand(steps, "data", "play games and label each position", example, make_data)
    data.add_argument("folder", type=Path, help="for the shards; run again to resume or extend")
    data.add_argument("--teacher", help="a UCI engine's name or path (default: Coachwhip)")
    limit = data.add_mutually_exclusive_group()
    limit.add_argument("--depth", type=whole_number(1, 99), default=3, help="default: 3")
    limit.add_argument("--nodes", type=whole_number(1, 10**9), help="in place of a depth")
    data.add_argument(
        "--lines",
        type=whole_number(1, MAX_LINES),
        default=1,
        help="also label the positions after the next best moves, up to this many in all",
    )
    data.add_argument(
        "--student",
        type=Path,
        nargs="?",
        const=BUILT_IN,
        metavar="NETWORK",
        help="this network (or the built-in one) plays, and the teacher only scores: much faster",
    )
    data.add_argument("--positions", type=whole_number(1), default=10**8, help="default: 1e8")
    data.add_argument("--seed", type=whole_number(0), default=1, help="one for each machine")
    data.add_argument("--jobs", type=whole_number(1, 1024), default=usable_cores())
    data.add_argument(
        "--games-per-shard", type=whole_number(1), help=f"default: {USUAL_GAMES}, if they fit"
    )
    data.add_argument("--option", type=option_pair, action="append", metavar="NAME=VALUE")

    example = "coachwhip train fit data --output mine.cwn"
    fitting = add_subcommand(steps, "fit", "fit a network to shards", example, fit_network)
    fitting.add_argument("data", type=Path, nargs="+", help="shards, or folders of them")
    fitting.add_argument(
        "--output",
        type=Path,
        required=True,
        help="the network; its .checkpoint and .svg go beside it, and a second run resumes",
    )
    widths = range(WIDTH_STEP, MAX_WIDTH + 1, WIDTH_STEP)
    fitting.add_argument("--width", type=int, choices=widths, default=384, metavar="64..1024")
    fitting.add_argument("--buckets", type=int, choices=KING_BUCKETS, default=4)
    fitting.add_argument("--epochs", type=whole_number(1, 10_000), default=10)
    fitting.add_argument("--batch-size", type=whole_number(CHAIN, 1 << 20), default=16_384)
    fitting.add_argument("--rate", type=fraction, default=0.005, help="at the start; it falls")
    fitting.add_argument("--result-share", type=fraction, default=0.0, help="of each target")
    fitting.add_argument("--seed", type=whole_number(0), default=1)
    fitting.add_argument("--jobs", type=whole_number(1, 64), default=usable_cores())

    summary, example = "fit the win, draw and loss model to games", "coachwhip train wdl games"
    chances = add_subcommand(steps, "wdl", summary, example, print_chances)
    chances.add_argument("data", type=Path, nargs="+", help="shards of Coachwhip's own games")
    chances.add_argument("--json", action="store_true")


def fraction(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to 1")
    return float(text)


def make_data(options: argparse.Namespace) -> None:
    limit = f"nodes {options.nodes}" if options.nodes else f"depth {options.depth}"
    games = options.games_per_shard or min(USUAL_GAMES, most_games(options.lines))
    settings = dict(options.option or [])
    teacher = [options.teacher] if options.teacher else [sys.executable, "-P", "-m", "coachwhip"]
    recipe = Recipe(teacher, limit, options.lines, options.seed, games, settings, options.student)
    with progress_bar("Labelling", options.positions) as advance:
        labeller = Labeller(options.folder, recipe, advance, warn)
        labeller.run(options.positions, options.jobs)
    print(f"{labeller.positions} positions in {options.folder}")


def fit_network(options: argparse.Namespace) -> None:
    def report(history: list[Epoch]) -> None:
        last = history[-1]
        print(
            f"epoch {last.number}: {last.positions} positions, loss {last.training_loss:.6f}, "
            f"held out {last.validation_loss:.6f}",
            flush=True,
        )
        losses = {
            "training": [(epoch.number, epoch.training_loss) for epoch in history],
            "held out": [(epoch.number, epoch.validation_loss) for epoch in history],
        }
        with replacing(options.output.with_suffix(".svg")) as plot:
            plot.write(draw_charts(Chart("Loss", "epoch", "mean squared error", losses)).encode())

    plan = Plan(**{field.name: getattr(options, field.name) for field in fields(Plan)})
    with progress_bar("Fitting", plan.epochs) as advance:
        history = fit(options.data, options.output, plan, options.jobs, advance, report, warn)
    print(f"{options.output} has had {len(history)} epochs")


def print_chances(options: argparse.Namespace) -> None:
    model, positions = fit_chances(options.data, warn)
    if options.json:
        print(json.dumps({**asdict(model), "positions": positions}))
    else:
        print(f"CHANCES = {model}  # From {positions} positions.")
