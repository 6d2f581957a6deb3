from contextlib import ExitStack

import pytest

from bench.processes.host import Host
from coachwhip.uci.options import OPTIONS

DEFAULTS = [
    f"setoption name {option.name} value {option.default}"
    for option in OPTIONS
    if option.default is not None
]


@pytest.fixture(scope="session")
def shared_hosts():
    """Holds the one process that tests share. Starting it also leaves the cache warm."""
    hosts = [Host()]
    hosts[0].ask()
    yield hosts
    hosts[0].__exit__()


@pytest.fixture
def host(shared_hosts, request):
    """The shared process, as if just started. A test that fails leaves a new one behind it."""
    failures = request.session.testsfailed
    yield shared_hosts[0]
    if request.session.testsfailed > failures:
        shared_hosts[0].__exit__()
        shared_hosts[0] = Host()
    said = shared_hosts[0].ask("stop", "debug off", *DEFAULTS, "ucinewgame", "position startpos")
    assert not [line for line in said if line.startswith("bestmove")]


@pytest.fixture
def start(shared_hosts):
    """Starts a process of the test's own, from a warm cache unless told otherwise."""
    with ExitStack() as stack:
        yield lambda *arguments, **named: stack.enter_context(Host(*arguments, **named))
