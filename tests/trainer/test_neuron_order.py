import numpy as np
import pytest

from coachwhip.evaluation.network_file import read_weights
from coachwhip.trainer.measure import errors_of, held_out_leaves
from coachwhip.trainer.neuron_order import best_order, reordered, zero_products
from tests.evaluation.made_up import SHAPES, write_network


@pytest.mark.parametrize("name", SHAPES)
def test_no_score_changes(tmp_path, name):
    leaves = held_out_leaves()[::200].copy()
    before = read_weights(write_network(tmp_path / "made-up.cwn", SHAPES[name]))
    after = reordered(before, leaves)
    errors = [errors_of(each.for_kernels(), leaves) for each in (before, after)]
    assert np.array_equal(*errors)


def test_more_blocks_are_zero(tmp_path):
    def zero_blocks(weights):
        return zero_products(weights, leaves).reshape(-1, 4, len(leaves)).all(axis=1).mean()

    leaves = held_out_leaves()[::200].copy()
    before = read_weights(write_network(tmp_path / "made-up.cwn", SHAPES["three layers"]))
    assert zero_blocks(reordered(before, leaves)) > 1.1 * zero_blocks(before)


def test_products_that_are_zero_together_share_a_block():
    random = np.random.default_rng(1)
    kinds = random.permutation(np.repeat(np.arange(6), 4))
    order = best_order((random.random((6, 500)) < 0.5)[kinds])
    assert all(len(set(block)) == 1 for block in kinds[order].reshape(-1, 4))
