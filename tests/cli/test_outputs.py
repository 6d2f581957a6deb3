"""No command that writes can cost a user a file."""

import json
import os
import shutil
from pathlib import Path

import pytest

from coachwhip.book.polyglot import ENTRY
from coachwhip.cli.analyse_games import GameListener
from coachwhip.cli.commands import run_command
from coachwhip.resources import shipped_folder
from tests.book.support import entries_in, expected_entries, pgn_of, rated_games
from tests.reference import gnu_chess_book
from tests.support import BROKEN, OPERA, SCHOLAR, coachwhip

WRITERS = {
    "analyse games.pgn --depth 1 -o out.pgn": "out.pgn",
    "analyse signed.pgn --depth 1": "signed.annotated.pgn",
    "analyse games.pgn --depth 1 --html out.html": "out.html",
    "analyse positions.csv --depth 1": "positions.annotated.csv",
    "book make games.pgn -o out.bin": "out.bin",
    "book merge learnt.bin -o out.bin": "out.bin",
    "book grow --positions 1 --nodes 100 --jobs 1 -o out.bin": "out.bin",
    "study pruning --depth 1 --svg out.svg": "out.svg",
    "study grade kqk --depth 1 --sample 2 --no-mcts --svg out.svg": "out.svg",
    "tablebase generate KQK": "KQK.cwtb",
}
LEARNT_BOOK = ENTRY.pack(1, 2, 3, 4)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text(f"{BROKEN}\n{SCHOLAR}\n1. d4 *\n")
    Path("signed.pgn").write_text('[Annotator "Tarrasch"]\n' + SCHOLAR)
    Path("learnt.bin").write_bytes(LEARNT_BOOK)
    Path("positions.csv").write_text("fen\nstartpos\n")
    return lambda command: (run_command(command.split()), *capsys.readouterr())


@pytest.fixture
def interrupted(run, monkeypatch):
    """Runs a command, with Ctrl-C once the game of that number is done."""
    finished = GameListener.finished

    def run_until(number, command):
        def finish_and_stop(listener, review, *details):
            finished(listener, review, *details)
            if review.number == number:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(GameListener, "finished", finish_and_stop)
            assert run(command)[0] == 130

    return run_until


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(("command", "output"), WRITERS.items())
def test_a_foreign_file_needs_force_and_the_commands_own_does_not(run, command, output):
    Path(output).write_text(SCHOLAR)
    before = files()
    status, _, errors = run(command)
    assert (status, files()) == (1, before)
    assert "--force" in errors
    assert run(command + " --force")[0] == 0
    assert files()[Path(output)] != before[Path(output)]
    assert run(command)[0] == 0


@pytest.mark.parametrize(
    "command",
    [
        "analyse games.pgn -o ./games.pgn",
        "analyse . -o games.pgn",
        "analyse learnt.bin -o out.pgn --html learnt.bin",
        "analyse games.pgn -o learnt.bin --option BookFile=learnt.bin",
        "analyse positions.csv -o learnt.bin --option BookFile=learnt.bin",
        "book make games.pgn -o games.pgn",
        "book make learnt.bin -o learnt.bin",
        "book merge learnt.bin -o learnt.bin",
    ],
)
def test_no_output_may_be_an_input_even_by_force(run, command):
    before = files()
    status, _, errors = run(command + " --force")
    assert (status, files()) == (1, before)
    assert "is an input" in errors


@pytest.mark.parametrize(
    "command", ["make games.pgn", "merge ours.bin", "merge old.bin ours.bin", "grow --positions 1"]
)
def test_gnu_chesss_book_survives(run, command):
    shutil.copy(gnu_chess_book(), "old.bin")
    run("book make games.pgn -o ours.bin")
    before = files()
    assert (run(f"book {command} -o old.bin")[0], files()) == (1, before)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("book make games.pgn", "book make signed.pgn"),
        ("book make games.pgn", "book make games.pgn signed.pgn"),
        ("book make games.pgn", "book grow --games games.pgn --positions 1 --nodes 100"),
        ("analyse games.pgn --depth 1", "analyse signed.pgn --depth 1"),
        ("analyse games.pgn --depth 1", "book make games.pgn"),
    ],
)
def test_the_output_of_another_command_or_of_other_inputs_needs_force(run, first, second):
    run(f"{first} -o out")
    before = files()
    status, _, errors = run(f"{second} -o out")
    assert (status, files()) == (1, before)
    assert "by another command, or from other inputs" in errors


@pytest.mark.parametrize("flag", ["--html", "--puzzles"])
def test_a_review_is_not_replaced_by_its_own_page_or_puzzles(run, flag):
    run("analyse games.pgn --depth 1 -o out")
    before = files()
    assert (run(f"analyse games.pgn --depth 1 {flag} out")[0], files()) == (1, before)


@pytest.mark.skipif(os.name == "nt", reason="Windows has other links")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("book make gaems.pgn -o learnt.bin", "cannot read gaems.pgn"),
        ("book make loop -o out.bin", "cannot read loop"),
        ("book make games.pgn -o loop", "not an ordinary file"),
        ("analyse games.pgn -o loop", "not an ordinary file"),
        ("analyse . -o loop --html --puzzles out.pgn", "not an ordinary file"),
        ("analyse games.pgn -o out.pgn.gz", "not compressed"),
        ("play -o out.pgn.gz", "not compressed"),
    ],
)
def test_a_slip_in_a_name_gets_its_cause(run, command, cause):
    Path("loop").symlink_to("loop")
    before = files()
    assert (cause in run(command)[2], files()) == (True, before)


def test_a_book_is_made_again_from_more_games_or_with_other_flags(run):
    games = list(rated_games(60, 12))
    for count, flags in [
        *((5, ""), (60, ""), (60, "--depth 1"), (60, "--colour white"), (60, "--colour black")),
        *((60, "--min-games 5"), (60, ""), (60, "--min-rating 2300"), (60, "")),
    ]:
        Path("games.pgn").write_text(pgn_of(games[:count]))
        assert run(f"book make games.pgn -o out.bin {flags}")[0] == 0
    assert entries_in("out.bin") == expected_entries(games)


def test_a_book_may_be_added_to_and_is_then_no_plain_merges_output(run):
    run("book make games.pgn -o ours.bin")
    shutil.copy(shipped_folder("book") / "coachwhip.bin", "grown.bin")
    assert "--force" in run("book merge grown.bin ours.bin -o grown.bin")[2]
    assert run("book merge ours.bin grown.bin -o ours.bin")[0] == 0
    assert len(entries_in("ours.bin")) > len(entries_in("grown.bin"))
    assert run("book merge grown.bin -o ours.bin")[0] == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("1. e4 {", f"1. e4 {note}") for note in ("{ My idea.", "$5 {", "(1. c4) {")),
        ("1. d4", "{ A quiet game } 1. d4"),
        ("[Black", '[ECO "C23"]\n[Black'),
        ("{kept}", "{kept, and mine}"),
        *(('"A"', '"Anna"'), ('"1-0"', '"0-1"'), ("Coachwhip ", "The computer ")),
        ("2. Ke3", "2. Ke2"),
        *(("[White", f"{game}\n\n[White") for game in ("1. b3 e5 0-1", "1. b3 e4 0-1", "My best")),
        ("[White", '[Variant "Atomic"]\n\n1. e4 *\n\n[White'),
    ],
)
def test_a_review_that_was_edited_is_no_longer_ours(run, old, new):
    run("analyse games.pgn --depth 1")
    review = Path("games.annotated.pgn")
    review.write_text(review.read_text().replace(old, new, 1))
    before = files()
    assert (run("analyse games.pgn --depth 1")[0], files()) == (1, before)


@pytest.mark.parametrize(
    ("command", "output", "old", "new"),
    [
        (
            "analyse positions.csv --depth 1",
            "positions.annotated.csv",
            "startpos",
            "startpos; mine",
        ),
        ("analyse games.pgn --depth 4 --puzzles p.pgn", "p.pgn", "good move.", "good move. Hard!"),
    ],
)
def test_a_table_or_puzzles_that_were_edited_need_force(run, command, output, old, new):
    Path("games.pgn").write_text("1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Be7 4. Qf4 *")
    assert (run(command)[0], run(command)[0]) == (0, 0)
    Path(output).write_text(Path(output).read_text().replace(old, new))
    before = files()
    assert new.encode() in before[Path(output)]
    assert (run(command)[0], files()) == (1, before)
    assert run(command + " --force")[0] == 0


def test_a_review_is_written_again_when_its_input_is_mended_or_has_grown(run):
    games = f"Club night\n\n{BROKEN}\n; A classic\n{OPERA}\n1. d4 <> ; quiet\n(1. e5) d5 *\n"
    for old, new in [("", ""), ("", ""), ("Ke3", "Ke2"), ("Opera", "Paris"), ("d5 *", "d5 c4 *")]:
        Path("games.pgn").write_text(games := games.replace(old, new), encoding="utf-16")
        assert run("analyse games.pgn --depth 1 -o out.pgn")[0] == 0


@pytest.mark.parametrize(
    "slip", ["games.pgn --depth 1", "other.pgn --depth 2", "first.pgn --depth 2"]
)
def test_a_mistyped_command_does_not_cost_the_unfinished_run(run, interrupted, slip):
    Path("other.pgn").write_text(SCHOLAR)
    Path("first.pgn").write_text(f"{BROKEN}\n{SCHOLAR}")
    interrupted(3, "analyse games.pgn --depth 2 -o all.pgn")
    assert "its work is kept" in run(f"analyse {slip} -o all.pgn --force")[2]
    assert "resuming after game 3" in run("analyse ./games.pgn --depth 2 -o all.pgn --force")[2]
    assert not list(Path().glob(".*.progress*"))


@pytest.mark.parametrize("encoding", ["cp1252", "cp1251"])
def test_another_encoding_does_not_cost_the_unfinished_run(run, interrupted, encoding):
    Path("games.pgn").write_text(f"{OPERA}\n{SCHOLAR}\n1. d4 *\n", encoding="utf-8")
    interrupted(2, "analyse games.pgn --depth 1")
    assert "resuming after game 2" in run(f"analyse games.pgn --depth 1 --encoding {encoding}")[2]
    assert "Müller".encode().decode(encoding) in Path("games.annotated.pgn").read_text("utf-8")


def test_an_edited_partial_output_survives_and_so_does_the_work(run, interrupted):
    interrupted(2, "analyse games.pgn --depth 1")
    review = Path("games.annotated.pgn")
    review.write_text(review.read_text().replace('"A"', '"Anna"'))
    before = files()
    assert (run("analyse games.pgn --depth 1")[0], files()) == (1, before)
    review.rename("mine.pgn")
    assert "resuming after game 2" in run("analyse games.pgn --depth 1")[2]


def test_force_is_not_for_what_is_saved_during_the_run(run, monkeypatch):
    Path("out.pgn").write_text("Old")
    with monkeypatch.context() as patch:
        patch.setattr(GameListener, "finished", lambda *_: Path("out.pgn").write_text("New"))
        status, _, errors = run("analyse games.pgn --depth 1 -o out.pgn --force")
    assert (status, Path("out.pgn").read_text()) == (1, "New")
    assert "out-new.pgn" in errors
    assert "Qxf7#" in Path("out-new.pgn").read_text()


@pytest.mark.parametrize(
    ("flags", "first", "second"),
    [("", SCHOLAR, "1. d4 *"), ("--column fen", "fen\nstartpos\n", "fen,n\nstartpos,1\n")],
)
def test_what_came_through_a_pipe_is_replaced_only_by_the_same(tmp_path, flags, first, second):
    command = f"analyse - -o out --depth 1 {flags}".split()
    runs = [coachwhip(*command, typed=typed, cwd=tmp_path) for typed in (first, second, first)]
    assert [done.returncode for done in runs] == [0, 1, 0]


def test_a_run_that_writes_into_the_folder_it_reads_resumes(run, interrupted):
    Path("signed.pgn").write_text("1. c4 *")
    command = "analyse . --depth 1 -o all.pgn --json"
    for done in (2, 3):
        interrupted(done, command)
        assert Path("all.pgn").read_text().count("[Annotator") == done - 1
    _, printed, errors = run(command)
    assert "resuming after game 3" in errors
    assert json.loads(printed)["annotated"] == 3


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("analyse in --depth 1", '[FEN "{}"]\n\n1. e4 *'),
        ("book make in -o out.bin", '[FEN "{}"]\n\n1. e4 *'),
        ("analyse in --depth 1", "{}"),
        ("epd in --depth 1", "{} bm e4;"),
    ],
)
def test_castling_rights_that_need_chess960_are_not_dropped_in_silence(run, command, text):
    Path("in").write_text(text.format("rkr5/pppppppp/8/8/8/8/PPPPPPPP/4K3 w KQkq - 0 1"))
    status, _, errors = run(command)
    assert (status, errors.count("only in Chess960")) == (0, 1)
