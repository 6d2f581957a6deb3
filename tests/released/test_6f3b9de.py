"""The files in the folder of that name were written by that commit, and must never be made again.

The journals are those of `analyse --depth 4`, stopped after one game or three rows. The one with a
hash in its name is that of a second run, at `--depth 3`. Coachwhip labelled the shard.
"""

import csv
import io
import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest

from coachwhip.cli.commands import run_command
from coachwhip.datagen.shards import read_samples
from coachwhip.evaluation.network_file import stored_form
from coachwhip.trainer.checkpoints import load_checkpoint, shape_of_checkpoint
from coachwhip.trainer.parameters import Parameters
from tests.support import assert_nothing_lost, games_in

RELEASED = Path(__file__).with_name("6f3b9de")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert run_command(command.split()) == 0
        return capsys.readouterr()

    return run


def games_of(name):
    return games_in(Path(name).read_text(encoding="utf-8"))


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def test_both_journals_of_a_review_are_resumed_with_their_findings(run):
    journals = sorted(Path().glob("games.progress*"))
    journals = [path.rename(path.name.replace("games", ".out.pgn")) for path in journals]
    for depth, journal in reversed([*zip((4, 3), journals, strict=True)]):
        findings = json.loads(journal.read_text().splitlines()[1])["findings"]
        assert "resuming after game 1" in run(f"analyse games.pgn --depth {depth} -o out.pgn").err
        first, second = games_of("out.pgn")
        scores = [node.eval().white().score() for node in first.mainline()]
        assert scores == [finding["score"][0] for finding in findings[1:]]
        assert second.next().eval() is not None
    assert not list(Path().glob(".*.progress*"))


def test_a_tables_journal_is_resumed_but_for_a_row_that_was_scored_for_the_wrong_side(run):
    Path("positions.progress").rename(".positions.annotated.csv.progress")
    assert "resuming after row 2" in run("analyse positions.csv --depth 4").err
    rows, released = rows_of("positions.annotated.csv"), rows_of("scored.csv")
    assert rows[:3] == released[:3]
    assert [row[5] for row in rows[3:]] == ["d8d1", "d1d8"]


def test_a_scored_table_is_read_whole(run):
    run("analyse scored.csv --depth 1")
    released = rows_of("scored.csv")
    assert [row[: len(released[0])] for row in rows_of("scored.annotated.csv")] == released


def test_annotated_pgn_is_read_and_its_notes_are_known_as_ours(run):
    run("analyse games.annotated.pgn --depth 2 -o again.pgn")
    run("analyse games.pgn --depth 2 -o afresh.pgn")
    assert Path("again.pgn").read_bytes() == Path("afresh.pgn").read_bytes()


def test_puzzles_are_read_whole(run):
    run("analyse puzzles.pgn --depth 1")
    released, again = games_of("puzzles.pgn"), games_of("puzzles.annotated.pgn")
    assert len(released) == len(again) > 0
    for pair in zip(released, again, strict=True):
        assert_nothing_lost(*pair)


def test_a_shard_holds_the_samples_that_the_release_read_from_it():
    samples = np.frombuffer(read_samples(RELEASED / "game.cwd"), "u1").reshape(72, 64)
    assert zlib.crc32(samples[:, :32].tobytes()) == 0xE6D2_003F


def test_a_checkpoint_with_threats_gives_the_network_that_the_release_made_of_it(tmp_path):
    """Such a file takes 44 MB, so its numbers are made up here."""
    sizes = {"first": (2, 57866, 3, 32), "stacks": (8, 3, 2208)}
    arrays = {
        name: (np.arange(np.prod(size), dtype="f4").reshape(size) % 251 - 125) / 1024
        for name, size in sizes.items()
    }
    flags = "--width 64 --buckets 2 --relations --layers 16,32"
    note = json.dumps({"version": 2, "command": "run", "shape": flags})
    np.savez(path := tmp_path / "old.npz", note=note, **arrays)
    parameters = Parameters(shape_of_checkpoint(path))
    load_checkpoint(path, parameters, "run")
    assert zlib.crc32(stored_form(parameters.quantise())) == 0x2A00_5F64


@pytest.mark.parametrize("flags", ["games.pgn", "positions.csv -o scored.csv"])
def test_an_output_needs_force_once(run, flags):
    assert run_command(f"analyse {flags} --depth 1".split()) == 1
    run(f"analyse {flags} --depth 1 --force")
    run(f"analyse {flags} --depth 1")


@pytest.mark.parametrize("folder", [RELEASED.parent, RELEASED], ids=["8e54d6c", "6f3b9de"])
def test_a_saved_game_goes_on_with_its_terms(run, folder):
    shutil.copy(folder / "saved.pgn", "saved.pgn")
    before = Path("saved.pgn").read_bytes()
    report = json.loads(run("play --resume saved.pgn --depth 2 --json", "d6\nno\n").out)
    finished = before[: before.rindex(b"[Event")]
    assert Path("saved.pgn").read_bytes().startswith(finished)
    _, resumed = games_of("saved.pgn")
    assert_nothing_lost(games_in(before.decode())[1], resumed)
    assert [move.uci() for move in resumed.mainline_moves()] == report["moves"]
    assert (report["moves"][5], len(report["moves"])) == ("d7d6", 7)
    assert report["clocks"] is None or 600 < report["clocks"]["black"] <= 615
    assert (report["clocks"] is None) == (folder != RELEASED)
