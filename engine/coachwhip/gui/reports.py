"""The player's report over the reviewed games.

To read 1,000 reviews again would take half a minute. So each game's own report is stored with it,
and those are added up.
"""

import json
from collections import defaultdict
from collections.abc import Sequence

from coachwhip.gui.library import Library
from coachwhip.gui.players import name_of
from coachwhip.gui.store import Store
from coachwhip.review.page_records import Record
from coachwhip.review.player_report import LISTED_MOMENTS, PlayerReport
from coachwhip.review.summary import SIDES, Summary

PARTS = ("overall", "colours", "phases", "time_trouble", "openings")


def add_tallies(store: Store, number: int, summary: Summary) -> None:
    for side in SIDES:
        report = PlayerReport(summary.name_of(side))
        report.add(summary, number)
        record = report.record(page_address=None)
        tallies = json.dumps({part: record[part] for part in PARTS})
        store.run(
            "REPLACE INTO tallies VALUES (?, ?, ?)", number, name_of(summary.game, side), tallies
        )


def player_report(library: Library) -> Record | None:
    """With the headings of its games. None until the player has a reviewed one."""
    store, player, names = library.store, library.players.user(), library.players.own_names()
    own = "IN (SELECT value FROM json_each(?))"
    rows = store.run(
        f"""SELECT id, white, black, heading, json FROM tallies JOIN games ON game = id
        WHERE name {own} GROUP BY id""",
        json.dumps(names),
    )
    if not rows:
        return None
    moments = defaultdict(list)
    for game, moment in store.run(
        f"SELECT game, moment FROM mistakes WHERE mover {own}", json.dumps(names)
    ):
        moments[game].append(json.loads(moment))
    games = [
        json.loads(row["heading"])
        | {"number": row["id"], "mistakes": moments[row["id"]]}
        | {"sides": [side for side in ("white", "black") if row[side] in names]}
        for row in rows
    ]
    totals = _added_up([json.loads(row["json"]) for row in rows])
    return {"report": totals | {"name": player, "lessons": _lessons(games)}, "games": games}


def _added_up(reports: Sequence[Record]) -> Record:
    def by_name(part: str, is_part_of_games: bool = False) -> Record:
        return {
            name: _total([report[part][name] for report in reports], is_part_of_games)
            for name in reports[0][part]
        }

    openings = defaultdict(list)
    for tally in (tally for report in reports for tally in report["openings"]):
        openings[tally.pop("name"), tally.pop("side")].append(tally)
    return {
        "overall": _total([report["overall"] for report in reports]),
        "colours": by_name("colours"),
        "phases": by_name("phases", is_part_of_games=True),
        "time_trouble": _total([each["time_trouble"] for each in reports], is_part_of_games=True),
        "openings": [
            {"name": name, "side": side, **_total(tallies)}
            for (name, side), tallies in openings.items()
        ],
    }


def _total(tallies: Sequence[Record], is_part_of_games: bool = False) -> Record:
    """Accuracy is weighted as `PlayerReport` does it."""
    weight = "undecided_moves" if is_part_of_games else "games"
    rated = [tally for tally in tallies if tally["accuracy"] is not None]
    whole = sum(tally[weight] for tally in rated)
    accuracy = sum(tally["accuracy"] * tally[weight] for tally in rated)
    counts = {
        name: sum(tally[name] for tally in tallies) for name in tallies[0].keys() - {"accuracy"}
    }
    return counts | {"accuracy": round(accuracy / whole, 1) if whole else None}


def _lessons(games: Sequence[Record]) -> list[Record]:
    moments = [(game["number"], moment) for game in games for moment in game["mistakes"]]
    moments.sort(key=lambda pair: -pair[1]["worth"])
    return [moment | {"game": number} for number, moment in moments[:LISTED_MOMENTS]]
