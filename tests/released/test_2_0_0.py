"""The store in the folder of that name is of version 1, and must never be made again.

The games of `games.pgn` were added to it and reviewed. Ann then gave her two names, added a
variation, a board and a fourth game, solved one card, gave up on one, and began the third.
"""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from coachwhip.gui.deck import Deck
from coachwhip.gui.library import Library
from coachwhip.gui.store import FILE_NAME, Store
from tests.gui.support import served
from tests.support import assert_nothing_lost, comment_of, games_in

RELEASED = Path(__file__).with_name("2.0.0")
MATE_IS_DUE, MISS_IS_DUE, DAY = 1798970579.137756, 1798798379.193157, 24 * 3600


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copyfile(RELEASED / FILE_NAME, tmp_path / "data" / FILE_NAME)
    return tmp_path / "data"


def test_the_store_opens_with_its_games_reviews_report_and_half_done_card(data):
    pgn = (RELEASED / "games.pgn").read_bytes()
    with served(data.parent) as server, server.tab() as tab:
        assert tab.call("hello")["preferences"]["rating"] == 1300
        players = tab.call("players")
        assert (players["player"], players["aliases"]) == ("Lee, Ann", ["ann64"])
        listed = [(each["number"], "accuracy" in each) for each in tab.call("games")]
        assert listed == [(4, False), (5, False), (3, True), (2, True), (1, True)]

        games = [games_in(tab.call("pgn", number))[0] for number in range(1, 6)]
        for original, stored in zip(games_in(pgn.decode()), games, strict=False):
            assert_nothing_lost(original, stored)
        assert games[0].next().variations[1].end().san() == "Nf3"
        assert "Blunder: Nf6 allows mate in 1 with Qxf7#." in comment_of(games[0].end().parent)
        assert [game.end().san() for game in games[3:]] == ["f5", "e5"]
        castling = tab.call("open_game", 3)["nodes"][1]
        assert (castling["slip"], castling["cause"]) == ("blunder", "missed_mate")

        report = tab.call("report")["report"]
        figures = [report["overall"][name] for name in ("games", "losses", "blunders", "accuracy")]
        assert figures == [3, 2, 3, 12.6]
        assert [each["move"] for each in report["lessons"]] == ["1. h3", "3... Nf6", "1. O-O"]

        card = tab.call("card")["card"]
        assert (card["move"], card["moves"][0], len(card["moves"])) == ("1. h3", "d5c7 Nc7+", 2)
        assert tab.call("answer", card["step"], "c7a8")["card"]["rest"] == []
        assert server.upload(pgn) == {"numbers": [1, 2, 3], "new": 0, "remarks": []}


def test_the_cards_keep_their_schedules_and_their_answers(data):
    now = MISS_IS_DUE + 1
    with closing(Store(data)) as store:
        deck = Deck(Library(store), lambda: now)
        overview = deck.overview()
        assert [overview[name] for name in ("cards", "new", "due")] == [3, 1, 1]
        assert overview["next"] == MATE_IS_DUE and deck.next_due() == (3, 1)
        (week,) = overview["weeks"]
        assert week["kinds"] == {"allowing mate": (1, 1), "missing mate": (0, 1)}

        now = MATE_IS_DUE  # It waited two days after its first answer, and now waits longer.
        position = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq -"
        assert deck.record_answer(position, "allowing mate", is_right=True) > now + 5 * DAY
