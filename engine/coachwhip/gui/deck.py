"""The player's mistakes as cards: which comes next, when each returns, and how they have gone.

A card is a position, so a mistake that was made in three games is one card, worth all three.
"""

import json
import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime, timedelta

from fsrs import Card, Rating, Scheduler

from coachwhip.gui.exercises import Exercise
from coachwhip.gui.library import Library
from coachwhip.gui.players import name_of
from coachwhip.gui.store import Store
from coachwhip.play.terms import DEFAULT_NAME
from coachwhip.review.page_records import Record, mistake_records
from coachwhip.review.summary import Summary

RETRY_AFTER = timedelta(minutes=10)
"""For a card that was missed. One that is solved waits for days, even the first time."""
FORECAST_DAYS, TREND_PERIODS = 7, 6

# Its one parameter is the list of the player's names.
_OWN = "WITH own AS (SELECT * FROM mistakes WHERE mover IN (SELECT value FROM json_each(?1)))"
_CARDS = f"""{_OWN}, deck AS (
    SELECT position, kind, game, ply, max(worth), sum(worth) AS total, due
    FROM own LEFT JOIN cards USING (position) GROUP BY position
)"""  # SQLite takes the other columns from the row that has the maximum.


def add_mistakes(store: Store, number: int, summary: Summary) -> None:
    for moment in mistake_records(summary):
        each = summary.moves[moment["ply"] - 1]
        store.run(
            "REPLACE INTO mistakes VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(number, moment["ply"], name_of(summary.game, each.ply.colour)),
            *(each.choice.board.epd(), each.reason.habit, each.worth),
            *(json.dumps(moment), json.dumps(asdict(Exercise.from_slip(each)))),
        )


class Deck:
    def __init__(self, library: Library, now: Callable[[], float] = time.time) -> None:
        self._library, self._store, self._now = library, library.store, now
        self._scheduler = Scheduler(learning_steps=[RETRY_AFTER], relearning_steps=[RETRY_AFTER])

    def next_due(self, kind: str | None = None) -> tuple[int, int] | None:
        """A game and a ply. Those that have come back go before the new ones."""
        rows = self._store.run(
            f"""{_CARDS} SELECT game, ply FROM deck
            WHERE (due IS NULL OR due <= ?2) AND (?3 IS NULL OR kind = ?3)
            ORDER BY due IS NULL, total DESC, game, ply LIMIT 1""",
            *(self._names(), self._now(), kind),
        )
        return (rows[0]["game"], rows[0]["ply"]) if rows else None

    def record_answer(self, position: str, kind: str, is_right: bool) -> float:
        """Gives the time at which the card is next due."""
        store, now = self._store, self._now()
        with store.transaction():
            stored = store.value("SELECT fsrs FROM cards WHERE position = ?", position)
            card, _ = self._scheduler.review_card(
                Card.from_json(stored) if stored else Card(card_id=0),
                Rating.Good if is_right else Rating.Again,
                datetime.fromtimestamp(now, UTC),
            )
            due = card.due.timestamp()
            store.run("REPLACE INTO cards VALUES (?, ?, ?)", position, due, card.to_json())
            store.run("INSERT INTO answers VALUES (?, ?, ?, ?)", position, kind, now, is_right)
        return due

    def counts(self, kind: str | None = None) -> Record:
        (row,) = self._store.run(
            f"""{_CARDS} SELECT count(*) AS cards, count(*) - count(due) AS new,
            count(CASE WHEN due <= ?2 THEN 1 END) AS due,
            min(CASE WHEN due > ?2 THEN due END) AS next
            FROM deck WHERE ?3 IS NULL OR kind = ?3""",
            *(self._names(), self._now(), kind),
        )
        (today,) = self._store.run(
            "SELECT count(*) AS answered, total(is_right) AS solved FROM answers WHERE time >= ?",
            self._midnight(0),
        )
        return dict(row) | dict(today)

    def overview(self) -> Record:
        names, now = self._names(), self._now()
        dues = [row[0] for row in self._store.run(f"{_CARDS} SELECT due FROM deck", names)]
        ends = [self._midnight(day + 1) for day in range(FORECAST_DAYS)]
        forecast = [
            sum(start <= due < end for due in dues if due)
            for start, end in zip([0, *ends], ends, strict=False)
        ]
        kinds = self._store.run(
            f"""{_CARDS} SELECT kind AS name, count(*) AS cards, sum(total) AS worth,
            count(CASE WHEN due IS NULL OR due <= ?2 THEN 1 END) AS ready
            FROM deck GROUP BY kind ORDER BY worth DESC""",
            *(names, now),
        )
        trends = {"months": self._months(names), "weeks": self._weeks(names)}
        return self.counts() | trends | {"forecast": forecast, "kinds": list(map(dict, kinds))}

    def _months(self, names: str) -> list[Record]:
        """The last in which the player has reviewed games, with the mistakes of each kind."""
        periods = self._store.run(
            """WITH names AS (SELECT value FROM json_each(?1))
            SELECT substr(day, 1, 7) AS month, count(*) AS games FROM games
            WHERE (white IN names OR black IN names) AND json_extract(heading, '$.accuracy') NOTNULL
            GROUP BY month ORDER BY month DESC LIMIT ?2""",
            *(names, TREND_PERIODS),
        )
        months = {month: {"month": month, "games": games, "kinds": {}} for month, games in periods}
        for month, kind, count in self._store.run(
            f"""{_OWN} SELECT substr(day, 1, 7) AS month, kind, count(*)
            FROM own JOIN games ON game = id GROUP BY month, kind""",
            names,
        ):
            if month in months:
                months[month]["kinds"][kind] = count
        return list(months.values())[::-1]

    def _weeks(self, names: str) -> list[Record]:
        """The last in which the player practised, with each kind's cards solved and tried."""
        weeks: dict[str, Record] = {}
        for monday, kind, solved, tried in self._store.run(
            f"""{_OWN}
            SELECT date(time, 'unixepoch', 'localtime', '-6 days', 'weekday 1') AS monday,
            kind, sum(is_right), count(*) FROM answers
            WHERE position IN (SELECT position FROM own) GROUP BY monday, kind ORDER BY monday""",
            names,
        ):
            weeks.setdefault(monday, {"monday": monday, "kinds": {}})["kinds"][kind] = solved, tried
        return list(weeks.values())[-TREND_PERIODS:]

    def _names(self) -> str:
        """A side with no name, or with the one that `play` gives by default, is the user's too."""
        return json.dumps(["", DEFAULT_NAME, *self._library.players.own_names()])

    def _midnight(self, days_ahead: int) -> float:
        day = datetime.fromtimestamp(self._now()).date() + timedelta(days_ahead)
        return datetime(day.year, day.month, day.day).timestamp()
