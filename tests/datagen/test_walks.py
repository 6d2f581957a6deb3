import numpy as np

from coachwhip.cli.commands import run_command
from coachwhip.datagen.shard_sets import SAMPLE
from coachwhip.datagen.shards import read_samples
from tests.datagen.decoding import board_of, samples_in
from tests.reference import teacher_path


def test_walks_are_mostly_in_doubt_but_keep_stalls_odds_and_chess960(tmp_path):
    teacher = teacher_path("nn-1a298aa575a0.nnue")
    options = ["--teacher", str(teacher), "--positions", "1", "--jobs", "1"]
    assert run_command(["train", "data", str(tmp_path), *options]) == 0
    (path,) = tmp_path.glob("*-000000.cwd")
    samples = np.frombuffer(read_samples(path), SAMPLE)
    leads, clocks = abs(samples["score"]), samples["halfmove_clock"]
    assert np.mean(leads <= 200) > 0.75
    assert 0 < np.mean(leads > 500) < 0.05
    assert np.mean(clocks > 12) > 0.03
    assert clocks.max() >= 100
    boards = map(board_of, samples_in(samples[::20].tobytes()))
    assert any(board.has_chess960_castling_rights() for board in boards)
