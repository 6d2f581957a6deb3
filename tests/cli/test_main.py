import pytest

from coachwhip.cli.main import uci_lines


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        ([], []),
        (["go", "depth", "5"], ["go depth 5"]),
        (["uci", "isready", "quit"], ["uci", "isready", "quit"]),
        (
            ["position", "startpos", "d", "go", "perft", "2"],
            ["position startpos", "d", "go perft 2"],
        ),
        (["genfens 8 seed 1 book None", "quit"], ["genfens 8 seed 1 book None", "quit"]),
    ],
)
def test_lines_of_uci_may_be_quoted_or_not(arguments, lines):
    assert uci_lines(arguments) == lines
