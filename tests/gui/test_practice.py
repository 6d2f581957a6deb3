"""The queue of mistakes, its schedule and its file."""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import fsrs
import pytest

from bench.processes.gui import PageError
from coachwhip.errors import FileError
from coachwhip.gui.deck import RETRY_AFTER, Deck
from coachwhip.gui.library import Library
from coachwhip.gui.store import FILE_NAME, Store
from coachwhip.pgn.games import read_game
from tests.gui.support import GAMES_OF_B, copy_of_reviewed_games, review_all, served
from tests.support import SCHOLAR

DAY = 24 * 3600
MATE_IN_TWO = '[FEN "2r3k1/5ppp/8/8/8/8/q2R1PPP/3R2K1 w - - 0 1"]\n\n1. Kf1 *\n'


@pytest.fixture
def folder(tmp_path_factory, tmp_path):
    return copy_of_reviewed_games(tmp_path_factory, tmp_path)


@pytest.fixture
def library(folder):
    with closing(Store(folder / "data")) as store:
        yield Library(store)


def card_after(tab, move):
    """Gives up on the cards before the one where that was played."""
    tab.call("begin_practice", None)
    card = tab.call("card")["card"]
    while card["move"] != move:
        card = tab.call("next_card", tab.call("give_up", card["step"])["card"]["step"])["card"]
    return card


def answer(tab, card, uci):
    view = tab.call("answer", card["step"], uci)
    return view["refusal"], view["card"]


@pytest.mark.parametrize("defence", ["g7g6", "d8e7"])
def test_any_good_move_solves_a_card_which_then_waits_for_days(folder, defence):
    with served(folder) as server, server.tab() as tab:
        card = card_after(tab, "3... Nf6")
        assert "verdict" not in card
        refusal, card = answer(tab, card, defence)
    assert not refusal and card["rest"] == [] and card["due"] > time.time() + DAY / 2


def test_a_wrong_try_gets_its_reason_and_counts_once_even_across_a_kill(folder):
    with served(folder) as server, server.tab() as tab:
        card = card_after(tab, "3... Nf6")
        before = tab.call("deck")["answered"]
        refusal, card = answer(tab, card, "a7a6")
        assert "mate" in refusal["reason"] and refusal["refutation"] == ["h5f7 Qxf7#"]
        server.kill()
    with served(folder) as server, server.tab() as tab:
        assert tab.call("card")["card"] == card
        assert answer(tab, card, "g8f6")[0]["isOfTheGame"]
        _, solved = answer(tab, card, "g7g6")
        assert solved["isMissed"] and solved["due"] < time.time() + DAY / 24
        deck = tab.call("deck")
        assert (deck["answered"], deck["solved"]) == (before + 1, 0)
        with pytest.raises(PageError, match="another tab"):
            answer(tab, card, "d8e7")


def test_a_fork_is_played_out_until_the_queen_is_taken(folder):
    with served(folder) as server, server.tab() as tab, server.tab() as other:
        _, card = answer(tab, card_after(tab, "1. h3"), "d5c7")
        assert "rest" not in card and len(card["moves"]) == 2
        assert other.event("card", lambda view: view["card"] == card)
        assert answer(tab, card, "h2h3")[0]["slip"] == "blunder"
        assert answer(other, card, "c7a8")[1]["rest"] == []


def test_a_mate_is_played_out_and_a_side_with_no_name_is_the_users(tmp_path):
    with served(tmp_path) as server, server.tab() as tab:
        server.upload(MATE_IN_TWO.encode())
        review_all(tab)
        _, card = answer(tab, card_after(tab, "1. Kf1"), "d2d8")
        assert card["moves"] == ["d2d8 Rd8+", "c8d8 Rxd8"]
        _, card = answer(tab, card, "d1d8")
        assert card["rest"] == [] and not card["isMissed"]


def test_games_imported_again_add_no_card_and_the_same_mistake_twice_is_one_card(folder):
    with served(folder) as server, server.tab() as tab:
        before = tab.call("deck")
        server.upload(GAMES_OF_B.encode())
        assert tab.call("deck") == before
        server.upload(SCHOLAR.replace('"A"', '"E"').encode())
        review_all(tab)
        after = tab.call("deck")
    worth = [{kind["name"]: kind["worth"] for kind in deck["kinds"]} for deck in (before, after)]
    assert after["cards"] == before["cards"] == 2
    assert worth[1]["allowing mate"] == pytest.approx(2 * worth[0]["allowing mate"])
    assert after["months"][0]["games"] == 3 and after["months"][0]["kinds"]["allowing mate"] == 2


def test_the_games_under_all_of_a_players_names_make_one_queue_and_one_report(folder):
    def counts():
        return tab.call("deck")["cards"], tab.call("report")["report"]["overall"]["games"]

    with served(folder) as server, server.tab() as tab:
        server.upload(f'[White "b_online"]\n[Black "D"]\n{MATE_IN_TWO}'.encode())
        review_all(tab)
        assert counts() == (2, 2)
        tab.call("choose_player", "B", ["b_online"])
        assert counts() == (3, 3)
        with pytest.raises(PageError, match="nobody"):
            tab.call("choose_player", "B", ["Z"])
        tab.call("choose_player", "b_online")
        assert counts() == (1, 1)


def test_the_card_most_worth_learning_is_first_until_another_comes_back(library):
    now = [time.time()]
    deck = Deck(library, lambda: now[0])
    own = "SELECT game, ply, position FROM mistakes WHERE mover = 'B' ORDER BY worth DESC"
    first, second = library.store.run(own)
    assert deck.next_due() == first[:2]
    deck.record_answer(second["position"], "a kind", is_right=False)
    assert deck.next_due() == first[:2]
    now[0] += RETRY_AFTER.total_seconds() + 1
    assert deck.next_due() == second[:2]
    for each in (first, second):
        deck.record_answer(each["position"], "a kind", is_right=True)
    assert deck.next_due() is None and sum(deck.overview()["forecast"]) == 2


def test_the_intervals_are_fsrss_and_the_weeks_show_how_it_went(library):
    now = [time.time()]
    deck, position = (
        Deck(library, lambda: now[0]),
        library.store.value("SELECT position FROM mistakes"),
    )
    steps = {"learning_steps": [RETRY_AFTER], "relearning_steps": [RETRY_AFTER]}
    scheduler, card = fsrs.Scheduler(enable_fuzzing=False, **steps), fsrs.Card()
    for is_right in (False, True, True, True, True):
        rating = fsrs.Rating.Good if is_right else fsrs.Rating.Again
        card, _ = scheduler.review_card(card, rating, datetime.fromtimestamp(now[0], UTC))
        wait = deck.record_answer(position, "a kind", is_right) - now[0]
        expected = card.due.timestamp() - now[0]
        assert wait == pytest.approx(expected, rel=0.2, abs=2.01 * DAY if expected > 2 * DAY else 1)
        now[0] += expected
    results = [week["kinds"]["a kind"] for week in deck.overview()["weeks"]]
    assert len(results) > 1 and [sum(column) for column in zip(*results, strict=True)] == [4, 5]


@pytest.mark.parametrize(
    ("pairings", "player"),
    [
        ([("A", "B")], None),
        ([("A", "B"), ("B", "C")], "B"),
        ([("Player", "Coachwhip")], "Player"),
        ([("Player", "Coachwhip")] * 3 + [("A", "B"), ("B", "C")], "B"),
        ([("Player", "A"), ("B", "Player")], "Player"),
        ([("?", "A"), ("?", "?")], "A"),
    ],
)
def test_the_player_is_whoever_has_most_games_with_no_guess_at_a_tie(tmp_path, pairings, player):
    with closing(Store(tmp_path)) as store:
        for year, (white, black) in enumerate(pairings, 2000):
            tags = f'[White "{white}"]\n[Black "{black}"]\n[Date "{year}"]'
            Library(store).add(read_game(f"{tags}\n\n1. e4 *"))
        assert Library(store).players.user() == player


def test_all_is_in_one_file_that_has_a_version(folder):
    assert [path.name for path in (folder / "data").iterdir()] == [FILE_NAME]
    with closing(sqlite3.connect(folder / "data" / FILE_NAME)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 2", "needs a newer Coachwhip"),
        ("PRAGMA application_id = 7", "another program's"),
        (None, "not a database"),
    ],
)
def test_a_newer_a_foreign_or_a_damaged_file_is_refused_and_left_alone(tmp_path, change, cause):
    Store(tmp_path).close()
    path = tmp_path / FILE_NAME
    if change:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(change)
    else:
        path.write_text("My notes on the Najdorf. " * 20)
    before = path.read_bytes()
    with pytest.raises(FileError, match=cause):
        Store(tmp_path)
    assert path.read_bytes() == before
