"""Plays a match, by itself or through cutechess-cli or fastchess. Openings are played both ways.

The status is 1 if the first engine crashed, stalled, moved illegally or ran out of time.
Arguments after `--` go to cutechess-cli or fastchess as they are.

examples:
  python -m bench.match stockfish --games 100 --tc 2+0.02
  python -m bench.match commit:HEAD~1 --games 20000 --sprt 0 5 --adjudicate
"""

import argparse
import itertools
import math
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from bench.matches import games
from bench.matches.clocks import TIME_CONTROL_HELP, MatchControl
from bench.matches.engines import (
    ENGINE_HELP,
    ROOT,
    EngineCommand,
    find_engine,
    setting,
    settings_for,
    with_distinct_names,
)
from bench.matches.openings import Openings, default_openings
from bench.matches.pairs import Pair, play_pairs
from bench.matches.results import MatchScore
from coachwhip.errors import CoachwhipError
from coachwhip.files.journal import Journal
from coachwhip.resources import find_program

BUILT_IN = "built-in"
RUNNERS = ["cutechess-cli", "fastchess", BUILT_IN]
ADJUDICATION = (
    f"-draw movenumber={games.DRAW_FROM_MOVE} movecount={games.DRAW_MOVES} "
    f"score={games.DRAW_SCORE} "
    f"-resign movecount={games.RESIGN_MOVES} score={games.RESIGN_SCORE} twosided=true"
)
SPRT_ERROR = 0.05
REPORT_PAIRS = 10
JOURNAL_VERSION = 1


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("opponent", help=ENGINE_HELP)
    add("--engine", default=str(ROOT), help="likewise (default: this checkout)")
    add("--games", type=int, default=100, help="rounded up to whole pairs (default: 100)")
    add("--tc", default="2+0.02", help=f"{TIME_CONTROL_HELP} (default: 2+0.02)")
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
    add("--pgn", type=Path, help="default: beside the journal, or a new file in matches/")
    add("--journal", type=Path, help="keeps the results, so that the same command goes on")
    add("--quiet", action="store_true", help="print only warnings and the result")
    arguments = [*sys.argv[1:], "--"]
    split = arguments.index("--")
    options = parser.parse_args(arguments[:split])
    options.passed_on = arguments[split + 1 : -1]
    installed = [name for name in RUNNERS if name == BUILT_IN or find_program(name)]
    options.runner = options.runner or (BUILT_IN if options.journal else installed[0])
    if options.journal and options.runner != BUILT_IN:
        parser.error("--journal needs the built-in runner")
    if options.runner not in installed:
        parser.error(f"{options.runner} must be on the PATH")
    if options.runner == BUILT_IN:
        if options.passed_on:
            parser.error("arguments after -- need cutechess-cli or fastchess")
        try:
            for limit in filter(None, (options.tc, options.opponent_tc)):
                MatchControl.parse(limit)
        except ValueError as error:
            parser.error(str(error))
    if options.ponder and options.runner != "cutechess-cli":
        parser.error("--ponder needs cutechess-cli")
    if options.openings and not options.openings.is_file():
        parser.error(f"there is no file {options.openings}")
    if min(options.games, options.concurrency) < 1:
        parser.error("--games and --concurrency must be at least 1")
    return options


def engine_arguments(
    engine: EngineCommand, limit: str, settings: dict[str, str], runner: str
) -> list[str]:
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
    kind = "pgn" if options.openings.suffix.lower() == ".pgn" else "epd"
    words = ["-rounds", options.pairs, "-games", 2, "-repeat", "-recover", "-ratinginterval", 20]
    words += ["-concurrency", options.concurrency, "-srand", options.seed]
    words += ["-openings", f"file={options.openings}", f"format={kind}", "order=random"]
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
        words += [f"alpha={SPRT_ERROR}", f"beta={SPRT_ERROR}"]
        words += ["model=logistic"] if is_fastchess else []
    return [*map(str, words), *options.passed_on]


def play_through_runner(command: list[str], tally: MatchScore, quiet: bool) -> int:
    """Returns the runner's status. Ctrl-C reaches it too, and the games so far still count."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as runner:
        assert runner.stdout
        with suppress(KeyboardInterrupt):
            for line in runner.stdout:
                tally.read(line)
                if not quiet or re.search(r"warning|error|accepted", line, re.IGNORECASE):
                    print(line, end="", flush=True)
    return runner.returncode


def play_by_itself(
    players: list[games.Contestant],
    options: argparse.Namespace,
    tally: MatchScore,
    on_pair: Callable[[list[str]], object] = lambda _lines: None,
) -> None:
    """The pairs that `tally` lacks."""
    openings = Openings(options.openings, options.seed, options.chess960)
    numbers = [number for number in range(options.pairs) if 2 * number + 1 not in tally.points]
    pairs = (Pair(number, openings[number], *players) for number in numbers)
    played = play_pairs(pairs, options.concurrency, options.adjudicate, options.restart)
    with (
        options.pgn.open("a", encoding="utf-8") as pgn,
        closing(played),
        suppress(KeyboardInterrupt),
    ):
        for pair, *both in played:
            pgn.writelines(game.pgn(str(pair.number + 1)) for game in both)
            pgn.flush()
            lines = [game.announcement(at) for at, game in enumerate(both, 2 * pair.number + 1)]
            on_pair(lines)
            for game, line in zip(both, lines, strict=True):
                tally.read(line)
                if game.is_forfeit or not options.quiet:
                    print(line, flush=True)
            if is_over(tally, options):
                return


def resume(players: list[games.Contestant], options: argparse.Namespace, tally: MatchScore) -> None:
    settings = ["engine", "opponent", "seed", "adjudicate", "chess960", "restart"]
    heading = {name: getattr(options, name) for name in settings} | {
        "version": JOURNAL_VERSION,
        "sides": [[each.engine.name, asdict(each.control), each.options] for each in players],
        "openings": options.openings.name,
    }
    with Journal(options.journal, heading) as journal:
        options.pgn = options.pgn or Path(f"{journal.path}.pgn")
        for line in itertools.chain.from_iterable(journal):
            tally.read(line)
        print(f"Journal: {journal.path}, with {len(tally.points)} games", flush=True)
        if not (tally.points and is_over(tally, options)):
            play_by_itself(players, options, tally, journal.append)


def is_over(tally: MatchScore, options: argparse.Namespace) -> bool:
    """Every few pairs, shows the score and asks the SPRT."""
    if len(tally.points) % (2 * REPORT_PAIRS):
        return False
    if not options.quiet:
        print(str(tally).splitlines()[0], flush=True)
    return bool(options.sprt) and is_decided(tally, options)


def is_decided(tally: MatchScore, options: argparse.Namespace) -> bool:
    ratio, bound = tally.log_likelihood_ratio(*options.sprt), math.log(1 / SPRT_ERROR - 1)
    verdict = f": H{int(ratio > 0)} was accepted" if abs(ratio) >= bound else ""
    if verdict or not options.quiet:
        print(f"SPRT: ratio {ratio:+.2f} of +/- {bound:.2f}{verdict}", flush=True)
    return bool(verdict)


def main() -> int:
    options = parse_arguments()
    engine, opponent = with_distinct_names(
        [find_engine(options.engine), find_engine(options.opponent)]
    )
    stamp = time.strftime("%Y%m%d-%H%M%S")
    if not (options.pgn or options.journal):
        options.pgn = ROOT / "matches" / f"{stamp}-{engine.name}-{opponent.name}.pgn"
    for path in filter(None, (options.pgn, options.journal)):
        path.parent.mkdir(parents=True, exist_ok=True)

    options.pairs = (options.games + 1) // 2
    options.openings = options.openings or default_openings(options.pairs, options.chess960)
    sides = [
        (player, limit, settings_for(player, dict(options.each_option + own)))
        for player, limit, own in [
            (engine, options.tc, options.option),
            (opponent, options.opponent_tc or options.tc, options.opponent_option),
        ]
    ]

    tally, status = MatchScore(engine.name, opponent.name), 0
    if options.runner == BUILT_IN:
        players = [
            games.Contestant(who, MatchControl.parse(limit), own) for who, limit, own in sides
        ]
        (resume if options.journal else play_by_itself)(players, options, tally)
    else:
        command = [find_program(options.runner) or options.runner]
        for side in sides:
            command += engine_arguments(*side, options.runner)
        command += match_arguments(options)
        if not options.quiet:
            print(shlex.join(command), flush=True)
        status = play_through_runner(command, tally, options.quiet)
    if not tally.points:
        sys.exit("no game was finished")
    print(f"{tally}\nGames: {options.pgn}")
    return 1 if status or not tally.is_faultless else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CoachwhipError as error:
        sys.exit(str(error))
