import json
import re
import subprocess

import chess
import pytest

from bench.processes.host import engine_command
from tests.games import KIWIPETE


def perft(*arguments):
    command = [*engine_command(), "perft", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_start_position_has_the_published_count():
    *moves, _, total, speed = perft("4").stdout.splitlines()
    assert len(moves) == 20 and "e2e4: 13160" in moves
    assert total == "Nodes searched: 197281" and re.fullmatch(r"197281 nodes \d+ nps", speed)


@pytest.mark.parametrize(
    ("fen", "moves", "chess960"),
    [(KIWIPETE, ["O-O", "h3g2"], False), ("1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb - 0 1", [], True)],
)
def test_json_counts_equal_python_chess(fen, moves, chess960):
    board, expected = chess.Board(fen, chess960=chess960), {}
    for move in moves:
        board.push_san(move)
    for move in list(board.legal_moves):
        board.push(move)
        expected[move.uci()] = board.legal_moves.count()
        board.pop()
    report = json.loads(perft("2", "--json", "--fen", fen, "--moves", " ".join(moves)).stdout)
    assert (report["moves"], report["nodes"]) == (expected, sum(expected.values()))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["0"], "from 1 to 20"),
        (["1", "--fen", "8/8/8/8/8/8/8/4K3 w"], "king"),
        (["1", "--moves", "e5"], "'e5' is not a legal move"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    run = perft(*arguments)
    assert run.returncode and not run.stdout and run.stderr.count("\n") == 1 and cause in run.stderr
