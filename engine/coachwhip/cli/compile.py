"""`coachwhip compile`: fills the cache, so that no host has to wait for the first start."""

import argparse
import json
import time

from coachwhip.cli.progress import warn
from coachwhip.driver.program import ENGINE
from coachwhip.native.cache import cache_folder, is_cache_writable
from coachwhip.native.catalogue import find_programs
from coachwhip.native.instruction_sets import instruction_set
from coachwhip.native.program import Program
from coachwhip.resources import IS_EXECUTABLE


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example:\n  coachwhip compile"
    parser.add_argument("--all", action="store_true", help="also what the other commands use")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(run=run)


def load(program: Program) -> float | None:
    """The seconds that compiling took, or None if the code was there already."""
    starts = []
    program.load(announce=lambda: starts.append(time.perf_counter()))
    return round(time.perf_counter() - starts[0], 2) if starts else None


def run(options: argparse.Namespace) -> None:
    target = instruction_set()
    seconds = {}
    for program in find_programs() if options.all and not IS_EXECUTABLE else [ENGINE]:
        seconds[program.name] = taken = load(program)
        if not options.json:
            state = "already compiled" if taken is None else f"compiled in {taken:.1f} s"
            print(f"{program.name}: {state} for {target}", flush=True)
    cache = None if IS_EXECUTABLE else str(cache_folder())
    if any(seconds.values()) and not is_cache_writable():
        warn(f"cannot write {cache}, so every start will compile: set COACHWHIP_CACHE to a folder")
    if options.json:
        print(json.dumps({"instruction_set": target, "cache": cache, "seconds": seconds}))
    elif cache:
        print(f"cache: {cache}")
