import pytest

from coachwhip.errors import FileError
from coachwhip.files.journal import Journal

DEEP, SHALLOW = {"version": 1, "depth": 20}, {"version": 1, "depth": 2}


@pytest.fixture
def path(tmp_path):
    """With three records, the last cut short by a kill."""
    with Journal(tmp_path / "journal", DEEP) as journal:
        for move in ("e4", "d4", "c4"):
            journal.append([move])
    journal.path.write_bytes(journal.path.read_bytes()[:-3])
    return journal.path


def test_a_torn_record_is_passed_over_and_work_goes_on(path):
    with Journal(path, DEEP) as journal:
        journal.append(["f4"])
        assert list(journal) == [["e4"], ["d4"], ["f4"]]


def test_runs_with_other_settings_each_keep_their_work(path):
    with Journal(path, SHALLOW) as journal:
        assert (list(journal), journal.other_work) == ([], path)
        journal.append(["a3"])
    for heading, records in [(DEEP, [["e4"], ["d4"]]), (SHALLOW, [["a3"]])]:
        with Journal(path, heading) as journal:
            assert list(journal) == records
            journal.delete()
    assert not list(path.parent.iterdir())


def test_a_file_that_is_no_journal_survives(path):
    path.write_text("Dear diary")
    with Journal(path, DEEP) as journal:
        journal.append(["e4"])
        journal.delete()
    assert path.read_text() == "Dear diary"


@pytest.mark.parametrize("heading", [DEEP, SHALLOW])
def test_two_runs_cannot_share_an_output(path, heading):
    with Journal(path, DEEP), pytest.raises(FileError, match="another run"):
        Journal(path, heading)


def test_a_run_with_a_second_journal_keeps_others_out_after_the_first_has_gone(path):
    Journal(path, SHALLOW).__exit__()
    path.unlink()
    with Journal(path, SHALLOW), pytest.raises(FileError, match="another run"):
        Journal(path, DEEP)
