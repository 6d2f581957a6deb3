"""Starts the engine that `--engine` names."""

import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from coachwhip.client import Client, command_words


@contextmanager
def outside_engine(command: str, options: Iterable[tuple[str, str]] = ()) -> Iterator[Client]:
    """Its own book is off unless `options` turn it on."""
    # In a process group of its own, the engine is not killed by a Ctrl-C that is meant for us.
    own_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    launch = {"start_new_session": True, "creationflags": own_group, "stderr": subprocess.DEVNULL}
    with Client(command_words(command), **launch) as engine:
        engine.greet()
        engine.prefer(OwnBook=False)
        engine.configure(dict(options))
        yield engine
