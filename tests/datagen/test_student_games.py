import sys

import chess
import chess.engine
import numpy as np
import pytest

from coachwhip.cli.commands import run_command
from coachwhip.datagen.shard_maker import Labeller, Recipe
from coachwhip.datagen.shards import open_shard, read_samples
from coachwhip.datagen.uci_teacher import TeacherError
from coachwhip.errors import FileError, SettingError
from coachwhip.evaluation.network_file import BUILT_IN
from tests.datagen.decoding import board_of, samples_in
from tests.reference import peer_program

# Plays no Chess960, and scores a move by the pieces left after it. Or it ignores `searchmoves`.
COUNTING_TEACHER = """
import sys, chess
for line in sys.stdin:
    command, *words = line.split()
    if command == "position":
        board = chess.Board(" ".join(words[1:]))
    elif command == "go":
        legal = sorted(map(str, board.legal_moves))
        assert words[-2] == "searchmoves" and words[-1] in legal
        move = words[-1] if sys.argv[1] == "obeys" else legal[0]
        board.push_uci(move)
        print(f"info score cp {board.occupied.bit_count()}\\nbestmove {move}", flush=True)
    elif command != "ucinewgame":
        print({"uci": "id name Counter\\nuciok", "isready": "readyok"}[command], flush=True)
"""


def teach(folder, teacher, student=BUILT_IN, games=40):
    recipe = Recipe(teacher, "depth 1", 1, 1, games, student=student)
    with Labeller(folder, recipe, 1, pytest.fail) as labeller:
        labeller.fill(1, lambda _: None)
    (path,) = folder.glob("*.cwd")
    return path


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return teach(tmp_path_factory.mktemp("lesson"), [peer_program("stockfish")])


def test_each_score_belongs_to_the_position_after_the_move_asked_about(tmp_path):
    path = teach(tmp_path, [sys.executable, "-c", COUNTING_TEACHER, "obeys"])
    samples = samples_in(read_samples(path))
    assert len(samples) > 500
    for sample in samples:
        board = board_of(sample)
        assert board.is_valid()
        assert not board.is_check()
        assert any(board.legal_moves)
        assert sample.score == -len(board.piece_map())


def test_scores_are_the_teachers_for_the_side_to_move(lesson):
    chosen = samples_in(read_samples(lesson))[::10]
    with chess.engine.SimpleEngine.popen_uci(peer_program("stockfish")) as teacher:
        scores = [teacher.analyse(board_of(s), chess.engine.Limit(depth=1)) for s in chosen]
    again = np.tanh([info["score"].relative.score(mate_score=9999) / 300 for info in scores])
    assert np.corrcoef(again, np.tanh([s.score / 300 for s in chosen]))[0, 1] > 0.9


def test_the_student_plays_well_enough_to_keep_most_positions_a_contest(lesson):
    assert np.median([abs(sample.score) for sample in samples_in(read_samples(lesson))]) < 300


def test_a_seed_gives_the_same_shard_which_names_its_student(lesson, shard_paths, tmp_path):
    assert teach(tmp_path, [peer_program("stockfish")]).read_bytes() == lesson.read_bytes()
    assert "student" in open_shard(lesson).origin.teacher
    assert "student" not in open_shard(shard_paths[0]).origin.teacher


def test_a_teacher_that_ignores_searchmoves_is_named(tmp_path):
    with pytest.raises(TeacherError, match="Counter, ignored `searchmoves`"):
        teach(tmp_path, [sys.executable, "-c", COUNTING_TEACHER, "ignores"])


def test_a_missing_student_or_one_with_further_lines_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"absent\.cwn"):
        teach(tmp_path, ["stockfish"], tmp_path / "absent.cwn")
    with pytest.raises(SettingError, match="--lines"):
        Recipe(["stockfish"], "depth 1", 2, 1, 10, student=BUILT_IN)


def test_the_command_has_coachwhip_teach_a_student(tmp_path):
    options = ["--depth", "1", "--positions", "1", "--games-per-shard", "4", "--jobs", "1"]
    assert run_command(["train", "data", str(tmp_path), "--student", str(BUILT_IN), *options]) == 0
    (path,) = tmp_path.glob("*-000000.cwd")
    teacher = open_shard(path).origin.teacher
    assert teacher.startswith("Coachwhip") and "student" in teacher
    assert samples_in(read_samples(path))
