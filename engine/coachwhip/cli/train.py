"""`coachwhip train`: labelled positions, and a network fitted to them."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, fields, replace
from datetime import timedelta
from pathlib import Path

from coachwhip.charts import Chart, draw_charts
from coachwhip.cli.arguments import add_force, add_subcommand, option_pair, whole_number
from coachwhip.cli.progress import progress_bar, warn
from coachwhip.cli.tables import print_table, table_console
from coachwhip.cores import usable_cores
from coachwhip.datagen.network_teacher import STATIC
from coachwhip.datagen.shard_maker import Labeller, Recipe, is_network_file, most_games
from coachwhip.datagen.teacher_text import MAX_LINES
from coachwhip.errors import SettingError
from coachwhip.evaluation.network import MAX_LAYERS
from coachwhip.evaluation.network_file import BUILT_IN, SUFFIX, load_network, read_weights
from coachwhip.evaluation.shape import LAYER_SIZES, WIDTHS, Shape
from coachwhip.files.outputs import Output
from coachwhip.trainer import long_run
from coachwhip.trainer.chains import CHAIN
from coachwhip.trainer.checkpoints import TrainingFiles, flags_of, shape_of_checkpoint
from coachwhip.trainer.epochs import Epoch, Plan, fit
from coachwhip.trainer.long_run import Course, LongRun, Report
from coachwhip.trainer.measure import groups_of, held_out_leaves, losses_of
from coachwhip.trainer.parameters import KING_BUCKETS, king_buckets
from coachwhip.trainer.wdl_fit import fit_wdl

USUAL_GAMES = 2000
USUAL_SHAPE = Shape(384, king_buckets(16), has_threats=True, layers=(32, 32))


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, metavar="STEP")
    example = "coachwhip train run mine --teacher nn-1a298aa575a0.nnue --samples 1e9"
    parser.epilog = f"example:\n  {example}"
    summary = "label and train together, for as long as you like"
    configure_run(add_subcommand(steps, "run", summary, example, run_long))
    summary = "play games and label each position"
    example = "coachwhip train data data --teacher stockfish --positions 1e7"
    configure_data(add_subcommand(steps, "data", summary, example, make_data))
    example = "coachwhip train fit data --output mine.cwn"
    configure_fit(add_subcommand(steps, "fit", "fit a network to shards", example, fit_network))
    summary = "give networks' losses on the leaves of real searches"
    measure = add_subcommand(
        steps, "measure", summary, "coachwhip train measure mine.cwn", print_losses
    )
    measure.add_argument("networks", type=Path, nargs="*", help="beside the built-in one")
    measure.add_argument("--json", action="store_true")
    summary, example = "fit the win, draw and loss model to games", "coachwhip train wdl games.pgn"
    chances = add_subcommand(steps, "wdl", summary, example, print_wdl)
    chances.add_argument("data", type=Path, nargs="+", help="Coachwhip's own games: PGN or shards")
    chances.add_argument("--json", action="store_true")


def configure_run(run: argparse.ArgumentParser) -> None:
    run.add_argument("folder", type=Path, help="for all that it makes; run again to resume")
    add_labelling(run)
    add_shape(run)
    run.add_argument("--start", type=Path, metavar="NETWORK", help="in place of random weights")
    run.add_argument("--samples", type=whole_number(1), default=10**9, help="default: 1e9")
    run.add_argument(
        "--cooling",
        type=whole_number(0),
        help="over so many last samples the rate falls to nothing (default: a fifth of them)",
    )
    run.add_argument("--uses", type=whole_number(1, 100), default=2, help="of each position")
    run.add_argument("--batch-size", type=whole_number(CHAIN, 1 << 20), default=65_536)
    run.add_argument("--rate", type=number_from(0, 1), default=0.001)
    run.add_argument("--stored-shards", type=whole_number(1), default=1000, help="kept on disk")
    add_force(run)


def configure_data(data: argparse.ArgumentParser) -> None:
    data.add_argument("folder", type=Path, help="for the shards; run again to resume or extend")
    add_labelling(data)
    data.add_argument("--positions", type=whole_number(1), default=10**8, help="default: 1e8")


def configure_fit(fitting: argparse.ArgumentParser) -> None:
    fitting.add_argument("data", type=Path, nargs="+", help="shards, or folders of them")
    fitting.add_argument(
        "--output",
        type=Path,
        required=True,
        help="the network; its .checkpoint and .svg go beside it, and a second run resumes",
    )
    add_shape(fitting)
    fraction = number_from(0, 1)
    fitting.add_argument("--epochs", type=whole_number(1, 10_000), default=10)
    fitting.add_argument("--batch-size", type=whole_number(CHAIN, 1 << 20), default=16_384)
    fitting.add_argument("--rate", type=fraction, default=0.002, help="at the start; it falls")
    fitting.add_argument("--result-share", type=fraction, default=0.0, help="of each target")
    fitting.add_argument("--seed", type=whole_number(0), default=1)
    fitting.add_argument("--jobs", type=whole_number(1, 64), default=usable_cores())
    add_force(fitting)


def add_labelling(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--teacher", help="a Stockfish 19 .nnue file, or a UCI engine (default: Coachwhip)")
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument("--depth", type=whole_number(1, 99), help="of a UCI teacher; default: 3")
    limit.add_argument("--nodes", type=whole_number(1, 10**9), help="in place of a depth")
    add(
        "--lines",
        type=whole_number(1, MAX_LINES),
        default=1,
        help="also label the positions after the next best moves, up to this many in all",
    )
    add("--option", type=option_pair, action="append", metavar="NAME=VALUE")
    add(
        "--student",
        type=Path,
        nargs="?",
        const=BUILT_IN,
        metavar="NETWORK",
        help="this network (or the built-in one) plays, and the teacher only scores: much faster",
    )
    add(
        "--starts",
        type=Path,
        action="append",
        metavar="SHARDS",
        help="with a .nnue teacher, many games start from these positions",
    )
    add("--tables", default="", metavar="FOLDER", help="our tablebases, to correct a .nnue teacher")
    add("--seed", type=whole_number(0), default=1, help="one for each machine")
    add("--jobs", type=whole_number(1, 1024), default=usable_cores())
    add("--games-per-shard", type=whole_number(1), help=f"default: {USUAL_GAMES}, if they fit")


def add_shape(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("shape", f"default: {flags_of(USUAL_SHAPE)}").add_argument
    add("--width", type=int, choices=WIDTHS, metavar="64..1024")
    add("--buckets", type=int, choices=KING_BUCKETS)
    add("--relations", action=argparse.BooleanOptionalAction, help="threat and pawn-pair inputs")
    add("--layers", type=layer_sizes, help="such as 16,32; or none")


def shape_from(
    options: argparse.Namespace, files: TrainingFiles, start: Path | None = None
) -> Shape:
    """A flag that is left out keeps the value that the checkpoint has, or else the start."""
    if files.checkpoint.path.exists():
        shape = shape_of_checkpoint(files.checkpoint.path)
    else:
        shape = read_weights(start).shape if start else USUAL_SHAPE
    given = {
        "width": options.width,
        "king_buckets": options.buckets and king_buckets(options.buckets),
        "has_threats": options.relations,
        "layers": options.layers,
    }
    return replace(shape, **{name: value for name, value in given.items() if value is not None})


def layer_sizes(text: str) -> tuple[int, ...]:
    sizes = [] if text == "none" else text.replace(" ", "").split(",")
    if len(sizes) > MAX_LAYERS or not set(sizes) <= set(known := list(map(str, LAYER_SIZES))):
        raise argparse.ArgumentTypeError(f"give none, or up to {MAX_LAYERS} of {','.join(known)}")
    return tuple(map(int, sizes))


def number_from(least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= float(text) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not from {least} to {most}")
        return float(text)

    return number


def recipe_from(options: argparse.Namespace) -> Recipe:
    teacher = [options.teacher] if options.teacher else [sys.executable, "-P", "-m", "coachwhip"]
    limit = f"nodes {options.nodes}" if options.nodes else f"depth {options.depth or 3}"
    if is_network_file(teacher):
        if options.nodes or options.depth:
            raise SettingError("a network file does not search: leave --depth and --nodes out")
        limit = STATIC
    return Recipe(
        teacher,
        limit,
        options.lines,
        options.seed,
        options.games_per_shard or min(USUAL_GAMES, most_games(options.lines)),
        dict(options.option or []),
        options.student,
        tuple(options.starts or ()),
        options.tables,
    )


def make_data(options: argparse.Namespace) -> None:
    with (
        Labeller(options.folder, recipe_from(options), options.jobs, warn) as labeller,
        progress_bar("Labelling", options.positions) as advance,
    ):
        positions = labeller.fill(options.positions, advance)
    print(f"{positions} positions in {options.folder}")


def plot_losses(plot: Output, axis: str, rows: Sequence[tuple[float, float, float]]) -> None:
    losses = {
        "training": [(place, loss) for place, loss, _ in rows],
        "held out": [(place, loss) for place, _, loss in rows],
    }
    plot.write(draw_charts(Chart("Loss", axis, "mean squared error", losses)).encode())


def run_long(options: argparse.Namespace) -> None:
    def report(history: list[Report]) -> None:
        last = history[-1]
        earlier = history[-2] if len(history) > 1 else Report(0, 0, 0, 0, 0)
        speed = (last.samples - earlier.samples) / (last.seconds - earlier.seconds)
        left = timedelta(seconds=round(max(options.samples - last.samples, 0) / speed))
        print(
            f"{last.samples:,} samples of {last.positions:,} positions, "
            f"loss {last.training_loss:.6f}, held out {last.held_out_loss:.6f}, "
            f"leaves {last.leaves_loss:.6f}, {speed:,.0f} samples/s, {left} left",
            flush=True,
        )
        plot(history)

    def plot(history: list[Report]) -> None:
        rows = [(each.samples / 1e6, each.training_loss, each.held_out_loss) for each in history]
        plot_losses(files.plot, "millions of samples", rows)

    recipe, network = recipe_from(options), options.folder / long_run.NETWORK
    options.folder.mkdir(parents=True, exist_ok=True)
    read = list(filter(None, [options.start, options.student]))
    files = TrainingFiles(network, "train run", force=options.force, also_read=read)
    course = Course(
        shape_from(options, files, options.start),
        options.samples,
        options.samples // 5 if options.cooling is None else options.cooling,
        options.batch_size,
        options.rate,
        options.uses,
        options.stored_shards,
        options.start,
    )
    run = LongRun(files, course, recipe, options.jobs, warn)
    with progress_bar("Training", options.samples) as advance:
        run.run(advance, report)
    plot(run.standing.history)  # Even if nothing was left to learn, so that --force is needed once.
    print(f"{network} has had {run.standing.samples:,} samples")


def fit_network(options: argparse.Namespace) -> None:
    def report(history: list[Epoch]) -> None:
        last = history[-1]
        print(
            f"epoch {last.number}: {last.positions} positions, loss {last.training_loss:.6f}, "
            f"held out {last.validation_loss:.6f}",
            flush=True,
        )
        plot(history)

    def plot(history: list[Epoch]) -> None:
        rows = [(epoch.number, epoch.training_loss, epoch.validation_loss) for epoch in history]
        plot_losses(files.plot, "epoch", rows)

    if options.output.suffix != SUFFIX:
        raise SettingError(f"the network's name, {options.output}, must end in {SUFFIX}")
    files = TrainingFiles(options.output, "train fit", options.data, options.force)
    plan = Plan(**{field.name: getattr(options, field.name) for field in fields(Plan)})
    shape = shape_from(options, files)
    with progress_bar("Fitting", plan.epochs) as advance:
        history = fit(options.data, files, shape, plan, options.jobs, advance, report, warn)
    plot(history)
    print(f"{options.output} has had {len(history)} epochs")


def print_losses(options: argparse.Namespace) -> None:
    leaves, paths = (
        held_out_leaves(),
        {"built in": BUILT_IN} | {str(p): p for p in options.networks},
    )
    losses = {name: losses_of(load_network(path), leaves) for name, path in paths.items()}
    if options.json:
        print(json.dumps(losses))
        return
    rows = [
        [name, f"{group.mean():.0%}", *(f"{loss[name]:.6f}" for loss in losses.values())]
        for name, group in groups_of(leaves).items()
    ]
    print_table(table_console(), ["Leaves", "Share", *losses], rows, texts=[0])


def print_wdl(options: argparse.Namespace) -> None:
    model, positions = fit_wdl(options.data, warn)
    if options.json:
        print(json.dumps({**asdict(model), "positions": positions}))
    else:
        print(f"WDL_MODEL = {model}  # From {positions} positions.")
