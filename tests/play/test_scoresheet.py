"""Saving and resuming, among other people's games and other runs."""

import io
import json
import multiprocessing
import os
import sys
from contextlib import redirect_stdout

import chess
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from coachwhip import Engine
from coachwhip.cli.commands import run_command
from coachwhip.errors import FileError
from coachwhip.play.record import Record
from coachwhip.play.scoresheet import Scoresheet
from coachwhip.play.sitting import Sitting
from coachwhip.play.terms import Terms
from tests.support import BROKEN, HANG_SECONDS, OPERA, SCHOLAR, comment_of, games_in

UNFINISHED = """[Event "Casual game"]
[White "Coachwhip (Elo 1400)"]
[Black "Zoë"]
[Result "*"]

1. e4 { my note } 1... c5 (1... e5) 2. Nf3 *
"""


@pytest.fixture(scope="module")
def engine():
    with Engine() as engine:
        yield engine


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.pgn"


def sit_again(engine, scoresheet, number=None):
    adjourned = scoresheet.resume(number)
    return Sitting(engine, Record(adjourned.game), adjourned.terms, may_resign=False)


def play_on(engine, path, move, number=None):
    with Scoresheet(path) as scoresheet:
        sitting = sit_again(engine, scoresheet, number)
        sitting.play(sitting.board.parse_san(move))
        assert scoresheet.save(sitting.pgn())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_resumed_game_keeps_its_place_and_its_notes(path, engine, encoding, newline):
    path.write_text("\n".join([UNFINISHED, SCHOLAR]), encoding=encoding, newline=newline)
    scoresheet = Scoresheet(path)
    adjourned = scoresheet.resume()
    assert adjourned.terms == Terms(chess.BLACK, "Zoë", elo=1400)
    sitting = Sitting(engine, Record(adjourned.game), adjourned.terms, may_resign=False)
    sitting.play(chess.Move.from_uci("d7d6"))
    scoresheet.save(sitting.pgn())
    text = path.read_text(encoding=encoding)
    assert '[Black "Zoë"]' in text
    assert len(games_in(text)) == 2
    assert text.endswith("1. e4 { my note } 1... c5 (1... e5) 2. Nf3 d6 *\n\n" + SCHOLAR)


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "José"), ("cp1251", "Пётр Иванов"), ("utf-8-sig", "Пётр")]
)
def test_a_game_is_added_in_the_encoding_of_its_file(tmp_path, encoding, name):
    path, game = tmp_path / "games.pgn", UNFINISHED.replace("Zoë", name)
    path.write_text(game, encoding=encoding)
    Scoresheet(path).save(game.strip())
    assert path.read_text(encoding=encoding) == f"{game}\n{game}\n"


def test_a_name_that_the_encoding_lacks_is_refused_and_the_file_is_kept(path):
    path.write_text(UNFINISHED, encoding="cp1252")
    with pytest.raises(FileError, match="which has no 'Ж'"):
        Scoresheet(path).save('[White "Жан"]\n\n*')
    assert path.read_text(encoding="cp1252") == UNFINISHED


@pytest.mark.parametrize("ending", ["* { adjourned }", "{ adjourned }", "{ adjourned } *"])
def test_a_game_is_resumed_however_its_end_was_edited(path, ending):
    path.write_text(UNFINISHED + "\n" + UNFINISHED.replace("Nf3 *", f"Nf3 {ending}"), "utf-8")
    scoresheet = Scoresheet(path)
    adjourned = scoresheet.resume()
    assert (adjourned.number, adjourned.others) == (2, [1])
    assert scoresheet.save(adjourned.game.text())
    assert path.read_text("utf-8").count("{ adjourned }") == 1


def test_a_game_that_was_edited_during_play_is_left_and_saved_anew(path):
    scoresheet = Scoresheet(path)
    assert scoresheet.save("1. e4 *")
    path.write_text("1. e4! *\n")
    assert not scoresheet.save("1. e4 e5 *")
    assert path.read_text() == "1. e4! *\n\n1. e4 e5 *\n\n"


@pytest.mark.parametrize("text", ['{"a":[1,2]}', "1. Buy milk", "[remote origin]", "a1,b2\n1.5,2"])
def test_a_game_is_not_added_to_a_file_of_another_kind(tmp_path, text):
    (tmp_path / "file").write_text(text)
    with pytest.raises(FileError, match="not PGN"):
        Scoresheet(tmp_path / "file")


@pytest.mark.parametrize("text", ["My games\n\n1. d4 *", '[Event "broken"]\n\n1. e5 *'])
def test_a_game_is_added_to_untidy_pgn(tmp_path, text):
    (tmp_path / "file").write_text(text)
    Scoresheet(tmp_path / "file").save("1. e4 *")
    assert (tmp_path / "file").read_text() == f"{text}\n\n1. e4 *\n\n"


def test_the_last_unfinished_game_is_resumed_unless_another_is_named(path):
    path.write_text("\n".join([UNFINISHED, SCHOLAR, UNFINISHED, "1. d4 *"]), encoding="utf-8")
    assert (Scoresheet(path).resume().number, Scoresheet(path).resume().others) == (3, [1])
    assert Scoresheet(path).resume(1).others == [3]
    with pytest.raises(FileError, match="the unfinished games are 1, 3"):
        Scoresheet(path).resume(2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SCHOLAR, "no unfinished game"),
        (UNFINISHED.replace("Nf3", "Nf6"), "'2. Nf6' cannot be played"),
        ('[CoachwhipTerms "version=2"]\n' + UNFINISHED, "is not of version 1"),
        ('[CoachwhipTerms "version=1 depth=x"]\n' + UNFINISHED, "'depth=x' in its"),
        ('[TimeControl "40/7200"]\n' + UNFINISHED, "its TimeControl, '40/7200'"),
        (UNFINISHED.replace("Nf3 *", "Nf3 1-0"), "no unfinished game"),
    ],
)
def test_a_game_that_cannot_be_resumed_is_refused_with_the_cause(path, text, cause):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(FileError, match=cause):
        Scoresheet(path).resume()


NAMES = ["Иван", "Пётр", "Иван ", "Ivan"]
TWINS = [UNFINISHED.replace("Zoë", name) for name in NAMES] + [f'[Round "2"]\n{UNFINISHED}']
OTHERS = [SCHOLAR, OPERA, BROKEN, "Club night\n"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.sampled_from([UNFINISHED, *TWINS, *OTHERS]), max_size=5),
    chosen=st.sampled_from([UNFINISHED, *TWINS]),
    place=st.integers(0, 5),
    line_end=st.sampled_from(["\n", "\r\n"]),
    mark=st.sampled_from(["", "\ufeff"]),
)
def test_resuming_changes_no_byte_of_any_other_game(
    engine, path, texts, chosen, place, line_end, mark
):
    before = mark + "".join(f"{text}\n" for text in texts[:place])
    after = "".join(f"\n\n{text}" for text in texts[place:])
    before, chosen, after = (
        part.replace("\n", line_end).encode() for part in (before, chosen.strip(), after)
    )
    path.write_bytes(before + chosen + after)
    play_on(engine, path, "d6", 1 + sum("1." in text for text in texts[:place]))
    content = path.read_bytes()
    assert content.startswith(before)
    assert content.endswith(after)
    (game,) = games_in(content[len(before) : len(content) - len(after)].decode())
    assert game.end().san() == "d6"
    assert game.headers["Black"] == games_in(chosen.decode())[0].headers["Black"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(turns=st.lists(st.tuples(st.booleans(), st.none() | st.floats(0, 1)), max_size=8))
def test_whatever_is_typed_into_the_file_during_two_games_is_kept(engine, path, turns):
    path.write_text(SCHOLAR)
    terms = Terms(chess.WHITE, "Player")
    records = [Record.starting_from(chess.Board()) for _ in range(2)]
    games = [(Scoresheet(path), Sitting(engine, each, terms, may_resign=False)) for each in records]
    typed = 0
    for is_second, place in turns:
        scoresheet, sitting = games[is_second]
        if place is not None:
            text = path.read_text("utf-8")
            at, typed = int(place * len(text)), typed + 1
            path.write_text(f"{text[:at]}@{text[at:]}", "utf-8")
        sitting.play(next(iter(sitting.board.legal_moves)))
        scoresheet.save(sitting.pgn())
        text = path.read_text("utf-8")
        assert (text.count("@"), text.count(sitting.pgn())) == (typed, 1)
        assert text.replace("@", "").startswith(SCHOLAR)


RUSSIAN = """[White "Иванов, Сергей"]
[Black "Coachwhip"]

1. Nf3 { Хороший ход, белые занимают центр } d5 *
"""


def test_an_opening_does_without_the_accent_that_the_encoding_lacks(engine, path):
    path.write_text(RUSSIAN, encoding="cp1251")
    play_on(engine, path, "c4")
    (game,) = games_in(path.read_text(encoding="cp1251"))
    assert (game.headers["Opening"], game.headers["White"]) == ("Reti Opening", "Иванов, Сергей")
    play_on(engine, path, "dxc4")
    assert "Reti Opening: Reti Accepted" in path.read_text(encoding="cp1251")


def test_a_byte_that_is_no_letter_in_the_encoding_is_kept(engine, path):
    path.write_bytes(b"\xef\xbb\xbf" + UNFINISHED.encode().replace(b"my note", b"caf\xe9"))
    play_on(engine, path, "d6")
    assert b"{ caf\xe9 }" in path.read_bytes()


def test_tags_that_were_put_right_by_hand_are_kept(engine, path):
    tags = f'[Opening "My pet line"]\n[Termination "dinner"]\n[Black "{"Zoë" * 50}"]'
    path.write_text(UNFINISHED.replace('[Black "Zoë"]', tags), encoding="utf-8")
    play_on(engine, path, "d6")
    assert tags in path.read_text(encoding="utf-8")


def test_taking_a_move_back_keeps_what_was_written_about_it(engine, path):
    path.write_text(UNFINISHED.replace("Nf3", "Nf3 $1 { best [%clk 0:01:00] }"), encoding="utf-8")
    sitting = sit_again(engine, Scoresheet(path))
    assert sitting.undo()
    (game,) = games_in(sitting.pgn())
    expected = "my note Taken back: 1... c5 ( 1... e5 ) Taken back: 2. Nf3 $1 best"
    assert (game.end().san(), comment_of(game.end())) == ("e4", expected)


def test_a_write_protected_file_is_refused_before_the_game_and_during_it(path):
    scoresheet = Scoresheet(path)
    path.write_text(SCHOLAR)
    path.chmod(0o444)
    for attempt in (lambda: Scoresheet(path), lambda: scoresheet.save("1. e4 *")):
        with pytest.raises(FileError, match="write-protected"):
            attempt()
    assert path.read_text() == SCHOLAR


def test_a_game_that_is_being_played_is_not_resumed_by_another_run(engine, path):
    path.write_text(f"{UNFINISHED}\n{TWINS[0]}", encoding="utf-8")
    with Scoresheet(path) as first, Scoresheet(path) as second:
        first.save(sit_again(engine, first).pgn())
        assert second.resume().number == 1
        with pytest.raises(FileError, match="being played in another window"):
            Scoresheet(path).resume(2)
    assert Scoresheet(path).resume().number == 2
    assert list(path.parent.iterdir()) == [path]


def test_what_an_editor_saves_during_a_save_is_kept(path, monkeypatch):
    def edit_once(_descriptor):
        monkeypatch.undo()
        path.write_text(SCHOLAR)

    monkeypatch.setattr(os, "fsync", edit_once)
    Scoresheet(path).save("1. e4 *")
    assert path.read_text() == f"{SCHOLAR}\n1. e4 *\n\n"


def play_twenty_games(path, start, reports):
    """In a process of its own. All have the same tags, and start with the same moves."""
    command = ["play", "--json", "--depth", "1", "--option", "OwnBook=false", "-o", str(path)]
    for _ in range(20):
        sys.stdin = io.StringIO("h3\na3\nundo\nRh2\nRh1\nresign\n")
        start.wait(HANG_SECONDS)
        with redirect_stdout(io.StringIO()) as printed:
            run_command(command)
        reports.put(printed.getvalue())


def test_twenty_pairs_of_simultaneous_runs_leave_forty_whole_games(path):
    context = multiprocessing.get_context("spawn")
    shared = (path, context.Barrier(2), reports := context.Queue())
    pair = [context.Process(target=play_twenty_games, args=shared, daemon=True) for _ in range(2)]
    for process in pair:
        process.start()
    played = [json.loads(reports.get(timeout=HANG_SECONDS))["moves"] for _ in range(40)]
    for process in pair:
        process.join()
    games = games_in(path.read_text(encoding="utf-8"))
    saved = [[move.uci() for move in game.mainline_moves()] for game in games]
    assert [game.headers["Result"] for game in games] == ["0-1"] * 40
    assert sorted(saved) == sorted(played)
    assert list(path.parent.iterdir()) == [path]
