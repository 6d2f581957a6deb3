"""The games in the store: adding them once each, changing them and listing them."""

import datetime
import hashlib
import json
import re
import sqlite3
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import chess

from coachwhip.errors import FileError
from coachwhip.gui.players import ENGINE_NAME, UNKNOWN_OPPONENT, Players, name_of
from coachwhip.gui.store import Store
from coachwhip.pgn.games import Game, read_game
from coachwhip.pgn.move_tree import Node, tree_of, with_tree
from coachwhip.pgn.results import UNFINISHED
from coachwhip.play.record import Record as GameRecord
from coachwhip.review.findings import Finding
from coachwhip.review.page_records import Record, authors_tree, game_heading, review_heading
from coachwhip.review.stored_findings import packed, unpacked
from coachwhip.review.summary import SIDES, Summary, summarise

QUOTED_PLIES = 6
IN_TURN, AT_ONCE = 1, 2
"""Urgencies of a review. A game that was asked for by itself goes ahead of a long queue."""
MOST_RIVALS = 20
"""So many games of the same players and day are looked through for another stage of a game."""


@dataclass(frozen=True)
class Entry:
    row: sqlite3.Row

    @cached_property
    def original(self) -> Game:
        return read_game(self.row["pgn"])

    @cached_property
    def game(self) -> Game:
        """With the moves that have been tried on the board since it came."""
        return read_game(self.row["edited_pgn"]) if self.row["edited_pgn"] else self.original

    @property
    def result(self) -> str:
        return str(json.loads(self.row["heading"])["result"])

    @property
    def is_reviewed(self) -> bool:
        return self.row["findings"] is not None

    @cached_property
    def findings(self) -> list[Finding]:
        return list(map(unpacked, json.loads(zlib.decompress(self.row["findings"]))))

    @cached_property
    def summary(self) -> Summary | None:
        return summarise(self.original, self.findings) if self.is_reviewed else None


class Library:
    def __init__(self, store: Store) -> None:
        self.store, self.players = store, Players(store)

    def entry(self, number: int) -> Entry:
        if not (rows := self.store.run("SELECT * FROM games WHERE id = ?", number)):
            raise FileError(f"there is no game {number} among your games")
        return Entry(rows[0])

    def number_of(self, game: Game) -> int | None:
        number: int | None = self.store.value(
            "SELECT id FROM games WHERE identity = ?", identity_of(game)
        )
        return number

    def add(self, game: Game) -> tuple[int, bool]:
        """Its number, and whether it is new.

        A known game gains any new variations and comments, and its end if it has since had one.
        """
        with self.store.transaction():
            if (number := self.number_of(game) or self._other_stage_of(game)) is None:
                return self._insert(game, identity_of(game)), True
            entry = self.entry(number)
            if game.result not in (UNFINISHED, entry.result):
                root = tree_of(game)
                root.merge(tree_of(entry.game))
                self._replace(number, game)
                self.save_edited(number, with_tree(game, _ended_as(game, root)))
            elif game.text() != (entry.row["edited_pgn"] or entry.row["pgn"]):
                root = tree_of(entry.game)
                root.merge(authors_tree(game))
                self.save_edited(number, with_tree(entry.game, root))
            return number, False

    def add_board(self, game: Game) -> int:
        """For analysis alone. One that nobody has moved on serves again, so that none pile up."""
        unused = "SELECT id FROM games WHERE identity IS NULL AND coalesce(edited_pgn, pgn) = ?"
        with self.store.transaction():
            number: int = self.store.value(unused, game.text()) or self._insert(game, None)
            if game.plies:
                self.save_edited(number, game)
            return number

    def as_it_stands(self, number: int) -> int:
        """Makes its main line the game that counts, and gives that game's number.

        That is another number only if those moves were already among the games.
        """
        with self.store.transaction():
            entry = self.entry(number)
            game, is_board = entry.game, entry.row["identity"] is None
            if self.number_of(game) or (is_board and self._other_stage_of(game)):
                return self.add(game)[0]
            self._replace(number, game)
            return number

    def save_edited(self, number: int, game: Game) -> None:
        self.store.run(
            """UPDATE games SET edited_pgn = ?,
            heading = CASE WHEN identity IS NULL THEN ? ELSE heading END WHERE id = ?""",
            *(game.text(), _heading_of(game), number),
        )

    def save_review(self, number: int, summary: Summary, findings: Sequence[Finding]) -> None:
        stored = zlib.compress(json.dumps(list(map(packed, findings))).encode())
        self.store.run(
            "UPDATE games SET urgency = NULL, heading = ?, findings = ? WHERE id = ?",
            *(json.dumps(review_heading(summary)), stored, number),
        )

    def remove(self, number: int) -> None:
        self.store.run("DELETE FROM games WHERE id = ?", number)

    def headings(self) -> list[Record]:
        """Newest first, without the boards that are still empty."""
        rows = self.store.run(
            """SELECT id, heading, day, identity IS NULL AS is_board, urgency FROM games
            WHERE identity IS NOT NULL OR edited_pgn IS NOT NULL ORDER BY day DESC, id DESC"""
        )
        return [
            json.loads(row["heading"])
            | {"number": row["id"], "day": row["day"], "isBoard": bool(row["is_board"])}
            | {"isWaiting": row["urgency"] is not None}
            for row in rows
        ]

    def _other_stage_of(self, game: Game) -> int | None:
        """The same game before it was finished, or after, if that is among the games."""
        names = [name_of(game, side) for side in SIDES]
        if ENGINE_NAME not in names and {"", UNKNOWN_OPPONENT} & set(names):
            return None  # Two lines of a study may well begin alike.
        for row in self.store.run(
            """SELECT * FROM games WHERE white = ? AND black = ? AND day = ?
            AND (json_extract(heading, '$.result') = '*') = ? AND identity IS NOT NULL
            ORDER BY id DESC LIMIT ?""",
            *(*names, _day_of(game), game.result != UNFINISHED, MOST_RIVALS),
        ):
            other = Entry(row).original
            early, late = (game, other) if game.result == UNFINISHED else (other, game)
            if identity_of(early) == identity_of(_first_plies(late, len(early.plies))):
                return int(row["id"])
        return None

    def _replace(self, number: int, game: Game) -> None:
        """Its old review goes, with all that was made from it, and a new one is due."""
        self.store.run(
            """UPDATE games SET identity = ?, white = ?, black = ?, heading = ?, pgn = ?,
            urgency = CASE WHEN findings IS NULL THEN urgency ELSE ? END,
            edited_pgn = NULL, findings = NULL WHERE id = ?""",
            *(identity_of(game), *(name_of(game, side) for side in SIDES), _heading_of(game)),
            *(game.text(), IN_TURN, number),
        )
        for table in ("mistakes", "tallies"):
            self.store.run(f"DELETE FROM {table} WHERE game = ?", number)
        if (self.store.setting("attempt") or {}).get("game") == number:
            self.store.remember("attempt", None)

    def _insert(self, game: Game, identity: str | None) -> int:
        self.store.run(
            """INSERT INTO games (identity, white, black, day, heading, pgn)
            VALUES (?, ?, ?, ?, ?, ?)""",
            *(identity, *(name_of(game, side) for side in SIDES), _day_of(game)),
            *(_heading_of(game), game.text()),
        )
        return int(self.store.value("SELECT last_insert_rowid()"))


def blank_game(start: chess.Board) -> Game:
    record = GameRecord.starting_from(start.copy(stack=False))
    record.set_tags({"Event": "Analysis"})
    record.game.result = "*"
    return record.game


def identity_of(game: Game) -> str:
    """The same for every copy of a game, however it was annotated or its names were ordered."""
    names = [sorted(re.findall(r"\w+", name_of(game, side).casefold())) for side in SIDES]
    date = [int(part) for part in re.findall("[0-9]{1,8}", game.tags.get("Date", ""))]
    moves = [ply.san for ply in game.plies]
    return hashlib.sha256(json.dumps([game.start.fen(), moves, names, date]).encode()).hexdigest()


def _first_plies(game: Game, count: int) -> Game:
    return replace(game, plies=game.plies[:count])


def _ended_as(game: Game, root: Node) -> Node:
    """Moves that were tried past the game's last become a variation that repeats it."""
    last = [root, *root.line()][len(game.plies)]
    if last.parent and last.children:
        twin = replace(last, notes=[], preface=[])
        last.children = []
        last.parent.children.append(twin)
        for child in twin.children:
            child.parent = twin
    return root


def _heading_of(game: Game) -> str:
    first_moves = " ".join(ply.san for ply in game.plies[:QUOTED_PLIES])
    return json.dumps(game_heading(game) | {"plies": len(game.plies), "firstMoves": first_moves})


def _day_of(game: Game) -> str:
    """A month or a day that is not known counts as the first."""
    for tag in ("Date", "UTCDate"):
        date = re.sub(r"[./-]\?\?", ".01", game.tags.get(tag, ""))
        if found := re.match(r"([12][0-9]{3})\D(0?[1-9]|1[0-2])\D([0-3]?[0-9])", date):
            return "{}-{:0>2}-{:0>2}".format(*found.groups())
    return datetime.date.today().isoformat()
