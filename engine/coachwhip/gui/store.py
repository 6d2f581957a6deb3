"""The one SQLite file that holds the games, their reviews and the practice."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from coachwhip.errors import FileError

FILE_NAME = "practice.sqlite3"
APPLICATION_ID, FORMAT_VERSION = int.from_bytes(b"CWpr"), 1
LOCK_WAIT_SECONDS = 30  # For a second server on the same folder.

SCHEMA = [
    "CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    # The long columns come last, so that a list of games does not read them.
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        identity TEXT UNIQUE,  -- NULL for an analysis board
        white TEXT NOT NULL,  -- as `players.name_of` gives it
        black TEXT NOT NULL,
        day TEXT NOT NULL,  -- on which it was played, or else added
        urgency INTEGER,  -- NULL unless it waits for a review
        heading TEXT NOT NULL,
        pgn TEXT NOT NULL,  -- as it came, or as it was when last sent for review
        edited_pgn TEXT,
        findings BLOB  -- of the review of `pgn`
    )""",
    """CREATE INDEX pairings
        ON games (white, black, day, json_extract(heading, '$.result') = '*')""",
    """CREATE TABLE mistakes (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        ply INTEGER NOT NULL,
        mover TEXT NOT NULL,
        position TEXT NOT NULL,  -- in EPD
        kind TEXT NOT NULL,
        worth REAL NOT NULL,
        moment TEXT NOT NULL,  -- as a report lists it
        exercise TEXT NOT NULL,
        PRIMARY KEY (game, ply)
    )""",
    """CREATE TABLE tallies (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        name TEXT NOT NULL,
        json TEXT NOT NULL,  -- that player's report on this game alone
        PRIMARY KEY (game, name)
    )""",
    # These two outlast a game, so that one that is added again finds its schedule.
    "CREATE TABLE cards (position TEXT PRIMARY KEY, due REAL NOT NULL, fsrs TEXT NOT NULL)",
    """CREATE TABLE answers (
        position TEXT NOT NULL, kind TEXT NOT NULL, time REAL NOT NULL, is_right INTEGER NOT NULL
    )""",
]


class Store:
    """Any thread may use it. Each change is on the disk before its call returns."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path = folder / FILE_NAME
        self._lock = RLock()
        with self._naming_the_file():
            self._connection = sqlite3.connect(
                self.path, LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        self._connection.row_factory = sqlite3.Row
        try:
            self.run("PRAGMA foreign_keys = ON")
            self._check_format()
        except FileError:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self._lock, self._naming_the_file():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of its changes are made or none is. One inside another is part of that."""
        with self._lock, self._naming_the_file():
            if self._connection.in_transaction:
                yield
                return
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT json FROM settings WHERE name = ?", name) or "null")

    def remember(self, name: str, value: object) -> None:
        if value != self.setting(name):
            self.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def _check_format(self) -> None:
        with self.transaction():
            if not self.run("SELECT name FROM sqlite_master"):
                for statement in SCHEMA:
                    self.run(statement)
                self.run(f"PRAGMA application_id = {APPLICATION_ID}")
                self.run(f"PRAGMA user_version = {FORMAT_VERSION}")
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise FileError(f"{self.path} is another program's: name another folder with --data")
        if (version := self.value("PRAGMA user_version")) != FORMAT_VERSION:
            raise FileError(f"{self.path} is of version {version}, which needs a newer Coachwhip")

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise FileError(f"cannot use {self.path}: {error}") from error
