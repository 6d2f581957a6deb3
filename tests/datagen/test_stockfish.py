import re
import subprocess

import chess
import numpy as np
import pytest

from coachwhip.board.conversion import position_from
from coachwhip.datagen.network_teacher import DISTILLING
from coachwhip.datagen.stockfish.nnue_eval import final_value, network_value
from coachwhip.datagen.stockfish.nnue_file import load_teacher
from coachwhip.errors import FileError
from coachwhip.evaluation.accumulator import Accumulators, clear_refresh_cache
from coachwhip.evaluation.layers import Neurons
from coachwhip.native.memory import allocate
from tests.datagen import nnue
from tests.evaluation.program import NETWORK
from tests.games import random_game
from tests.reference import peer_program, teacher_path


def scorer(path):
    (network, _), sums = load_teacher(path), allocate(Accumulators)
    DISTILLING[clear_refresh_cache](sums)

    def score(entry, board, first_layer=None):
        position = position_from(board, NETWORK)
        return DISTILLING[entry](sums, network, position, first_layer or Neurons())

    return score


def printed_by_stockfish(boards):
    """For each board: the network's value, and that and the final one in pawns for White."""
    script = teacher_path("package/bin/stockfish-19-single.js")
    command = [peer_program("node"), script]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, **pipes) as engine:
        print("uci\nsetoption name UCI_Chess960 value true", file=engine.stdin)
        for board in boards:
            print(f"position fen {board.epd(shredder=True)} 0 1\neval", file=engine.stdin)
            lines = (re.match(r"\w+ evaluation +(\S+) \(", line) for line in engine.stdout)
            numbers = (float(line[1]) for line in lines if line)
            yield next(numbers), next(numbers), next(numbers)
        print("quit", file=engine.stdin)


def test_the_teacher_equals_stockfishs_eval():
    score = scorer(teacher_path("nn-1a298aa575a0.nnue"))
    games = [[board.copy(stack=False) for board in random_game(seed, 280)] for seed in range(24)]
    boards = [
        b for seed, game in enumerate(games) for b in game[:: 1 + seed % 5] if not b.is_check()
    ]
    assert len(boards) >= 2000
    for board, (value, pawns, final) in zip(boards, printed_by_stockfish(boards), strict=True):
        assert score(network_value, board) == value, board.fen()
        if abs(pawns) > 2:  # It prints the final value only in pawns, whose size varies.
            assert score(final_value, board) == pytest.approx(value * final / pawns, 0.01)


def test_a_file_that_the_test_writes_gives_the_value_worked_out_by_hand(small_teacher):
    """Kings on e1 and e8, and a white rook on h1 that attacks a black knight on h4."""
    arrays = {name: array.astype(int) for name, array in nnue.made_up_arrays().items()}
    pieces = [
        [31 * 704 + row for row in rows] for rows in ([391, 223, 644, 700], [511, 167, 644, 700])
    ]
    # Mirrored, the rook is on a1 or a8. The attacks of pawns, knights and bishops come before.
    before = 4 * 84 + 10 * 336 + 8 * 560
    threats = [before + 5 * 896 + 9, 59_808 // 2 + before + 1 * 896 + 56 * 14 + 4]
    sums = np.array(
        [
            arrays["pieces"][m].sum(0) + arrays["threats"][t]
            for m, t in zip(pieces, threats, strict=True)
        ]
    )
    shares = [
        arrays["piece shares"][m, 0].sum() + arrays["threat shares"][t, 0]
        for m, t in zip(pieces, threats, strict=True)
    ]
    inputs = (sums + arrays["biases"]).clip(0, 255).reshape(2, 2, -1).prod(1).ravel() // 512

    def layer(name, inputs, shift):
        sums = arrays[name][0] @ inputs + arrays[f"{name} biases"][0]
        return sums, np.concatenate([sums**2 >> 2 * shift + 7, sums >> shift]).clip(0, 127)

    first_sums, first = layer("first", inputs, 7)
    (output,), _ = layer("last", np.concatenate([first, layer("second", first, 6)[1]]), 0)
    output += first_sums[-2] - first_sums[-1]
    expected = int(int((shares[0] - shares[1]) / 2) / 16) + int(int(output * 9600 / 16384) / 16)
    board, neurons = chess.Board("4k3/8/8/8/7n/8/8/4K2R w"), Neurons()
    assert scorer(small_teacher)(network_value, board, neurons) == expected
    assert neurons.sums[:32] == list(first_sums)


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("a", lambda _: b"", "is truncated"),
        ("a", lambda data: data[:-1], "is truncated"),
        ("a", lambda data: data[:5_000_000], "is truncated"),
        ("a", lambda data: b"\x20\x2f\xf3\x7a" + data[4:], "not a network in the format"),
        ("a", lambda data: data[:19] + b"\0" + data[20:], "its inputs or its width differ"),
        ("a", lambda data: data + bytes(4096), "its later layers differ"),
        ("a", lambda data: data.replace(b"LEB128", b"LEB129"), "is damaged"),
        ("a", lambda data: data[:41] + b"\x80" * 9 + data[50:], "is damaged"),
        ("nn-1a298aa575a0", lambda data: data, "SHA-256"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(small_teacher, tmp_path, name, spoil, cause):
    path = tmp_path / f"{name}.nnue"
    path.write_bytes(spoil(small_teacher.read_bytes()))
    with pytest.raises(FileError, match=f"{re.escape(str(path))}.*{cause}"):
        load_teacher(path)


def test_a_missing_or_huge_file_is_refused_at_once(tmp_path):
    with pytest.raises(FileError, match="cannot read the teacher"):
        load_teacher(tmp_path / "huge.nnue")
    with (tmp_path / "huge.nnue").open("wb") as stream:
        stream.truncate(257 << 20)
    with pytest.raises(FileError, match="over 256 MB"):
        load_teacher(tmp_path / "huge.nnue")
