"""Whatever a user does to an output, and whenever, no byte that the user wrote is lost."""

import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from threading import Barrier

import pytest

from coachwhip.book.polyglot import ENTRY
from coachwhip.cli.commands import run_command
from tests.datagen import nnue
from tests.support import HANG_SECONDS, SCHOLAR

REVIEW = "analyse games.pgn --depth 4 --jobs 1 --html --puzzles puzzles.pgn"
LABELS = "--teacher ../teacher.nnue --games-per-shard 10 --jobs 1"
SHAPE = "--width 64 --buckets 1 --no-relations --batch-size 256"
FIT = f"train fit ../shards --output net.cwn --epochs 1 --jobs 1 {SHAPE}"
RUN = f"train run . --samples 1 {LABELS} {SHAPE}"
WRITERS = {
    "review": (REVIEW, "games.annotated.pgn"),
    "page": (REVIEW, "games.annotated.html"),
    "puzzles": (REVIEW, "puzzles.pgn"),
    "table": ("analyse positions.csv --depth 1 --jobs 1", "positions.annotated.csv"),
    "book make": ("book make games.pgn -o out.bin", "out.bin"),
    "book merge": ("book merge old.bin -o out.bin", "out.bin"),
    "book grow": ("book grow --positions 1 --nodes 10 --jobs 1 -o out.bin", "out.bin"),
    "study pruning": ("study pruning --depth 1 --svg out.svg", "out.svg"),
    "study grade": ("study grade kqk --depth 1 --sample 2 --no-mcts --svg out.svg", "out.svg"),
    "tablebase": ("tablebase generate KQK", "KQK.cwtb"),
    "fit's network": (FIT, "net.cwn"),
    "fit's checkpoint": (FIT, "net.checkpoint"),
    "fit's plot": (FIT, "net.svg"),
    "run's network": (RUN, "network.cwn"),
    "run's checkpoint": (RUN, "network.checkpoint"),
    "run's plot": (RUN, "network.svg"),
    "shard": (f"train data . --positions 1 {LABELS}", "*-000000.cwd"),
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Each test has a folder in it."""
    home = tmp_path_factory.mktemp("home")
    nnue.write_file(home / "teacher.nnue", nnue.made_up_arrays())
    (home / "shards").mkdir()
    with chdir(home / "shards"):
        assert run_command(f"train data . --positions 3000 {LABELS}".split()) == 0
    return home


def fill(folder):
    (folder / "games.pgn").write_text("1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Be7 4. Qf4 *")
    (folder / "positions.csv").write_text("fen\nstartpos\n")
    (folder / "old.bin").write_bytes(ENTRY.pack(1, 2, 3, 0))


def contents():
    return [path.read_bytes() for path in Path().rglob("*") if path.is_file()]


class User:
    """Each deed starts with the command's own, untouched output in place."""

    def __init__(self, command, pattern, chooser, monkeypatch):
        self.command, self.chooser, self.monkeypatch = command.split(), chooser, monkeypatch
        self.inputs = set(Path().iterdir())
        assert self.run() == 0
        (self.output,) = Path().glob(pattern)
        self.is_shard = self.output.suffix == ".cwd"

    def run(self):
        return run_command(self.command)

    def clear_outputs(self):
        for path in set(Path().iterdir()) - self.inputs:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def edited(self, old):
        at, words = self.chooser.randrange(len(old)), self.chooser.randbytes(9)
        return self.chooser.choice(
            [
                old[:at] + bytes([old[at] ^ 1]) + old[at + 1 :],
                old[:at] + words + old[at:],
                old[: at + 1] + old[at + 2 :] if at + 1 < len(old) else old[:-1],
                old + b"\n",
                words,
            ]
        )

    def edit(self):
        """The time is put back, as a copy from a backup would have it."""
        status, mine = self.output.stat(), self.edited(self.output.read_bytes())
        self.output.write_bytes(mine)
        os.utime(self.output, ns=(status.st_atime_ns, status.st_mtime_ns))
        return mine

    def move_folder(self):
        folder = Path.cwd()
        self.monkeypatch.chdir(folder.parent)
        self.monkeypatch.chdir(folder.rename(folder.with_name(f"{folder.name}+")))

    def clear_cache(self):
        self.monkeypatch.setenv("COACHWHIP_CACHE", str(Path.cwd().parent / "no cache"))

    def lose_receipts(self):
        for path in Path().glob(".*.receipt"):
            path.unlink()

    def run_twice_at_once(self):
        with ThreadPoolExecutor(2) as pool:
            return sorted(pool.map(run_command, [self.command] * 2))

    def check_an_untouched_output_needs_no_flag(self):
        self.move_folder()
        self.clear_cache()
        assert self.run() == 0

    def check_an_edit_survives(self):
        mine = self.edit()
        for mishap in (self.move_folder, self.clear_cache, self.lose_receipts):
            status = self.run()
            assert mine in contents()
            assert self.is_shard or (status, self.output.read_bytes()) == (1, mine)
            mishap()
        self.run_twice_at_once()
        assert mine in contents()
        self.output.write_bytes(self.original)
        assert run_command(self.command + ["--force"] * (not self.is_shard)) == 0

    def check_a_file_made_just_before_the_rename_survives_with_the_work(self):
        mine, sync = self.edited(self.original), os.fsync
        self.clear_outputs()

        def save_and_sync(descriptor):
            if not self.output.exists():
                self.output.write_bytes(mine)
            sync(descriptor)

        with self.monkeypatch.context() as patch:
            patch.setattr(os, "fsync", save_and_sync)
            assert self.run() == (0 if self.is_shard else 1)
        assert mine in contents()
        stem, _, ending = self.output.name.partition(".")
        assert (self.output if self.is_shard else Path(f"{stem}-new.{ending}")).stat().st_size
        self.clear_outputs()
        assert self.run() == 0

    def check_two_runs_at_once_leave_an_output_that_needs_no_flag(self):
        self.clear_outputs()
        assert self.run_twice_at_once()[0] == 0
        assert self.run() == 0


@pytest.mark.parametrize("name", WRITERS)
def test_no_byte_that_a_user_wrote_is_lost(home, monkeypatch, name):
    chooser = random.Random(name)
    (folder := home / name).mkdir()
    fill(folder)
    monkeypatch.chdir(folder)
    user = User(*WRITERS[name], chooser, monkeypatch)
    deeds = [getattr(user, deed) for deed in dir(user) if deed.startswith("check_")]
    deeds += [user.check_an_edit_survives] * (0 if user.is_shard else 2)  # A shard is slow to make.
    chooser.shuffle(deeds)
    for deed in deeds:
        user.original = user.output.read_bytes()
        deed()


def test_two_runs_from_other_inputs_at_once_both_keep_their_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill(tmp_path)
    Path("other.pgn").write_text(SCHOLAR)
    commands = [f"book make {name} -o out.bin".split() for name in ("games.pgn", "other.pgn")]
    books = set()
    for command in commands:
        run_command(command)
        books.add(Path("out.bin").read_bytes())
        Path("out.bin").unlink()
    both_written = Barrier(2, timeout=HANG_SECONDS)
    monkeypatch.setattr(os, "fsync", lambda _: both_written.wait())
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(run_command, commands)) == [0, 1]
    assert {path.read_bytes() for path in Path().glob("out*.bin")} == books
