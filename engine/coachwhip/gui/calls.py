"""All that the page can ask for. There is one `Calls` for each tab.

Calls of one lane are made in order, on a thread of their own. So a slow question never holds up a
move, and a move never overtakes the one before it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, TypeVar

import chess

from coachwhip.errors import PositionError
from coachwhip.gui import analysis, questions
from coachwhip.gui.imports import MAX_BYTES
from coachwhip.gui.library import blank_game
from coachwhip.gui.live_lines import LiveLines
from coachwhip.gui.playroom import start_for
from coachwhip.gui.positions import board_at
from coachwhip.gui.reports import player_report
from coachwhip.gui.services import Audience, Services
from coachwhip.pgn.games import read_game
from coachwhip.pool import Analyst
from coachwhip.review.coach import Coach
from coachwhip.review.odds import DEFAULT_RATING
from coachwhip.review.page_records import Record
from coachwhip.settings import RANGES

Lane = Literal["store", "board", "question"]
Method = TypeVar("Method", bound=Callable[..., object])
Place = tuple[str, bool, list[str]]
"""A FEN, whether it is of Chess960, and the moves from there."""

LANES: dict[str, Lane] = {}


def call(lane: Lane) -> Callable[[Method], Method]:
    def register(method: Method) -> Method:
        LANES[method.__name__] = lane
        return method

    return register


class Calls:
    def __init__(self, services: Services, tab: Audience) -> None:
        self._services, self._tab = services, tab
        self._library, self._store = services.library, services.store
        self._lines = LiveLines(services.analysts)
        self._asked: Analyst | None = None
        self._is_leaving = False

    def stop_searching(self) -> None:
        self._is_leaving = True
        self._lines.stop()
        if self._asked:
            self._asked.stop()

    def close(self) -> None:
        self._lines.close()
        self._services.leave(self._tab)

    @call("store")
    def hello(self) -> Record:
        self._services.join(self._tab)
        return {
            "firstScreen": self._services.first_screen,
            "preferences": {"rating": DEFAULT_RATING} | (self._store.setting("preferences") or {}),
            "ratings": RANGES["elo"],
            "maxBytes": MAX_BYTES,
            "review": self._services.reviews.progress(),
        }

    @call("store")
    def prefer(self, changes: Record) -> None:
        with self._store.transaction():
            self._store.remember(
                "preferences", (self._store.setting("preferences") or {}) | changes
            )

    # Playing

    @call("store")
    def watch_game(self) -> None:
        """The game comes as an event, like every later view of it."""
        self._services.playroom.join(self._tab)

    @call("store")
    def lobby(self) -> Record:
        games = self._services.playroom.saved_games()
        return {"games": games, "player": self._store.setting("player")}

    @call("board")
    def read_start(self, form: Record) -> str:
        return start_for(form).fen()

    @call("store")
    def start_game(self, form: Record) -> None:
        self._services.playroom.start(form)

    @call("store")
    def resume_game(self, number: int) -> None:
        self._services.playroom.resume(number)

    @call("store")
    def act(self, action: str, fen: str, uci: str = "") -> None:
        self._services.playroom.game.act(action, fen, uci)

    @call("store")
    def keep_game(self, saved_number: int | None = None) -> int:
        """Adds the game in play, or one of its file, to the library. Half a game is a board."""
        room = self._services.playroom
        game = room.saved_game(saved_number) if saved_number else read_game(room.game.pgn)
        if game.result == "*":
            return self._library.add_board(game)
        number, _ = self._library.add(game)
        self._services.reviews.wake()
        return number

    # Analysing

    @call("store")
    def open_game(self, number: int | None) -> Record:
        """With no number, the one that was last opened."""
        last = "SELECT id FROM games WHERE id = ?"
        number = (
            number or self._store.value(last, self._store.setting("opened")) or self.new_board()
        )
        view = analysis.game_view(self._library, number)
        self._store.remember("opened", number)
        return view

    @call("store")
    def new_board(self) -> int:
        return self._library.add_board(blank_game(chess.Board()))

    @call("store")
    def edit(self, change: str, number: int, route: analysis.Route) -> None:
        changes = {
            "add": analysis.add_line,
            "delete": analysis.delete_line,
            "promote": analysis.promote_line,
        }
        changes[change](self._library, number, route)
        self._services.announce("edited", {"number": number}, but_not=self._tab)

    @call("store")
    def pgn(self, number: int) -> str:
        return analysis.pgn_of(self._library.entry(number))

    @call("board")
    def look(self, place: Place, token: int | None) -> Record:
        """With a token, the position is searched too, and each report of its lines carries that."""
        self._lines.stop()
        board = board_at(*place)
        if token is not None and any(board.legal_moves):
            self._lines.start(
                board, lambda lines: self._tab.tell("lines", lines | {"token": token})
            )
        return self._services.reference.facts(board)

    @call("board")
    def look_away(self) -> None:
        self._lines.stop()

    @call("question")
    def why_not(self, place: Place, rating: int) -> Record:
        with self._coach(may_be_stopped=True) as coach:
            return questions.why_not(coach, board_at(*place), rating)

    @call("question")
    def threat(self, place: Place) -> Record:
        with self._coach(may_be_stopped=True) as coach:
            return questions.threat_in(coach, board_at(*place))

    @call("question")
    def people(self, place: Place, rating: int) -> list[Record]:
        with self._coach(may_be_stopped=True) as coach:
            return questions.likeliest_moves(coach, board_at(*place), rating)

    # The games, and their reviews

    @call("store")
    def games(self) -> list[Record]:
        return self._library.headings()

    @call("store")
    def remove_game(self, number: int) -> None:
        self._library.remove(number)
        self._services.announce("library", {})

    @call("store")
    def players(self) -> Record:
        players = self._library.players
        names = players.names().most_common()
        return {"player": players.user(), "aliases": players.aliases(), "names": names}

    @call("store")
    def choose_player(self, name: str, aliases: Sequence[str] = ()) -> None:
        self._library.players.choose(name, aliases)
        self._services.practice.forget_attempt()
        self._services.announce("library", {})

    @call("store")
    def review_game(self, number: int) -> int:
        """As its main line stands. Gives the number of the game that is reviewed."""
        if not self._library.entry(number).game.plies:
            raise PositionError("there are no moves to review")
        number = self._library.as_it_stands(number)
        self._services.announce("library", {}, but_not=self._tab)
        self._services.reviews.add_one(number)
        return number

    @call("store")
    def review_all(self) -> None:
        self._services.reviews.add_all()

    @call("store")
    def stop_review(self) -> None:
        self._services.reviews.clear()

    @call("store")
    def report(self) -> Record | None:
        return player_report(self._library)

    # Practising

    @call("store")
    def deck(self) -> Record:
        return self._services.deck.overview()

    @call("store")
    def begin_practice(self, kind: str | None) -> None:
        self._services.practice.begin(kind)

    @call("store")
    def card(self) -> Record:
        return self._services.practice.view()

    @call("store")
    def next_card(self, step: str) -> Record:
        self._services.practice.go_on(step)
        return self._changed_card()

    @call("store")
    def answer(self, step: str, uci: str) -> Record:
        """It is graded even if its tab has gone, so that it is not lost."""
        with self._coach(may_be_stopped=False) as coach:
            refusal = self._services.practice.answer(coach, step, uci)
        return self._changed_card() | {"refusal": refusal}

    @call("store")
    def give_up(self, step: str) -> Record:
        with self._coach(may_be_stopped=False) as coach:
            self._services.practice.give_up(coach, step)
        return self._changed_card()

    def _changed_card(self) -> Record:
        view = self.card()
        self._services.announce("card", view, but_not=self._tab)
        return view

    @contextmanager
    def _coach(self, may_be_stopped: bool) -> Iterator[Coach]:
        with self._services.coaches.borrowed() as engine:
            analyst = Analyst(engine)
            if may_be_stopped:
                self._asked = analyst
                if self._is_leaving:  # The tab went while the engine was being made.
                    analyst.stop()
            yield Coach(analyst, self._services.limits)
