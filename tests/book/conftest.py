import pytest

from coachwhip.cli.commands import run_command
from tests.book.support import entries_in, read_by_analyse


@pytest.fixture
def book_command(capsys, tmp_path, monkeypatch):
    """Runs `coachwhip book` in the test's folder. Returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = run_command(["book", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def make(book_command, tmp_path):
    """Returns the entries of the book that a PGN text makes, and the warnings.

    Whatever the test, `analyse` must see the same games and moves in that text.
    """

    def make(pgn, *options):
        (tmp_path / "games.pgn").write_bytes(pgn.encode())
        status, _, errors = book_command("make", "games.pgn", "-o", "book.bin", "--force", *options)
        assert status == 0, errors
        if not options and len(pgn) < 100_000:
            assert entries_in(tmp_path / "book.bin") == read_by_analyse(pgn)[0]
        return entries_in(tmp_path / "book.bin"), errors

    return make
