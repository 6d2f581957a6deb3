"""The files beside this one were written by that commit, and must never be made again.

`games.progress` is the journal of `analyse --depth 4 --option Hash=2`, stopped after two games, and
`games.html` is the start of a page.
"""

import json
import pickle
import shutil
import sys
from pathlib import Path

import chess
import pytest

import coachwhip
from coachwhip import CoachwhipError, Engine, Limits, PositionError, Score
from coachwhip.cli.commands import run_command
from coachwhip.tablebase.statistics import results_of
from coachwhip.tablebase.storage import ending_in, read_table
from tests.support import games_in


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copytree(Path(__file__).parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert run_command(command.split()) == 0
        return capsys.readouterr()

    return run


def annotated_games():
    return games_in(Path("games.annotated.pgn").read_text(encoding="utf-8"))


def test_a_journal_is_resumed_with_its_findings(run):
    first = json.loads(Path("games.progress").read_text().splitlines()[1])
    Path("games.progress").rename(".games.annotated.pgn.progress")
    errors = run("analyse games.pgn --depth 4 --option Hash=2 --force").err
    assert "resuming after game" in errors
    games = annotated_games()
    scores = [node.eval().white().score() for node in list(games[0].mainline())[:10]]
    assert scores == [centipawns for centipawns, *_ in first["findings"][1:11]]
    assert [game.end().eval() is not None for game in games[1:]] == [True, True]
    assert not list(Path().glob(".*.progress*"))


def test_annotated_pgn_and_a_page_need_force_once(run):
    assert run_command(["analyse", "games.pgn", "--depth", "1"]) == 1
    run("analyse games.pgn --depth 1 --html games.html --force")
    run("analyse games.pgn --depth 1 --html games.html")
    assert [game.next().eval() is not None for game in annotated_games()] == [True, True, True]
    assert "</html>" in Path("games.html").read_text(encoding="utf-8")


def test_annotated_pgn_is_read_and_its_notes_are_known_as_ours(run):
    run("analyse games.annotated.pgn --depth 2 -o again.pgn")
    run("analyse games.pgn --depth 2 -o afresh.pgn")
    assert Path("again.pgn").read_bytes() == Path("afresh.pgn").read_bytes()


def test_a_book_is_played_from_and_made_again_to_the_byte(run):
    with Engine(own_book=True, book_file="games.bin", book_selection="best") as engine:
        result = engine.search(chess.Board(), Limits(depth=1))
    assert (result.move.uci(), result.source) == ("e2e4", "book")
    released = Path("games.bin").read_bytes()
    run("book make games.pgn -o games.bin --force")
    assert Path("games.bin").read_bytes() == released


def test_a_table_opens_whole(run):
    run("tablebase verify KQK.cwtb --deep")
    ending = ending_in(Path("KQK.cwtb"))
    results = results_of(ending, 0, {ending: read_table(Path("KQK.cwtb"))})
    assert (results.longest_mate, results.draws, results.losses) == (10, 0, 0)


def unpickled(name):
    return pickle.loads(Path(__file__).with_name(name).read_bytes())


def test_a_pickled_engine_results_and_errors_are_loaded():
    engine, limits, result, progress, mate_given, error = unpickled("results.pickle")
    with engine:
        assert (engine.settings.hash_mb, engine.settings.multipv) == (2, 2)
    assert (limits, result.move.uci(), progress.lines) == (Limits(depth=3), "d8d1", result.lines)
    assert (result.score, result.score.white()) == (Score(mate=1), Score(mate=-1))
    assert (str(mate_given), type(error), error.index) == ("#+0", PositionError, 7)


def test_the_earliest_pickles_are_loaded_as_the_changelog_says(monkeypatch):
    for name in ("coachwhip.search.reports", "coachwhip.search.limits"):
        monkeypatch.setitem(sys.modules, name, coachwhip)
    saved_again = pickle.dumps(unpickled("reports.pickle"))
    monkeypatch.undo()
    limits, result, progress, error = pickle.loads(saved_again)
    assert (limits, result.move.uci(), result.score) == (Limits(depth=3), "d1d8", Score(mate=1))
    assert (progress.lines, progress.nodes_per_second) == (result.lines, 40)
    assert (type(error), str(error)) == (CoachwhipError, "bad")
