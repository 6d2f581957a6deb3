from dataclasses import replace

import numpy as np
import pytest

from coachwhip import Engine
from coachwhip.datagen.samples import HAS_HINTS, SIDE_LINE
from coachwhip.evaluation.network_file import read_weights, stored_form
from coachwhip.trainer import dataset
from coachwhip.trainer.gradient import PRODUCT_COST
from coachwhip.trainer.optimiser import MOMENTUM
from coachwhip.trainer.parameters import Parameters
from coachwhip.trainer.step import Model
from tests.datagen.decoding import board_of, samples_in
from tests.evaluation import oracle
from tests.evaluation.made_up import SHAPES, write_version_1

RESULT_SHARE, HINT_WEIGHT, CORRELATION = 0.3, 0.5, 0.6
MEANS = 1


def trained(shape, samples, jobs=2):
    parameters = Parameters(shape)
    parameters.randomise(1)
    model = Model(parameters, jobs, 0.1, RESULT_SHARE)
    for step in range(1, 30):
        model.loss(dataset.whole(samples[:4000]))
        model.step(0.01, step)
    return model


@pytest.fixture(scope="module", params=SHAPES)
def model(request, samples):
    return trained(SHAPES[request.param], samples)


def inputs_of(board, shape):
    views = [
        oracle.active_rows(board, side, shape.king_buckets) for side in (board.turn, not board.turn)
    ]
    return views, (len(board.piece_map()) - 1) // 4


def forward(views, stack, shape, values, held=None):
    """The logit, the first layer's products, and each small layer's sums.

    `held` are the products' rounding errors, which the trainer takes to have no slope.
    """
    # A rounded sum may lie exactly on a limit, where the trainer takes the slope to be zero.
    sums = np.array([oracle.first_sums(values, rows) for rows in views]).clip(1e-5, 1 - 1e-5)
    products = sums.reshape(2, 2, -1).prod(1).ravel()
    inputs, read, layers = products + (0 if held is None else held), [], []
    for index in range(len(shape.layers)):
        layers.append(inputs @ values[f"weights_{index}"][stack] + values[f"biases_{index}"][stack])
        inputs = np.concatenate([layers[-1], layers[-1] ** 2]).clip(0, 1)
        read.append(inputs)
    read = np.concatenate(read) if read else sums.ravel() ** 2
    logit = read @ values["output_weights"][stack] + values["output_biases"][stack, 0]
    return logit + (layers[0][-1] if has_bytes(shape) else 0), products, layers


def has_bytes(shape):
    return bool(shape.layers) and shape.reads_bytes


def as_learnt(parameters):
    """The trainer rounds these weights as it goes."""
    shape, values = parameters.shape, {k: v.astype(float) for k, v in parameters.values().items()}
    for part in shape.first_parts + shape.layer_parts[1:2] * has_bytes(shape):
        values[part.name] = np.rint(values[part.name] * part.scale) / part.scale
    return values


def rounding_of(inputs, shape, values):
    _, products, _ = forward(*inputs, shape, values)
    return (np.rint(products * 255**2) // 512 * 512 / 255**2 - products) * has_bytes(shape)


def logit_of(inputs, shape, values):
    return forward(*inputs, shape, values, rounding_of(inputs, shape, values))[0]


def points_of(logit, share=0, result=0):
    tail = 0.02 * np.sign(logit) * max(abs(logit) - 3, 0)
    return (1 - share) / (1 + np.exp(-logit)) + share * result / 2 + tail


class Case:
    """One sample, with all that the trainer holds still while it takes a slope."""

    def __init__(self, sample, shape, values):
        board, self.shape = board_of(sample), shape
        self.inputs, self.sign = inputs_of(board, shape), 1 if board.turn else -1
        share = 0 if sample.result == SIDE_LINE else RESULT_SHARE
        self.target = points_of(np.clip(sample.score, -2500, 2500) / 160, share, sample.result)
        self.held = rounding_of(self.inputs, shape, values)
        logit, _, layers = forward(*self.inputs, shape, values, self.held)
        # At a corner the slope depends on rounding, so there is no right answer.
        self.is_smooth = all(np.abs(sums[:, None] - [-1, 0, 1]).min() > 1e-5 for sums in layers)
        self.hints, self.hint_weights = np.array(sample.hints) / 32, None
        if has_bytes(shape) and shape.layers[0] == 32 and sample.flags & HAS_HINTS:
            gain = (points_of(logit + 1e-6) - points_of(logit)) / 1e-6
            counts = np.minimum(layers[0] * self.hints, layers[0] ** 2) < 1.5
            self.hint_weights = HINT_WEIGHT * gain**2 * counts * (np.arange(32) < 30)

    def error_and_costs(self, values):
        logit, products, layers = forward(*self.inputs, self.shape, values, self.held)
        costs = PRODUCT_COST * products.sum() * has_bytes(self.shape)
        if self.hint_weights is not None:
            costs += self.hint_weights @ (layers[0] - self.hints) ** 2
        return self.sign * (points_of(logit) - self.target), costs


def test_loss_and_gradients_agree_with_numpy_and_finite_differences(model, samples):
    parameters, shape = model.parameters, model.parameters.shape
    values, random = as_learnt(parameters), np.random.default_rng(0)
    chosen = np.concatenate([samples[:45], samples[-4000::100], samples[[-1, -1]]])
    chosen["flags"][::2] |= HAS_HINTS
    chosen["hints"] = random.integers(-41, 42, chosen["hints"].shape)
    chosen = chosen[[Case(s, shape, values).is_smooth for s in samples_in(chosen.tobytes())]]
    assert len(chosen) > 60
    cases = [Case(sample, shape, values) for sample in samples_in(chosen.tobytes())]
    # Errors are correlated within a chain, as far as it lies in one block of one output bucket.
    buckets = np.array([case.inputs[1] for case in cases])
    blocks = [(buckets[:at] == bucket).sum() // 16 for at, bucket in enumerate(buckets)]
    groups = np.array([np.arange(len(cases)) // 8, buckets, blocks]).T
    are_related = (groups[:, None] == groups).all(-1)
    weighting = np.linalg.inv(CORRELATION * are_related + (1 - CORRELATION) * np.eye(len(cases)))

    def loss_at(values):
        errors, costs = np.array([case.error_and_costs(values) for case in cases]).T
        return errors @ weighting @ errors + costs.sum()

    plain_loss = sum(case.error_and_costs(values)[0] ** 2 for case in cases)
    assert model.loss(dataset.whole(chosen), HINT_WEIGHT, CORRELATION) == pytest.approx(
        plain_loss, 2e-3
    )

    # A step of no length leaves the gradient in means that were zero.
    parameters.first[:, :, MEANS] = parameters.heads[:, MEANS] = 0
    model.step(0, 1)
    rows = parameters.first[:, : parameters.rows, MEANS].swapaxes(0, 1).reshape(parameters.rows, -1)
    ends = np.cumsum([part.dimensions[0] for part in shape.first_parts])
    means = dict(zip(shape.first_parts, np.split(rows, ends[:-1]), strict=True))
    means |= {
        part: parameters.later(part, MEANS) for part in shape.layer_parts + shape.output_parts
    }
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
    shape, values = model.parameters.shape, as_learnt(model.parameters)
    (tmp_path / "net.cwn").write_bytes(stored_form(model.parameters.quantise()))
    boards = [board_of(sample) for sample in samples_in(samples[::80].tobytes())]
    exact = np.array([160 * logit_of(inputs_of(board, shape), shape, values) for board in boards])
    with Engine(eval_file=tmp_path / "net.cwn") as engine:
        rounded = [engine.evaluate(board).centipawns for board in boards]
    assert exact.std() > 100
    assert np.abs(rounded - exact).mean() < 4
    assert np.abs(rounded - exact).max() < 25


def test_a_network_is_unchanged_by_a_passage_through_floats(model):
    weights, again = model.parameters.quantise(), Parameters(model.parameters.shape)
    again.take_from(weights)
    assert again.quantise() == weights


def test_a_start_with_weights_at_their_limits_loses_nothing_in_its_first_step(samples):
    first, again = Parameters(SHAPES["two layers"]), Parameters(SHAPES["two layers"])
    first.first[:, :, 0] = np.random.default_rng(1).choice(
        [-1.96, 1.96], first.first[:, :, 0].shape
    )
    again.take_from(weights := first.quantise())
    Model(again, 1, own_decay=0).learn(dataset.whole(samples[:800]), rate=0, number=1)
    is_unchanged = again.quantise() == weights  # Apart, or a failure would print megabytes.
    assert is_unchanged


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
    scores = [320 * logit_of(inputs_of(board, shape), shape, values) for board in boards]
    assert scores == pytest.approx([oracle.score_of(board, stored) for board in boards], abs=2)


def test_training_does_not_depend_on_the_number_of_jobs(samples):
    one, three = (trained(SHAPES["two layers"], samples, jobs).parameters for jobs in (1, 3))
    assert (one.first == three.first).all()
    assert (one.heads == three.heads).all()
