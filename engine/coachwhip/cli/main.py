"""`coachwhip`: speaks UCI with no arguments, and otherwise runs a subcommand."""

import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    # numpy's BLAS would start a thread for each core, with tens of MB each. Nothing here uses it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each path imports only what it needs, so that a host gets its `uciok` at once.
    if sys.argv[1:]:
        from coachwhip.cli.commands import run_command

        sys.exit(run_command(sys.argv[1:]))
    from coachwhip.uci.loop import speak_uci

    speak_uci()
