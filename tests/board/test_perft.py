"""Published leaf counts. COACHWHIP_PERFT_LEAVES raises the largest count that is checked."""

import os

import chess
import pytest

from coachwhip.board.conversion import position_from
from coachwhip.board.perft import StopSignal, count_leaves
from coachwhip.native.memory import reserve, span_of
from tests.board.program import BOARD, count_leaves_once
from tests.games import KIWIPETE
from tests.reference import reference_path

MOST_LEAVES = float(os.environ.get("COACHWHIP_PERFT_LEAVES", 1e6))


def perft(fen, depth):
    position = position_from(chess.Board(fen, chess960=True), BOARD)
    if depth > 5:
        return BOARD[count_leaves_once](position, depth, span_of(reserve(64 << 20)))
    return BOARD[count_leaves](position, depth, StopSignal())


def published_counts(name):
    for line in reference_path(f"perft/{name}").read_text().splitlines():
        if line.startswith("epd "):
            fen = line.removeprefix("epd ")
        elif line.startswith("perft "):
            yield fen, *map(int, line.split()[1:])
        elif ";D" in line:
            fen, *counts = line.split(";D")
            yield from ((fen, *map(int, count.split())) for count in counts)


@pytest.mark.parametrize(
    ("fen", "depth", "leaves"),
    [
        (chess.STARTING_FEN, 5, 4_865_609),
        (KIWIPETE, 4, 4_085_603),
        (chess.STARTING_FEN, 6, 119_060_324),
    ],
)
def test_the_best_known_counts(fen, depth, leaves):
    assert perft(fen, depth) == leaves


@pytest.mark.parametrize("name", ["standard.epd", "fischer.epd", "tricky.perft"])
def test_published_counts(name):
    cases = [case for case in published_counts(name) if case[2] <= MOST_LEAVES]
    assert cases
    assert [case for case in cases if perft(*case[:2]) != case[2]] == []
