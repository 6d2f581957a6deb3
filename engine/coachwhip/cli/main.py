"""`coachwhip`: speaks UCI with no arguments, and otherwise runs a subcommand."""

import os
import sys

INTERRUPTED = 130

# An argument that starts with one of these is a line of UCI, as in OpenBench's
# `coachwhip "genfens 8 seed 1 book None" quit`.
UCI_COMMANDS = {"debug", "genfens", "go", "isready", "position", "setoption", "uci", "ucinewgame"}
# These too begin a line, once the first argument has.
LATER_COMMANDS = {"bench", "d", "eval", "ponderhit", "quit", "stop"}


def is_uci_command(argument: str) -> bool:
    word, space, _ = argument.partition(" ")
    return word in UCI_COMMANDS or word + space == "bench "


def uci_lines(arguments: list[str]) -> list[str]:
    """A lone word that is no command continues the line, so `go depth 5` needs no quotes."""
    lines: list[str] = []
    for argument in arguments:
        if " " in argument or argument in UCI_COMMANDS | LATER_COMMANDS:
            lines.append(argument)
        else:
            lines[-1] += f" {argument}"
    return lines


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:  # Before a command or the UCI loop has taken Ctrl-C over.
        sys.exit(INTERRUPTED)


def _run() -> None:
    # numpy's BLAS would start a thread for each core, with tens of MB each. Nothing here uses it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each path imports only what it needs, so that a host gets its `uciok` at once.
    arguments = sys.argv[1:]
    if arguments and not is_uci_command(arguments[0]):
        from coachwhip.cli.commands import run_command

        sys.exit(run_command(arguments))
    from coachwhip.uci.loop import speak_uci

    speak_uci(uci_lines(arguments))
