import pytest

from coachwhip.cli.commands import run_command
from tests.book.support import entries_in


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
    """Returns the entries of the book that a PGN text makes, and the warnings."""

    def make(pgn, *options):
        (tmp_path / "games.pgn").write_bytes(pgn.encode())
        status, _, errors = book_command("make", "games.pgn", "-o", "book.bin", *options)
        assert status == 0, errors
        return entries_in(tmp_path / "book.bin"), errors

    return make
