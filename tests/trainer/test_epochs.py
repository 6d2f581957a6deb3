import json
import struct
import zlib
from dataclasses import asdict, replace
from itertools import product

import chess
import numpy as np
import pytest
import zstandard

from coachwhip import CoachwhipError, Engine, Limits
from coachwhip.cli.commands import run_command
from coachwhip.datagen import shard_sets
from coachwhip.datagen.shards import read_samples
from coachwhip.errors import FileError
from coachwhip.evaluation.network_file import stored_form
from coachwhip.evaluation.shape import Shape
from coachwhip.trainer import dataset
from coachwhip.trainer.checkpoints import TrainingFiles, load_checkpoint, save_checkpoint
from coachwhip.trainer.epochs import Plan, fit
from coachwhip.trainer.parameters import Parameters, king_buckets
from tests.datagen.decoding import board_of, samples_in
from tests.evaluation import oracle
from tests.evaluation.made_up import SHAPES, write_network
from tests.games import KIWIPETE

PLAN = Plan(epochs=3, batch_size=512, rate=0.01, result_share=0, seed=1)
SHAPE = Shape(64, king_buckets(1))
SMALL = ["--width", "64", "--buckets", "2", "--no-relations"]


def files_at(network):
    return TrainingFiles(network, "train fit", force=True)


def test_a_damaged_network_gives_way_to_the_built_in_one(tmp_path):
    path, board = write_network(tmp_path / "net.cwn", SHAPES["plain"]), chess.Board(KIWIPETE)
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
    options = ["--output", str(network), *SMALL, "--epochs", "4", "--batch-size", "256"]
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
        fit(
            shard_paths,
            files_at(tmp_path / name),
            SHAPE,
            PLAN,
            1,
            lambda _: None,
            on_epoch,
            pytest.fail,
        )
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
        fit(
            shard_paths,
            files_at(tmp_path / "n.cwn"),
            SHAPE,
            plan,
            1,
            lambda _: None,
            print,
            warnings.append,
        )
    (warning,) = warnings
    assert warning.endswith("was made with --rate 0.01; going on with 0.002")


def test_a_network_is_not_overwritten_before_there_is_a_better_one(shard_paths, tmp_path):
    def interrupt(share):
        if share:
            raise KeyboardInterrupt

    (tmp_path / "old.cwn").write_bytes(b"precious")
    with pytest.raises(KeyboardInterrupt):
        fit(
            shard_paths,
            files_at(tmp_path / "old.cwn"),
            SHAPE,
            PLAN,
            1,
            interrupt,
            print,
            pytest.fail,
        )
    assert (tmp_path / "old.cwn").read_bytes() == b"precious"


@pytest.mark.parametrize("name", ["old.cwn", "old.svg"])
def test_a_file_that_no_fit_made_is_replaced_only_by_force(shard_paths, tmp_path, capsys, name):
    (tmp_path / name).write_bytes(b"precious")
    command = ["train", "fit", *map(str, shard_paths), "--output", str(tmp_path / "old.cwn")]
    command += [*SMALL, "--epochs", "1"]
    assert run_command(command) == 1
    assert "--force" in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"precious"]
    assert run_command([*command, "--force"]) == run_command(command) == 0


def test_shards_that_were_held_out_stay_so_when_data_is_added(shard_paths):
    shards = shard_sets.find_shards(shard_paths, pytest.fail)
    training, held_out = dataset.hold_out(shards, [shards[-1].checksum])
    assert (training, held_out) == (shards[:-1], shards[-1:])


def test_a_checkpoint_with_a_changed_bit_is_refused_or_opens_as_it_was(tmp_path):
    saved, loaded, output = (
        Parameters(SHAPE),
        Parameters(SHAPE),
        files_at(tmp_path / "n").checkpoint,
    )
    saved.randomise(1)
    save_checkpoint(output, saved, "fit", {})
    whole, refusals = output.path.read_bytes(), 0
    # The archive's index, and the heading of an array. Damage to its numbers is easier to notice.
    heading = whole.index(b"first.npy")
    places = [*range(len(whole) - 80, len(whole)), *range(heading + 30, heading + 110)]
    with output.path.open("r+b", buffering=0) as stream:
        for place, bit in product(places, (1, 2, 8)):
            stream.seek(place)
            stream.write(bytes([whole[place] ^ bit]))
            try:
                load_checkpoint(output.path, loaded, "fit")
                assert (loaded.first == saved.first).all()
            except FileError:
                refusals += 1
            stream.seek(place)
            stream.write(whole[place : place + 1])
    assert len(places) < refusals < 3 * len(places)


def test_a_checkpoint_of_version_1_opens_whole_and_resumes(shard_paths, tmp_path):
    sizes = {
        "pieces": 2 * 768 * 64,
        "biases": 64,
        "weights": 16 * 64,
        "last": 16,
        "shared": 768 * 64,
    }
    random, plan = np.random.default_rng(1), replace(PLAN, epochs=2)
    names = ["parameters", "means", "variances"]
    state = {name: random.uniform(0, 0.02, sum(sizes.values())).astype("f4") for name in names}
    epoch = {"number": 1, "steps": 9, "positions": 7, "training_loss": 1, "validation_loss": 2}
    old_plan = asdict(plan) | {"width": 64, "buckets": 2}
    note = {"version": 1, "plan": old_plan, "history": [epoch], "held_out": []}
    with (tmp_path / "old.checkpoint").open("wb") as stream:
        np.savez(stream, note=json.dumps(note), **state)

    parameters = Parameters(Shape(64, king_buckets(2)))
    load_checkpoint(tmp_path / "old.checkpoint", parameters, "fit")
    pieces, biases, weights, last, shared = np.split(
        state["parameters"], np.cumsum([*sizes.values()])[:-1]
    )
    values = parameters.values()
    assert (values["piece_weights"].ravel() == pieces + np.tile(shared, 2)).all()
    assert (values["first_biases"] == biases).all()
    assert (values["output_weights"].ravel() == weights).all()
    assert (values["output_biases"].ravel() == last[:8]).all()
    for index, name in enumerate(names):
        kept = np.concatenate([parameters.first[:, :, index], parameters.heads[:, index]], None)
        assert np.isin(state[name], kept).sum() >= len(state[name]) - 8  # Eight were padding.

    history = fit(
        shard_paths,
        files_at(tmp_path / "old.cwn"),
        parameters.shape,
        plan,
        1,
        lambda _: None,
        print,
        pytest.fail,
    )
    assert [asdict(history[0]), history[1].number] == [epoch, 2]


def test_a_checkpoint_of_version_2_goes_on_as_the_kind_of_network_that_it_was(
    shard_paths, tmp_path
):
    old = Parameters(Shape(64, king_buckets(2), False, (16, 32), reads_bytes=False))
    old.randomise(1)
    flags, plan = "--width 64 --buckets 2 --layers 16,32", asdict(PLAN)
    epoch = {"number": 1, "steps": 9, "positions": 7, "training_loss": 1, "validation_loss": 2}
    note = {
        "version": 2,
        "command": "fit",
        "shape": flags,
        "plan": plan,
        "history": [epoch],
        "held_out": [],
    }
    with (tmp_path / "old.checkpoint").open("wb") as stream:
        np.savez(stream, note=json.dumps(note), first=old.first, stacks=old.heads)
    command = ["train", "fit", *map(str, shard_paths), "--output", str(tmp_path / "old.cwn")]
    assert run_command([*command, "--epochs", "1", "--force"]) == 0
    assert (tmp_path / "old.cwn").read_bytes() == stored_form(old.quantise())
    assert run_command([*command, "--epochs", "2"]) == 0
    assert oracle.read_file(tmp_path / "old.cwn").version == 3


def test_a_shard_of_version_1_opens_whole(samples, tmp_path):
    stored = samples.view("u1").reshape(-1, 64)[:, :32].tobytes()
    origin = {"teacher": "t", "limit": "depth 1", "lines": 1, "seed": 1, "number": 0, "games": 1}
    note, packed = json.dumps(origin).encode(), zstandard.compress(stored)
    sizes = len(samples), len(note), len(packed), zlib.crc32(note + stored)
    (tmp_path / "old.cwd").write_bytes(struct.pack("<8s5I", b"CWHPDATA", 1, *sizes) + note + packed)
    assert read_samples(tmp_path / "old.cwd") == samples.tobytes()
