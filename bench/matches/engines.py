"""Finds the engines that the benchmarks compare, and talks to them."""

import argparse
import io
import os
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from coachwhip.client import Client, command_words
from coachwhip.resources import find_program

ROOT = Path(__file__).resolve().parents[2]
ENGINE_HELP = "a program or a command line, a checkout's folder, or commit:REVISION"
PATIENCE_SECONDS = 300  # For one answer. It has to cover a cold compile on a busy machine.


@dataclass(frozen=True)
class EngineCommand:
    name: str
    command: list[str]


def find_engine(description: str) -> EngineCommand:
    if description.startswith("commit:"):
        checkout = export_commit(description.removeprefix("commit:"))
        return EngineCommand(f"coachwhip-{checkout.name[:8]}", checkout_command(checkout))
    if Path(description, "engine", "coachwhip").is_dir():
        checkout = Path(description).resolve()
        return EngineCommand(
            "coachwhip" if checkout == ROOT else checkout.name, checkout_command(checkout)
        )
    words = command_words(description)
    if not (program := find_program(words[0])):
        sys.exit(f"no engine at {description!r}: give {ENGINE_HELP}")
    return EngineCommand(Path(words[-1]).name, [program, *words[1:]])


def checkout_command(checkout: Path) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name("run_checkout.py")), str(checkout)]


def export_commit(revision: str) -> Path:
    def git(*arguments: str) -> bytes:
        done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True)
        if done.returncode:
            sys.exit(f"cannot export {revision!r}: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    commit = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    checkout = ROOT / "build" / "commits" / commit.decode().strip()
    if not checkout.is_dir():
        draft = checkout.with_suffix(f".{os.getpid()}")
        zipfile.ZipFile(io.BytesIO(git("archive", "--format=zip", checkout.name))).extractall(draft)
        draft.rename(checkout)
    return checkout


def with_distinct_names(engines: list[EngineCommand]) -> list[EngineCommand]:
    names = [engine.name for engine in engines]
    return [
        EngineCommand(f"{engine.name}-{index + 1}", engine.command)
        if names.count(engine.name) > 1
        else engine
        for index, engine in enumerate(engines)
    ]


def start_engine(engine: EngineCommand, environment: Mapping[str, str] | None = None) -> Client:
    """A running engine, past `uciok`."""
    client = Client(engine.command, env=environment)
    client.patience = PATIENCE_SECONDS
    client.greet()
    client.name = engine.name
    return client


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def settings_for(engine: EngineCommand, chosen: Mapping[str, str]) -> dict[str, str]:
    """The options for its games, spelt as it spells them."""
    with start_engine(engine) as talk:
        talk.new_game()  # A first start may compile, which must not happen on the clock.
    if unknown := {name.lower() for name in chosen} - talk.options.keys():
        sys.exit(f"{engine.name} has no option {min(unknown)!r}")
    return {
        option.name: option.checked(value)
        for name, value in {"Hash": "16", "OwnBook": "false", **chosen}.items()
        if (option := talk.options.get(name.lower()))
    }
