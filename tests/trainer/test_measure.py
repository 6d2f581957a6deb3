import json

import numpy as np
import pytest

from coachwhip.cli.commands import run_command
from coachwhip.cli.train import USUAL_SHAPE
from coachwhip.evaluation.network import USUAL_NEURONS, USUAL_WIDTH
from coachwhip.evaluation.network_file import BUILT_IN, load_network, read_weights
from coachwhip.trainer.measure import errors_of, groups_of, held_out_leaves
from tests.datagen.decoding import board_of, samples_in
from tests.evaluation import oracle
from tests.evaluation.made_up import SHAPES, write_network
from tests.trainer.test_gradients import points_of


def test_an_error_is_the_difference_in_expected_points():
    leaves, stored = held_out_leaves()[::2000].copy(), oracle.read_file(BUILT_IN)
    expected = [
        points_of(oracle.score_of(board_of(leaf), stored) / 320) - points_of(leaf.score / 160)
        for leaf in samples_in(leaves.tobytes())
    ]
    assert errors_of(load_network(BUILT_IN), leaves) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", ["pieces", "score", "clock"])
def test_each_leaf_is_in_one_group_of_a_kind(kind):
    groups = [each for name, each in groups_of(held_out_leaves()).items() if name.startswith(kind)]
    assert (np.sum(groups, 0) == 1).all()
    assert min(map(np.sum, groups)) > 1000


def test_training_defaults_to_the_built_in_shape_and_the_engine_is_tuned_for_it():
    shape = read_weights(BUILT_IN).shape
    assert shape == USUAL_SHAPE
    assert (shape.width, shape.layers) == (USUAL_WIDTH, (USUAL_NEURONS, USUAL_NEURONS))


def test_the_command_ranks_a_random_network_below_the_built_in_one(tmp_path, capsys):
    path = str(write_network(tmp_path / "random.cwn", SHAPES["plain"]))
    assert run_command(["train", "measure", path, "--json"]) == 0
    losses = json.loads(capsys.readouterr().out)
    assert all(losses[path][group] > 2 * loss for group, loss in losses["built in"].items())
    assert run_command(["train", "measure"]) == 0
    assert f"{losses['built in']['all']:.6f}" in capsys.readouterr().out
