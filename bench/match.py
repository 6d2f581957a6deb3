"""Plays a match through cutechess-cli or fastchess. Each opening is played with both colours.

The status is 1 if the first engine crashed, stalled, moved illegally or ran out of time.
Arguments after `--` go to the runner as they are.

examples:
  python bench/match.py stockfish --games 100 --tc 2+0.02
  python bench/match.py commit:HEAD~1 --games 20000 --sprt 0 5 --adjudicate
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import chess

from coachwhip.resources import find_program
from engines import (
    ENGINE_HELP,
    ROOT,
    Engine,
    checkout_command,
    find_engine,
    start_engine,
    with_distinct_names,
)
from results import Tally

RUNNERS = ["cutechess-cli", "fastchess"]
REFERENCE_DATA = Path(os.environ.get("COACHWHIP_TEST_DATA") or ROOT.parent / "shared" / "data")
ADJUDICATION = (
    "-draw movenumber=40 movecount=8 score=10 -resign movecount=4 score=700 twosided=true"
)


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("opponent", help=ENGINE_HELP)
    add("--engine", default=str(ROOT), help="likewise (default: this checkout)")
    add("--games", type=int, default=100, help="rounded up to whole pairs (default: 100)")
    add("--tc", default="2+0.02", help="[MOVES/]SECONDS[+INCREMENT] or nodes=N (default: 2+0.02)")
    add("--opponent-tc", help="if it differs")
    for flag, whom in [("", "the engine"), ("opponent-", "the opponent"), ("each-", "both")]:
        add(f"--{flag}option", type=setting, action="append", default=[], help=f"A=B for {whom}")
    add("--openings", type=Path, help="an EPD or PGN file (default: see bench/README.md)")
    add("--seed", type=int, default=1, help="for the order of the openings (default: 1)")
    add("--sprt", type=float, nargs=2, metavar=("ELO0", "ELO1"), help="stop once one is accepted")
    add("--adjudicate", action="store_true", help="end games that both engines think decided")
    add("--ponder", action="store_true", help="cutechess-cli only")
    add("--chess960", action="store_true")
    add("--restart", action="store_true", help="start both engines afresh for each game")
    add("--concurrency", type=int, default=1, help="games at once (default: 1)")
    add("--runner", choices=RUNNERS, help="default: the first that is installed")
    add("--pgn", type=Path, help="default: a new file in matches/")
    add("--quiet", action="store_true", help="print only warnings and the result")
    arguments = [*sys.argv[1:], "--"]
    split = arguments.index("--")
    options = parser.parse_args(arguments[:split])
    options.passed_on = arguments[split + 1 : -1]
    installed = [name for name in RUNNERS if options.runner in (None, name) and find_program(name)]
    if not installed:
        parser.error(f"{options.runner or ' or '.join(RUNNERS)} must be on the PATH")
    options.runner = installed[0]
    if options.ponder and options.runner != "cutechess-cli":
        parser.error("--ponder needs cutechess-cli")
    if options.openings and not options.openings.is_file():
        parser.error(f"there is no file {options.openings}")
    if min(options.games, options.concurrency) < 1:
        parser.error("--games and --concurrency must be at least 1")
    return options


def default_openings(pairs: int, chess960: bool) -> Path:
    balanced = REFERENCE_DATA / "openings" / "balanced_5000.epd"
    if chess960:
        fens = [chess.Board.from_chess960_pos(number).shredder_fen() for number in range(960)]
    elif balanced.is_file():
        return balanced
    else:
        request = [*checkout_command(ROOT), f"genfens {pairs} seed 1 book None", "quit"]
        fens = re.findall(r"info string genfens (.*)", subprocess.check_output(request, text=True))
    path = ROOT / "build" / "openings" / ("chess960.epd" if chess960 else f"random-{pairs}.epd")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{fen}\n" for fen in fens))
    return path


def engine_arguments(engine: Engine, limit: str, chosen: dict[str, str], runner: str) -> list[str]:
    with start_engine(engine) as talk:
        talk.new_game()  # A first start may compile, which must not happen on the clock.
    if unknown := {name.lower() for name in chosen} - talk.options.keys():
        sys.exit(f"{engine.name} has no option {min(unknown)!r}")
    defaults = {"Hash": "16", "OwnBook": "false"}
    spelling = {key: option.name for key, option in talk.options.items()}
    settings = {
        spelling[name.lower()]: value
        for name, value in (defaults | chosen).items()
        if name.lower() in spelling
    }
    program, *rest = engine.command
    words = ["-engine", f"name={engine.name}", "proto=uci"]
    if runner == "cutechess-cli":
        words += [f"cmd={program}", *(f"arg={word}" for word in rest)]
        words += ["tc=inf"] if "=" in limit and not limit.startswith("st=") else []
    else:
        words += [f"cmd={program}", *([f"args={shlex.join(rest)}"] if rest else [])]
    words.append(limit if "=" in limit else f"tc={limit}")
    return words + [f"option.{name}={value}" for name, value in settings.items()]


def match_arguments(options: argparse.Namespace) -> list[str]:
    is_fastchess = options.runner == "fastchess"
    pairs = (options.games + 1) // 2
    openings = options.openings or default_openings(pairs, options.chess960)
    kind = "pgn" if openings.suffix.lower() == ".pgn" else "epd"
    words = ["-rounds", pairs, "-games", 2, "-repeat", "-recover", "-ratinginterval", 20]
    words += ["-concurrency", options.concurrency, "-srand", options.seed]
    words += ["-openings", f"file={openings}", f"format={kind}", "order=random"]
    words += ["-pgnout", f"file={options.pgn}" if is_fastchess else options.pgn]
    words += ["-each", f"restart={'on' if options.restart else 'off'}"]
    if options.ponder:
        words.append("ponder")
    if is_fastchess:
        words += ["-config", f"outname={options.pgn.with_suffix('.json')}"]
    if options.chess960:
        words += ["-variant", "fischerandom"]
    if options.adjudicate:
        words += ADJUDICATION.split()
    if options.sprt:
        words += ["-sprt", f"elo0={options.sprt[0]}", f"elo1={options.sprt[1]}"]
        words += ["alpha=0.05", "beta=0.05", *(["model=logistic"] if is_fastchess else [])]
    return [*map(str, words), *options.passed_on]


def play(command: list[str], tally: Tally, quiet: bool) -> int:
    """Returns the runner's status. Ctrl-C reaches it too, and the games so far still count."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as runner:
        assert runner.stdout
        with suppress(KeyboardInterrupt):
            for line in runner.stdout:
                tally.read(line)
                if not quiet or re.search(r"warning|error|accepted", line, re.IGNORECASE):
                    print(line, end="", flush=True)
    return runner.returncode


def main() -> int:
    options = parse_arguments()
    engine, opponent = with_distinct_names(
        [find_engine(options.engine), find_engine(options.opponent)]
    )
    stamp = time.strftime("%Y%m%d-%H%M%S")
    options.pgn = options.pgn or ROOT / "matches" / f"{stamp}-{engine.name}-{opponent.name}.pgn"
    options.pgn.parent.mkdir(parents=True, exist_ok=True)

    command = [find_program(options.runner) or options.runner]
    for player, limit, own in [
        (engine, options.tc, options.option),
        (opponent, options.opponent_tc or options.tc, options.opponent_option),
    ]:
        command += engine_arguments(player, limit, dict(options.each_option + own), options.runner)
    command += match_arguments(options)
    if not options.quiet:
        print(shlex.join(command), flush=True)

    tally = Tally(engine.name, opponent.name)
    status = play(command, tally, options.quiet)
    if not tally.points:
        sys.exit(f"{options.runner} finished no game")
    print(f"{tally}\nGames: {options.pgn}")
    return 1 if status or not tally.is_faultless else 0


if __name__ == "__main__":
    sys.exit(main())
