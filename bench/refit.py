"""Makes NETWORK the built-in one, and fits again all that follows from it.

That is its scale, `UCI_ShowWDL`, the review's scale, the weaker levels, `findable` and the book. It
rewrites those files in this checkout. After a kill, the same command goes on where it stopped.

example:
  python -m bench.refit mine/network.cwn
"""

import argparse
import os
import re
import subprocess
import sys
import zlib
from dataclasses import replace
from pathlib import Path

from bench.matches.engines import ROOT
from bench.reference import DATA
from coachwhip.cli.arguments import whole_number
from coachwhip.cores import usable_cores
from coachwhip.driver.wdl import WdlModel
from coachwhip.errors import CoachwhipError, FileError, SettingError
from coachwhip.evaluation.network_file import read_weights, stored_form
from coachwhip.evaluation.shape import Weights
from coachwhip.files.drafts import replacing
from coachwhip.files.outputs import is_same_file
from coachwhip.native.sources import fingerprint
from coachwhip.search import iterative_deepening
from coachwhip.trainer.wdl_fit import fit_wdl

PACKAGE = ROOT / "engine" / "coachwhip"
BUILT_IN, WDL_SOURCE = PACKAGE / "evaluation" / "default.cwn", PACKAGE / "driver" / "wdl.py"
# The games of each network, and a mark for each fit that has been made to the built-in one.
WORK = ROOT / "build" / "refit"
# Another search gives other scores, so neither games nor fits carry over to it.
SEARCH = fingerprint([iterative_deepening.__name__])
# With so many pieces on the board, +1.00 is to be an even chance of winning.
USUAL_PIECES = 22
# With equal limits, the two games of a pair would be the same game.
OPPONENT_NODES_PERCENT = 105

HUMAN, OPENINGS = DATA / "human", DATA / "openings" / "unbalanced_20000.epd"
NEEDED = [OPENINGS, *(HUMAN / f"{name}.pgn" for name in ("judged", "rated-1250", "rated-1800"))]
BOOK_GAMES = ["book/openings.pgn", HUMAN / "rated-1800.pgn"]
BOOK_SIZE = ["--positions", 5000, "--nodes", 100_000]
# In this order, as each rests on those before it.
FITS: dict[str, list[object]] = {
    "review": ["bench.review", "fit", HUMAN / "judged.pgn", "--every", 4],
    "people": ["bench.people", "fit", HUMAN],
    "findable": ["bench.findable", "fit", HUMAN],
    "book": [
        *("coachwhip", "book", "grow", "-o", "book/coachwhip.bin", "--force"),
        *(*BOOK_SIZE, "--games", *BOOK_GAMES),
    ],
}


def run_module(*words: object) -> None:
    """In a new process, which reads what the steps before it wrote."""
    print("python -m", *words, flush=True)
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
    subprocess.run([sys.executable, "-m", *map(str, words)], cwd=ROOT, env=environment, check=True)


def kept_copy(given: Path) -> Path:
    """As it was first given, which is the scale of its games: it may be the built-in one."""
    unscaled = stored_form(replace(read_weights(given), even_chance=1))
    copy = WORK / f"{zlib.crc32(unscaled):08x}-{SEARCH}" / "network.cwn"
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        with replacing(copy) as stream:
            stream.write(given.read_bytes())
    return copy


def play_match(network: Path, games: int, nodes: int) -> Path:
    """The network plays itself."""
    match = network.with_name(f"{nodes}.pgn")
    journal = match.with_suffix(".jsonl")
    try:
        run_module(
            *("bench.match", ROOT, "--games", games, "--pgn", match, "--journal", journal),
            *("--tc", f"nodes={nodes}", "--adjudicate", "--quiet", "--openings", OPENINGS),
            *("--opponent-tc", f"nodes={nodes * OPPONENT_NODES_PERCENT // 100}"),
            *("--each-option", f"EvalFile={network}", "--concurrency", usable_cores()),
        )
    except subprocess.CalledProcessError as error:
        raise CoachwhipError(
            f"the match failed. A forfeit stays in it: once mended, remove {match} and {journal}"
        ) from error
    return match


def rescaled(weights: Weights, model: WdlModel) -> tuple[Weights, WdlModel]:
    """Both on the scale where +1.00 is an even chance. The model is for the scores shown so far."""
    empty, full = model.even_chance
    shown = empty + (full - empty) * USUAL_PIECES / 32
    even_chance = round(weights.even_chance * shown / 100)

    def converted(ends: tuple[float, float]) -> tuple[float, float]:
        first, last = (round(end * weights.even_chance / even_chance, 1) for end in ends)
        return first, last

    new_model = WdlModel(converted(model.even_chance), converted(model.spread))
    return replace(weights, even_chance=even_chance), new_model


def install(weights: Weights, model: WdlModel) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    if BUILT_IN.read_bytes() != stored_form(weights):
        for mark in WORK.glob("*.done"):
            mark.unlink()
    source = re.sub("(?m)^WDL_MODEL = .*", f"WDL_MODEL = {model}", WDL_SOURCE.read_text("utf-8"))
    for path, contents in [(BUILT_IN, stored_form(weights)), (WDL_SOURCE, source.encode())]:
        with replacing(path) as stream:
            stream.write(contents)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("network", type=Path, metavar="NETWORK")
    add("--games", type=whole_number(2), default=600, help="for the scale (default: 600)")
    add("--nodes", type=whole_number(1), default=200_000, help="a move (default: 200000)")
    add(
        "--matches",
        type=Path,
        nargs="+",
        metavar="PGN",
        help="games that the file NETWORK has played against itself, in place of new ones",
    )
    options = parser.parse_args()

    if absent := [path for path in NEEDED if not path.is_file()]:
        raise FileError(f"no {absent[0]}: docs/developing.md says where reference data comes from")
    if options.matches and is_same_file(options.network, BUILT_IN):
        # Or a second run would take the games' scores to be on the scale that the first one gave.
        raise SettingError("with --matches, give a copy of the network that played them")
    network = options.network if options.matches else kept_copy(options.network)
    matches = options.matches or [play_match(network, options.games, options.nodes)]
    model, positions = fit_wdl(matches, print)
    weights, model = rescaled(read_weights(network), model)
    print(f"From {positions} positions: +1.00 is {weights.even_chance}, and {model}", flush=True)
    install(weights, model)
    for name, words in FITS.items():
        if (done := WORK / f"{name}-{SEARCH}.done").exists():
            print(f"{name} was fitted before: remove {done} to fit it again")
        else:
            for outdated in WORK.glob(f"{name}-*.done"):
                outdated.unlink()
            run_module(*words)
            done.touch()


if __name__ == "__main__":
    try:
        main()
    except (CoachwhipError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
