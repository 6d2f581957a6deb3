from dataclasses import replace

import numpy as np
import pytest

from coachwhip import Engine
from coachwhip.datagen.samples import SIDE_LINE
from coachwhip.evaluation.network_file import read_weights, stored_form
from coachwhip.trainer import dataset
from coachwhip.trainer.optimiser import MOMENTUM
from coachwhip.trainer.parameters import Parameters
from coachwhip.trainer.step import Model
from tests.datagen.decoding import board_of, samples_in
from tests.evaluation import oracle
from tests.evaluation.made_up import SHAPES, write_version_1

RESULT_SHARE = 0.3
MEANS = 1


def trained(shape, samples, jobs=2):
    parameters = Parameters(shape)
    parameters.randomise(1)
    model = Model(parameters, jobs, 0.1, RESULT_SHARE)
    for step in range(1, 30):
        model.loss(dataset.whole(samples[:4000]))
        model.step(0.02, step)
    return model


@pytest.fixture(scope="module", params=SHAPES)
def model(request, samples):
    return trained(SHAPES[request.param], samples)


def inputs_of(board, shape):
    views = [
        oracle.active_rows(board, side, shape.king_buckets) for side in (board.turn, not board.turn)
    ]
    return views, (len(board.piece_map()) - 1) // 4


def forward(views, stack, shape, values):
    """The logit, and how near a small layer's neuron came to a corner of its activation."""
    # A rounded sum may lie exactly on a limit, where the trainer takes the slope to be zero.
    sums = np.array([oracle.first_sums(values, rows) for rows in views]).clip(1e-5, 1 - 1e-5)
    inputs, read = sums.reshape(2, 2, -1).prod(1).ravel(), []
    nearest = np.inf
    for index in range(len(shape.layers)):
        value = inputs @ values[f"weights_{index}"][stack] + values[f"biases_{index}"][stack]
        inputs = np.concatenate([value, value**2]).clip(0, 1)
        read.append(inputs)
        nearest = min(nearest, np.abs(value[:, None] - [-1, 0, 1]).min())
    read = np.concatenate(read) if read else sums.ravel() ** 2
    return read @ values["output_weights"][stack] + values["output_biases"][stack, 0], nearest


def logit_of(views, stack, shape, values):
    return forward(views, stack, shape, values)[0]


def tail(logit):
    return 0.02 * np.sign(logit) * max(abs(logit) - 3, 0)


def test_loss_and_gradients_agree_with_numpy_and_finite_differences(model, samples):
    parameters, shape = model.parameters, model.parameters.shape
    values = {name: array.astype(float) for name, array in parameters.values().items()}
    for part in shape.first_parts:
        values[part.name] = np.rint(values[part.name] * 255) / 255
    chosen = np.concatenate([samples[:45], samples[-4000::100], samples[[-1, -1]]])
    # At a corner the slope depends on rounding, so there is no right answer.
    views = [inputs_of(board_of(s), shape) for s in samples_in(chosen.tobytes())]
    chosen = chosen[[forward(*view, shape, values)[1] > 1e-5 for view in views]]
    assert len(chosen) > 60
    batch = dataset.whole(chosen)
    cases = [(inputs_of(board_of(s), shape), s) for s in samples_in(batch.samples.tobytes())]

    def loss_at(values):
        total = 0
        for inputs, sample in cases:
            share = 0 if sample.result == SIDE_LINE else RESULT_SHARE
            wanted, got = np.clip(sample.score, -2500, 2500) / 160, logit_of(*inputs, shape, values)
            target = (1 - share) / (1 + np.exp(-wanted)) + share * sample.result / 2 + tail(wanted)
            total += (1 / (1 + np.exp(-got)) + tail(got) - target) ** 2
        return total

    assert model.loss(batch) == pytest.approx(loss_at(values), 2e-3)

    # A step of no length leaves the gradient in means that were zero.
    parameters.first[:, :, MEANS] = parameters.heads[:, MEANS] = 0
    model.step(0, 1)
    rows = parameters.first[:, : parameters.rows, MEANS].swapaxes(0, 1).reshape(parameters.rows, -1)
    ends = np.cumsum([part.dimensions[0] for part in shape.first_parts])
    means = dict(zip(shape.first_parts, np.split(rows, ends[:-1]), strict=True))
    means |= {
        part: parameters.later(part, MEANS) for part in shape.layer_parts + shape.output_parts
    }
    random = np.random.default_rng(0)
    for part, mean in means.items():
        gradient = mean.astype(float) / (1 - MOMENTUM)
        # The first layer's gradients are summed in 16 bits.
        tolerance = (0.1 if part in shape.first_parts else 0.005) * np.linalg.norm(gradient)
        for direction in (
            gradient / (np.abs(gradient).max(initial=1e-9)),
            random.normal(size=mean.shape),
        ):
            higher, lower = (
                values | {part.name: values[part.name] + h * direction} for h in (1e-8, -1e-8)
            )
            slope = (loss_at(higher) - loss_at(lower)) / 2e-8
            assert (gradient * direction).sum() == pytest.approx(slope, rel=0.01, abs=tolerance)


def test_the_quantised_network_agrees_with_the_float_one(model, samples, tmp_path):
    shape, values = model.parameters.shape, model.parameters.values()
    (tmp_path / "net.cwn").write_bytes(stored_form(model.parameters.quantise()))
    boards = [board_of(sample) for sample in samples_in(samples[::80].tobytes())]
    exact = np.array([160 * logit_of(*inputs_of(board, shape), shape, values) for board in boards])
    with Engine(eval_file=tmp_path / "net.cwn") as engine:
        rounded = [engine.evaluate(board).centipawns for board in boards]
    assert exact.std() > 100
    assert np.abs(rounded - exact).mean() < 4
    assert np.abs(rounded - exact).max() < 25


def test_a_network_is_unchanged_by_a_passage_through_floats(model):
    weights, again = model.parameters.quantise(), Parameters(model.parameters.shape)
    again.take_from(weights)
    assert again.quantise() == weights


def test_a_widened_network_scores_the_same_and_its_new_neurons_learn(model, samples, tmp_path):
    narrow = model.parameters.quantise()
    wide = Parameters(replace(narrow.shape, width=narrow.shape.width + 64))
    wide.take_from(narrow)
    boards = [board_of(sample) for sample in samples_in(samples[::200].tobytes())]
    scores = []
    for weights in (narrow, wide.quantise()):
        (tmp_path / "net.cwn").write_bytes(stored_form(weights))
        with Engine(eval_file=tmp_path / "net.cwn") as engine:
            scores.append([engine.evaluate(board) for board in boards])
    assert scores[0] == scores[1]

    learner, before = Model(wide, 1, own_decay=0), wide.values()["first_biases"][0, -32:]
    for step in (1, 2, 3):
        learner.loss(dataset.whole(samples))
        learner.step(0.01, step)
    assert np.abs(wide.values()["first_biases"][0, -32:] - before).mean() > 0.001


def test_a_start_from_version_1_keeps_its_scale(tmp_path, samples):
    old = write_version_1(tmp_path / "old.cwn")
    parameters = Parameters(read_weights(old).shape)
    parameters.take_from(read_weights(old))
    shape, values, stored = parameters.shape, parameters.values(), oracle.read_file(old)
    boards = [board_of(sample) for sample in samples_in(samples[::500].tobytes())]
    scores = [320 * logit_of(*inputs_of(board, shape), shape, values) for board in boards]
    assert scores == pytest.approx([oracle.score_of(board, stored) for board in boards], abs=2)


def test_training_does_not_depend_on_the_number_of_jobs(samples):
    one, three = (trained(SHAPES["two layers"], samples, jobs).parameters for jobs in (1, 3))
    assert (one.first == three.first).all()
    assert (one.heads == three.heads).all()
