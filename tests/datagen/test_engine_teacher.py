import shutil
import sys
from pathlib import Path

import chess
import chess.engine
import numpy as np
import pytest

from coachwhip.board.conversion import decode_move
from coachwhip.datagen import shard_sets
from coachwhip.datagen.samples import MAX_LABEL, SIDE_LINE, STARTS_GAME, WIN
from coachwhip.datagen.shard_maker import Labeller, Recipe
from coachwhip.datagen.shards import open_shard, read_samples
from coachwhip.datagen.uci_teacher import TeacherError
from coachwhip.errors import FileError
from tests.datagen.conftest import label
from tests.datagen.decoding import board_of, samples_in
from tests.reference import peer_program

# Answers one question at a time with the alphabetically first move, or as its argument says.
PLAIN_TEACHER = """
import sys, chess
for line in sys.stdin:
    command, _, rest = line.strip().partition(" ")
    if command == "position":
        board = chess.Board(rest.removeprefix("fen "))
        assert board.is_valid() or board.checkers()
    elif command == "go":
        move = min(map(str, board.legal_moves))
        print(sys.argv[1].format(move), flush=True)
    elif command != "ucinewgame":
        print({"uci": "id name Plain\\nuciok", "isready": "readyok"}[command], flush=True)
"""


def label_plainly(folder, answer):
    recipe = Recipe([sys.executable, "-c", PLAIN_TEACHER, answer], "depth 1", 1, 1, 6)
    with Labeller(folder, recipe, 1, pytest.fail) as labeller:
        labeller.fill(1, lambda _: None)
    return samples_in(read_samples(next(folder.glob("*.cwd"))))


def test_each_game_is_legal_and_has_one_result(shard_paths):
    starts = []
    for path in shard_paths:
        board = white_result = None
        for sample in samples_in(read_samples(path)):
            stored = board_of(sample)
            if sample.result == SIDE_LINE:
                assert stored.is_valid()
                assert not stored.is_check()
                continue
            result = sample.result if stored.turn else WIN - sample.result
            if sample.flags & STARTS_GAME:
                board, white_result = stored, result
                starts.append(stored.copy())
            assert (board.epd(), result) == (stored.epd(), white_result)
            board.push(board.parse_uci(decode_move(sample.best_move, True).uci()))
    assert len(starts) == 20 * len(shard_paths)
    assert any(len(board.piece_map()) < 12 for board in starts)
    assert any(board.has_chess960_castling_rights() for board in starts)


def test_scores_are_the_teachers_for_the_side_to_move(shard_paths):
    samples = [s for s in samples_in(read_samples(shard_paths[0])) if abs(s.score) <= MAX_LABEL]
    with chess.engine.SimpleEngine.popen_uci(peer_program("stockfish")) as teacher:
        for is_side_line in (False, True):
            chosen = [s for s in samples if (s.result == SIDE_LINE) == is_side_line][::10]
            scores = [teacher.analyse(board_of(s), chess.engine.Limit(depth=1)) for s in chosen]
            again = np.tanh(
                [info["score"].relative.score(mate_score=9999) / 300 for info in scores]
            )
            assert np.corrcoef(again, np.tanh([s.score / 300 for s in chosen]))[0, 1] > 0.9


def test_a_seed_gives_the_same_shards_on_any_number_of_cores(shard_paths, tmp_path):
    again = label(tmp_path / "same", 5000, jobs=2)
    assert [p.read_bytes() for p in again[:2]] == [p.read_bytes() for p in shard_paths[:2]]
    (other,) = label(tmp_path / "other", 1, seed=2)
    assert other.name != again[0].name
    assert read_samples(other) != read_samples(again[0])


def test_a_second_run_makes_only_what_is_missing_or_damaged(shard_paths, tmp_path):
    copies = [Path(shutil.copy(path, tmp_path)) for path in shard_paths]
    copies[0].write_bytes(copies[0].read_bytes()[:-9])
    untouched, warnings = copies[1].stat().st_mtime_ns, []
    assert label(tmp_path, 10_000, warn=warnings.append) == copies
    assert warnings == [f"{copies[0]} is truncated; setting it aside, and making it again"]
    assert copies[0].read_bytes() == shard_paths[0].read_bytes()
    assert Path(f"{copies[0]}.damaged").read_bytes() == shard_paths[0].read_bytes()[:-9]
    assert copies[1].stat().st_mtime_ns == untouched


def test_merged_folders_count_each_shard_once_and_name_a_truncated_one(shard_paths, tmp_path):
    shutil.copy(shard_paths[0], tmp_path / "renamed.cwd")
    (tmp_path / "short.cwd").write_bytes(shard_paths[1].read_bytes()[:500])
    warnings = []
    shards = shard_sets.find_shards([shard_paths[0].parent, tmp_path], warnings.append)
    assert [shard.path for shard in shards] == shard_paths
    assert warnings == [f"{tmp_path / 'short.cwd'} is truncated; leaving it out"]
    assert open_shard(shard_paths[0]).origin.teacher.startswith("Stockfish")


@pytest.mark.parametrize(
    ("offset", "cause"),
    [(0, "not a Coachwhip"), (8, "format version"), (30, "damaged"), (900, "damaged")],
)
def test_a_changed_byte_is_noticed(shard_paths, tmp_path, offset, cause):
    data = bytearray(shard_paths[0].read_bytes())
    data[offset] ^= 0x55
    (tmp_path / "bad.cwd").write_bytes(data)
    with pytest.raises(FileError, match=cause):
        read_samples(tmp_path / "bad.cwd")


def test_any_uci_engine_can_teach(tmp_path):
    samples = label_plainly(tmp_path, "info depth 1 score cp -17 pv a2a3\nbestmove {}")
    assert {sample.score for sample in samples} == {-17}


@pytest.mark.parametrize("answer", ["bestmove {}", "info score cp 1\nbestmove a1a1"])
def test_a_teacher_that_breaks_the_protocol_is_named(tmp_path, answer):
    with pytest.raises(TeacherError, match="Plain, gave an illegal move or no score"):
        label_plainly(tmp_path, answer)
