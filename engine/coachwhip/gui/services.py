"""All that the tabs share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

from coachwhip.cores import usable_cores
from coachwhip.driver.limits import Limits
from coachwhip.errors import SettingError
from coachwhip.gui.deck import Deck
from coachwhip.gui.engines import EnginePool
from coachwhip.gui.library import Library
from coachwhip.gui.live_lines import LINE_COUNT
from coachwhip.gui.playroom import Playroom
from coachwhip.gui.positions import Reference
from coachwhip.gui.practice import Practice
from coachwhip.gui.review_queue import ReviewQueue
from coachwhip.review.page_records import Record
from coachwhip.review.run import ReviewRequest
from coachwhip.settings import Settings

LIVE_SETTINGS = {"hash_mb": 64, "threads": 1}
"""Only for the analysis board's lines, so that a review is the same on any machine."""
SHARED_SETTINGS = ("move_overhead_ms", "eval_file", "book_file", "tablebase_path", "syzygy_")


@dataclass(frozen=True)
class Setup:
    games_file: Path
    limits: Limits
    """Of the review's quick search."""
    settings: Mapping[str, Any]

    def __post_init__(self) -> None:
        Settings().changed(self.settings)
        if self.settings.keys() - self.shared_settings - LIVE_SETTINGS.keys():
            raise SettingError(
                "the page takes only Hash, Threads, and the options that name a network,"
                " a book or tablebases"
            )

    @property
    def shared_settings(self) -> dict[str, Any]:
        pairs = self.settings.items()
        return {name: value for name, value in pairs if name.startswith(SHARED_SETTINGS)}


class Audience(Protocol):
    def tell(self, event: str, data: Record) -> None: ...


class Services:
    def __init__(self, library: Library, setup: Setup, warn: Callable[[str], None]) -> None:
        warn, shared = cache(warn), setup.shared_settings  # Every engine has the same to say.
        self.library, self.store, self.limits = library, library.store, setup.limits
        self._tabs: frozenset[Audience] = frozenset()
        self._lock = Lock()
        self.first_screen = ""
        """Where a tab with no address of its own opens."""

        self.analysts = EnginePool({**LIVE_SETTINGS, **setup.settings, "multipv": LINE_COUNT}, warn)
        with self.analysts.borrowed() as engine:  # Any compile comes now, before the page opens.
            self.reference = Reference(engine.settings, warn)
        self.coaches = EnginePool(shared, warn)
        self.playroom = Playroom(setup.games_file, self.store, shared, self.announce)
        self.deck = Deck(library)
        self.practice = Practice(library, self.deck)
        jobs = max(1, usable_cores() - 1)  # One is left for the board.
        request = ReviewRequest([], limits=setup.limits, settings=shared, jobs=jobs)
        self.reviews = ReviewQueue(library, request, self.announce)

    def announce(self, event: str, data: Record, but_not: Audience | None = None) -> None:
        for tab in self._tabs - {but_not}:
            tab.tell(event, data)

    def join(self, tab: Audience) -> None:
        with self._lock:
            self._tabs |= {tab}
            self.reviews.set_watched(True)

    def leave(self, tab: Audience) -> None:
        with self._lock:
            self._tabs -= {tab}
            if not self._tabs:
                self.reviews.set_watched(False)
        self.playroom.leave(tab)

    def close(self) -> None:
        self.playroom.close()
        self.reviews.close()
