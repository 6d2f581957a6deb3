"""What the study commands share: their pictures and their first start."""

import argparse
from pathlib import Path

from coachwhip.cli.arguments import add_force
from coachwhip.cli.progress import warn
from coachwhip.files.outputs import Output
from coachwhip.study.program import STUDY


def load_kernels() -> None:
    STUDY.load(lambda: warn("compiling the study's kernels, which happens once"))


def add_picture(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--svg", type=Path, metavar="FILE", help=meaning)
    add_force(parser)


def picture_asked(options: argparse.Namespace, command: str) -> Output | None:
    return Output(options.svg, command, force=options.force) if options.svg else None
