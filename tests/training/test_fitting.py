from dataclasses import replace

import chess
import numpy as np
import pytest

from coachwhip import CoachwhipError, Engine, Limits
from coachwhip.cli.commands import run_command
from coachwhip.evaluation.network_file import save_network
from coachwhip.training import dataset
from coachwhip.training.fitting import Plan, fit
from coachwhip.training.model import Model
from coachwhip.training.samples import SIDE_LINE
from tests.evaluation import oracle
from tests.games import KIWIPETE
from tests.training.decoding import board_of, samples_in

RESULT_SHARE = 0.3
PLAN = Plan(width=64, buckets=1, epochs=3, batch_size=512, rate=0.01, result_share=0, seed=1)


@pytest.fixture(scope="module")
def samples(shard_paths):
    return dataset.quiet_samples(dataset.find_shards(shard_paths, pytest.fail), pytest.fail)


@pytest.fixture
def model(samples):
    model = Model(width=64, buckets=4, seed=1, jobs=2, result_share=RESULT_SHARE)
    for step in range(1, 30):
        model.loss(samples, dataset.whole(samples).starts, learns=True)
        model.step(0.01, step)
    return model


def logit_of(board, model, weights):
    layers = model.layers(weights)
    inputs = layers["input_weights"].reshape(-1, model.width)
    outputs = layers["output_weights"].reshape(8, -1)
    rest = layers["hidden_biases"], inputs, outputs, layers["output_biases"]
    return oracle.output_of(board, model.king_buckets, *rest, ceiling=1)


def test_loss_and_gradients_agree_with_numpy_and_finite_differences(model, samples):
    batch = dataset.whole(np.concatenate([samples[:21], samples[-22:]]))
    cases = [(board_of(sample), sample) for sample in samples_in(batch.samples.tobytes())]

    def loss_at(weights):
        total = 0
        for board, sample in cases:
            share = 0 if sample.result == SIDE_LINE else RESULT_SHARE
            target = (1 - share) / (1 + np.exp(-sample.score / 160)) + share * sample.result / 2
            total += (1 / (1 + np.exp(-logit_of(board, model, weights))) - target) ** 2
        return total

    weights = model.weights.astype(float)
    assert model.loss(batch.samples, batch.starts, True) == pytest.approx(loss_at(weights), 1e-4)
    gradients = model.gradients.reshape(2, -1).sum(0)
    random = np.random.default_rng(0)
    for name in model.layers(weights):
        for _ in range(3):
            direction = np.zeros_like(weights)
            layer = model.layers(direction)[name]
            layer[:] = random.normal(size=len(layer))
            rise = loss_at(weights + 1e-7 * direction) - loss_at(weights - 1e-7 * direction)
            assert gradients @ direction == pytest.approx(rise / 2e-7, rel=1e-3, abs=1e-5)


def test_the_quantised_network_agrees_with_the_float_one(model, samples, tmp_path):
    save_network(tmp_path / "net.cwn", model.quantise())
    boards = [board_of(sample) for sample in samples_in(samples[::50].tobytes())]
    exact = np.array([160 * logit_of(board, model, model.weights) for board in boards])
    with Engine(eval_file=tmp_path / "net.cwn") as engine:
        rounded = [engine.evaluate(board).centipawns for board in boards]
    assert exact.std() > 100
    assert np.abs(rounded - exact).mean() < 4
    assert np.abs(rounded - exact).max() < 25


def test_a_damaged_network_gives_way_to_the_built_in_one(model, tmp_path):
    path, board = tmp_path / "net.cwn", chess.Board(KIWIPETE)
    save_network(path, model.quantise())
    with Engine() as engine:
        built_in = engine.evaluate(board)
        engine.configure(eval_file=path)
        assert engine.evaluate(board) != built_in
        path.write_bytes(path.read_bytes()[:-1])
        with pytest.raises(CoachwhipError, match=r"truncated.*built-in"):
            engine.configure(eval_file=path)
        assert engine.evaluate(board) == built_in


def test_a_tiny_run_goes_from_data_to_a_playing_network(shard_paths, samples, tmp_path, capsys):
    network = tmp_path / "tiny.cwn"
    options = ["--output", str(network), "--width", "64", "--epochs", "4", "--batch-size", "256"]
    assert run_command(["train", "fit", str(shard_paths[0].parent), *options]) == 0
    assert capsys.readouterr().out.count("held out") == 4
    assert "held out" in network.with_suffix(".svg").read_text()
    board = chess.Board()
    with Engine(eval_file=network) as engine:
        taught = samples_in(samples[::20].tobytes())
        scores = [engine.evaluate(board_of(sample)).centipawns for sample in taught]
        assert np.corrcoef(scores, [sample.score for sample in taught])[0, 1] > 0.5
        while not board.is_game_over() and board.ply() < 40:
            board.push_uci(engine.search(board, Limits(depth=2)).move.uci())


def test_a_run_that_is_interrupted_resumes_to_the_same_network(shard_paths, tmp_path):
    def run(name, on_epoch):
        fit(shard_paths, tmp_path / name, PLAN, 1, lambda _: None, on_epoch, pytest.fail)
        return (tmp_path / name).read_bytes()

    def interrupt(_history):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("broken.cwn", interrupt)
    resumed = []
    assert run("broken.cwn", resumed.append) == run("whole.cwn", lambda _: None)
    assert len(resumed) == 2


def test_resuming_at_another_rate_says_so(shard_paths, tmp_path):
    warnings = []
    for plan in replace(PLAN, epochs=1), replace(PLAN, epochs=1, rate=0.002):
        fit(shard_paths, tmp_path / "n.cwn", plan, 1, lambda _: None, print, warnings.append)
    (warning,) = warnings
    assert warning.endswith("was made with --rate 0.01; going on with 0.002")


def test_a_network_is_not_overwritten_before_there_is_a_better_one(shard_paths, tmp_path):
    def interrupt(share):
        if share:
            raise KeyboardInterrupt

    (tmp_path / "old.cwn").write_bytes(b"precious")
    with pytest.raises(KeyboardInterrupt):
        fit(shard_paths, tmp_path / "old.cwn", PLAN, 1, interrupt, print, pytest.fail)
    assert (tmp_path / "old.cwn").read_bytes() == b"precious"


def test_shards_that_were_held_out_stay_so_when_data_is_added(shard_paths):
    shards = dataset.find_shards(shard_paths, pytest.fail)
    training, held_out = dataset.hold_out(shards, [shards[-1].checksum])
    assert (training, held_out) == (shards[:-1], shards[-1:])
