import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from unittest import mock

import chess
import chess.syzygy
import numpy as np
import pytest

from coachwhip import Engine
from coachwhip.cli.commands import run_command
from coachwhip.datagen import network_teacher
from coachwhip.datagen.shards import open_shard, read_samples
from coachwhip.datagen.stockfish.nnue_eval import final_value
from coachwhip.evaluation.layers import Neurons
from coachwhip.evaluation.network_file import BUILT_IN, read_weights, stored_form
from coachwhip.evaluation.shape import Shape
from coachwhip.files.locks import lock
from coachwhip.pool import QUEUED_PER_WORKER
from coachwhip.trainer import long_run
from coachwhip.trainer.parameters import Parameters, king_buckets
from coachwhip.trainer.step import Model
from coachwhip.trainer.window import WINDOW_SHARDS, Window
from tests.datagen.decoding import board_of, samples_in
from tests.datagen.test_stockfish import scorer
from tests.reference import reference_path

SMALL = "--width 64 --buckets 1 --no-relations --games-per-shard 10 --batch-size 256"
# Saves after every round, and is killed by its parent.
EAGER = """
import sys
from coachwhip.cli.commands import run_command
from coachwhip.trainer import long_run
long_run.SECONDS_BETWEEN_SAVES = 0
long_run.WALKS_PER_TERM = 600
run_command(sys.argv[1:])
"""


@pytest.fixture
def command(small_teacher):
    def words(folder, more):
        return [
            "train",
            "run",
            str(folder),
            "--teacher",
            str(small_teacher),
            *f"{SMALL} {more}".split(),
        ]

    return words


def test_a_killed_run_resumes_to_the_same_network_on_other_jobs(
    command, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(long_run, "WALKS_PER_TERM", 600)
    settings = "--samples 700000 --games-per-shard 50 --uses 2 --stored-shards 5"
    arguments = [sys.executable, "-c", EAGER, *command(tmp_path / "killed", f"{settings} --jobs 2")]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        lines = [process.stdout.readline() for _ in range(WINDOW_SHARDS + 3)]
        process.kill()
    assert "held out" in lines[-1]
    assert not lines[-1].endswith(" 0:00:00 left\n")
    ahead, steps = 2 * QUEUED_PER_WORKER, {}
    for name in "killed", "whole":
        with mock.patch.object(Model, "step", autospec=True, side_effect=Model.step) as step:
            assert run_command(command(tmp_path / name, f"{settings} --jobs 1")) == 0
        steps[name] = step.call_count
        assert len(list((tmp_path / name).rglob("*.cwd"))) <= WINDOW_SHARDS // 2 + 5 + 3 + ahead
    assert 0 < steps["killed"] < steps["whole"]
    assert "0:00:00 left" in capsys.readouterr().out
    killed, whole = (tmp_path / name / "network.cwn" for name in ("killed", "whole"))
    assert killed.read_bytes() == whole.read_bytes()

    taught = samples_in(read_samples(tmp_path / "whole" / "held-out.cwd"))
    with Engine(eval_file=whole) as engine:
        scores = [engine.evaluate(board_of(sample)).centipawns for sample in taught]
    assert np.corrcoef(scores, [sample.score for sample in taught])[0, 1] > 0.8


def test_a_run_reports_the_loss_that_measure_gives_its_network(command, tmp_path, capsys):
    assert run_command(command(tmp_path, "--samples 3000")) == 0
    reported = float(re.findall("leaves ([0-9.]+),", capsys.readouterr().out)[-1])
    assert (
        run_command(["train", "measure", network := str(tmp_path / "network.cwn"), "--json"]) == 0
    )
    assert json.loads(capsys.readouterr().out)[network]["all"] == pytest.approx(reported, rel=0.02)


def test_each_shard_has_its_uses_and_no_more(command, tmp_path, monkeypatch):
    uses, add = Counter(), Window.add

    def counting(window, name, samples):
        uses[name] += 1
        add(window, name, samples)

    monkeypatch.setattr(Window, "add", counting)
    assert run_command(command(tmp_path, "--samples 40000 --uses 3 --stored-shards 4")) == 0
    assert max(uses.values()) == 3
    assert sum(count < 3 for count in uses.values()) <= 4 < len(uses) / 4


@pytest.mark.parametrize(("flags", "students"), [("", 3), ("--student", 1)])
def test_the_network_takes_over_as_student_unless_one_is_named(
    command, tmp_path, monkeypatch, flags, students
):
    origins, add = [], Window.add

    def noting(window, name, samples):
        origins.append(open_shard(tmp_path / name).origin)
        add(window, name, samples)

    monkeypatch.setattr(Window, "add", noting)
    monkeypatch.setattr(long_run, "WALKS_PER_TERM", 40)
    assert run_command(command(tmp_path, f"--samples 9000 --uses 1 {flags}")) == 0
    assert [origin.number for origin in origins[:12]] == list(range(1, 13))
    assert len({origin.teacher for origin in origins[:12]}) == students
    assert len({origin.teacher for origin in origins[4:8]}) == 1


def test_given_shards_are_used_once_and_never_deleted(command, shard_paths, tmp_path, capsys):
    given = tmp_path / long_run.GIVEN_SHARDS
    shutil.copytree(shard_paths[0].parent, given)
    for samples, has_made in (500, False), (20_000, True):
        assert (
            run_command(command(tmp_path, f"--samples {samples} --uses 1 --stored-shards 1")) == 0
        )
        assert any((tmp_path / long_run.OWN_SHARDS).iterdir()) == has_made
    assert len(list(given.iterdir())) == len(shard_paths)
    with np.load(tmp_path / "network.checkpoint") as stored:
        taken = json.loads(str(stored["note"]))["standing"]["given"]
    assert taken == [open_shard(path).checksum for path in shard_paths]


def test_a_run_of_release_1_goes_on_as_the_kind_of_network_that_it_was(
    command, shard_paths, tmp_path, capsys
):
    old = Parameters(Shape(64, king_buckets(1), False, (16, 32), reads_bytes=False))
    old.randomise(1)
    shutil.copytree(shard_paths[0].parent, tmp_path / long_run.OWN_SHARDS)
    names = [f"{long_run.OWN_SHARDS}/{path.name}" for path in shard_paths]
    counts = {"samples": 900, "positions": 700}
    report = counts | {"seconds": 1, "training_loss": 1, "held_out_loss": 2}
    standing = counts | {"steps": 9, "rounds": 2, "next_shard": 3, "given": []}
    standing |= {"store": names[:1], "window": names[:2], "history": [report]}
    flags = "--width 64 --buckets 1 --layers 16,32"
    note = {"version": 2, "command": "run", "shape": flags, "standing": standing}
    with (tmp_path / "network.checkpoint").open("wb") as stream:
        np.savez(stream, note=json.dumps(note), first=old.first, stacks=old.heads)
    assert run_command(command(tmp_path, "--samples 901 --rate 0 --force")) == 0
    assert "samples of 700 positions" in capsys.readouterr().out
    weights = read_weights(tmp_path / "network.cwn")
    assert stored_form(weights) == stored_form(old.quantise(weights.even_chance))


def test_a_run_deletes_no_shard_that_it_did_not_make(command, shard_paths, tmp_path):
    shutil.copytree(shard_paths[0].parent, tmp_path / long_run.OWN_SHARDS)
    assert run_command(command(tmp_path, "--samples 20000 --uses 1 --stored-shards 1")) == 0
    assert all((tmp_path / long_run.OWN_SHARDS / path.name).exists() for path in shard_paths)


def test_spent_shards_go_even_if_a_kill_follows_the_checkpoint(command, tmp_path):
    settings, save = "--samples 40000 --uses 1 --stored-shards 1", long_run.save_checkpoint

    def save_and_die(*arguments):
        save(*arguments)
        raise SystemExit

    with mock.patch.object(long_run, "save_checkpoint", save_and_die), pytest.raises(SystemExit):
        run_command(command(tmp_path, settings))
    assert (first := next(tmp_path.rglob("*-000001.cwd"))).exists()
    assert run_command(command(tmp_path, settings)) == 0
    assert not first.exists()


def test_a_run_starts_from_a_network_of_its_own_shape_or_a_narrower_one(command, tmp_path, capsys):
    assert run_command(command(tmp_path / "a", "--samples 3000")) == 0
    first = tmp_path / "a" / "network.cwn"
    assert run_command([*command(tmp_path / "b", "--samples 1 --rate 0 --start"), str(first)]) == 0
    assert (tmp_path / "b" / "network.cwn").read_bytes() == first.read_bytes()
    assert run_command([*command(tmp_path / "c", "--layers none --start"), str(first)]) == 2
    wider = command(tmp_path / "d", "--width 128 --samples 1 --start")
    assert run_command([*wider, str(first)]) == 0
    assert run_command(command(tmp_path / "a", "--width 128")) == 1
    assert (
        capsys.readouterr().err.count("--width 64 --buckets 1 --no-relations --layers 32,32") == 2
    )


def test_the_flags_that_a_wrong_shape_advises_are_enough(command, tmp_path, capsys):
    assert run_command(command(tmp_path / "first", "--samples 1 --layers none")) == 0
    start = ["--start", str(tmp_path / "first" / "network.cwn")]
    for folder, more in ("second", start), ("first", []):
        other = "--samples 1 --buckets 2 --relations --layers 16"
        arguments = command(tmp_path / folder, other) + more
        assert run_command(arguments) != 0
        advice = re.search("--width .*", capsys.readouterr().err)[0]
        assert run_command(arguments + advice.split()) == 0


def test_a_foreign_network_and_a_busy_folder_are_left_alone(command, tmp_path, capsys):
    (tmp_path / "network.cwn").write_bytes(b"precious")
    assert run_command(command(tmp_path, "--samples 1")) == 1
    assert "--force" in capsys.readouterr().err
    with (tmp_path / long_run.LOCK).open("wb") as guard:
        lock(guard)
        assert run_command(command(tmp_path, "--samples 1 --force")) == 1
    assert "another run" in capsys.readouterr().err
    assert (tmp_path / "network.cwn").read_bytes() == b"precious"


def lead_in_material(board, colour):
    values = [None, 100, 320, 320, 500, 950, 0]
    pieces = board.piece_map().values()
    return sum(values[piece.piece_type] * (1 if piece.color == colour else -1) for piece in pieces)


def test_a_network_has_the_scale_of_its_teacher(command, shard_paths, tmp_path, monkeypatch):
    def even_chance_after_fitting(shards, name):
        options = [
            "--output",
            str(tmp_path / name),
            "--width",
            "64",
            "--epochs",
            "1",
            "--no-relations",
        ]
        assert run_command(["train", "fit", *map(str, shards), *options]) == 0
        return read_weights(tmp_path / name).even_chance

    distilled, refitted = 210, tmp_path / "refitted.cwn"
    refitted.write_bytes(stored_form(replace(read_weights(BUILT_IN), even_chance=distilled)))
    monkeypatch.setattr(network_teacher, "BUILT_IN", refitted)
    assert run_command(command(tmp_path / "run", "--samples 1000")) == 0
    assert read_weights(tmp_path / "run" / "network.cwn").even_chance == distilled
    assert even_chance_after_fitting([tmp_path / "run"], "static.cwn") == distilled
    assert even_chance_after_fitting(shard_paths, "searched.cwn") == 200
    assert even_chance_after_fitting([tmp_path / "run", *shard_paths], "mixed.cwn") == 200


def check_against_syzygy(endings):
    """Each label has the sign of the true result. Returns the results."""
    with chess.syzygy.open_tablebase(reference_path("syzygy")) as tables:
        results = [tables.probe_wdl(board_of(sample)) for sample in endings]
    assert [2 * np.sign(sample.score) for sample in endings] == results
    return results


def test_labels_are_the_teachers_but_for_endings_in_the_tables(
    small_teacher, shard_paths, tmp_path
):
    options = ["--teacher", str(small_teacher), "--starts", str(shard_paths[0].parent)]
    options += ["--games-per-shard", "6000", "--positions", "1", "--jobs", "1"]
    assert run_command(["train", "data", str(tmp_path), *options]) == 0
    (path,) = tmp_path.glob("*-000000.cwd")
    assert open_shard(path).origin.teacher.startswith("Stockfish's network nn-")
    samples, score = samples_in(read_samples(path)), scorer(small_teacher)
    surpluses, first_layer = set(), Neurons()
    for sample in samples[::800]:
        board = board_of(sample)
        assert board.is_valid()
        assert not board.is_check()
        if len(board.piece_map()) > 4:
            taught = int(score(final_value, board, first_layer) * 100 / 435)
            spare = max(lead_in_material(board, board.turn == (taught >= 0)) - 320, 0)
            surplus = spare * np.clip(max(taught, 80 - taught) - 300, 0, 150) // 150
            assert sample.score == taught + np.sign(taught) * surplus
            surpluses.add(surplus)
            hints = np.clip(np.array(first_layer.sums[:32]) / 512, -41, 41)
            assert np.abs(hints - list(sample.hints)).max() <= 0.5
    assert min(surpluses) == 0 < 500 < max(surpluses)
    endings = [sample for sample in samples if sample.occupied.bit_count() == 3]
    results = check_against_syzygy(endings)
    assert len(set(results)) == 3


def test_a_folder_of_tables_corrects_the_labels_of_its_endings(small_teacher, tmp_path):
    tables = str(tmp_path / "tables")
    assert run_command(["tablebase", "generate", "KRKR", "--folder", tables]) == 0
    options = ["--teacher", str(small_teacher), "--tables", tables, "--positions", "1"]
    assert run_command(["train", "data", str(tmp_path), *options, "--jobs", "1"]) == 0
    (path,) = tmp_path.glob("*-000000.cwd")
    four_pieces = (
        each for each in samples_in(read_samples(path)) if each.occupied.bit_count() == 4
    )
    endings = [each for each in four_pieces if chess.syzygy.calc_key(board_of(each)) == "KRvKR"]
    results = check_against_syzygy(endings)
    assert 0 in results


def test_a_mistyped_folder_of_tables_stops_a_run_before_it_labels(command, tmp_path, capsys):
    assert run_command([*command(tmp_path, "--samples 1"), "--tables", str(tmp_path / "tabels")])
    assert "no tablebases of ours in" in capsys.readouterr().err
    assert not any(tmp_path.rglob("*.cwd"))


@pytest.mark.parametrize("flags", ["--depth 2", "--lines 2", "--option Hash=1"])
def test_a_network_file_takes_no_flags_of_a_search(command, tmp_path, capsys, flags):
    assert run_command(command(tmp_path, flags)) == 2
    assert "does not search" in capsys.readouterr().err
