from contextlib import closing

import pytest

from coachwhip.errors import FileError
from coachwhip.review.journal import Journal
from coachwhip.review.reviewing import read_passage


def reviews(*moves):
    return [read_passage(f"1. {move} *", number) for number, move in enumerate(moves, 1)]


@pytest.fixture
def output(tmp_path):
    """With three games in its journal, the last cut short by a kill."""
    with closing(Journal(tmp_path / "out.pgn", "depth 1")) as journal:
        for review in reviews("e4", "d4", "c4"):
            journal.add(review)
    journal.path.write_bytes(journal.path.read_bytes()[:-1])
    return tmp_path / "out.pgn"


@pytest.mark.parametrize(
    ("settings", "moves", "done"),
    [
        ("depth 1", ["e4", "d4", "c4"], 2),
        ("depth 1", ["e4", "a3", "c4"], 1),
        ("depth 1", ["e4"], 1),
        ("depth 2", ["e4", "d4", "c4"], 0),
    ],
)
def test_work_is_reused_only_while_the_games_and_settings_match(output, settings, moves, done):
    with closing(Journal(output, settings)) as journal:
        games, _, rest = journal.skip_finished(reviews(*moves))
        assert (games, journal.was_discarded) == (done, settings != "depth 1")
        for review in rest:
            journal.add(review)
        assert [review.game.plies[0].san for review in journal] == moves


def test_two_runs_cannot_share_an_output(output):
    with closing(Journal(output, "depth 1")), pytest.raises(FileError, match="another analysis"):
        Journal(output, "depth 1")
