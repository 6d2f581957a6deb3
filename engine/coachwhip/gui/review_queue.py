"""Reviews the games that wait for it, while any tab is open, and stores each as it is finished."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Event, Lock, Thread

from coachwhip.errors import FileError
from coachwhip.files.resumable_run import Listener
from coachwhip.gui.deck import add_mistakes
from coachwhip.gui.faults import message_for
from coachwhip.gui.library import AT_ONCE, IN_TURN, Library
from coachwhip.gui.reports import add_tallies
from coachwhip.review.findings import Finding
from coachwhip.review.page_records import Record
from coachwhip.review.reviewer import Review
from coachwhip.review.run import ReviewRequest, run_review
from coachwhip.review.summary import Summary

GAMES_A_RUN = 20


def keep_review(
    library: Library, number: int, summary: Summary, findings: Sequence[Finding]
) -> None:
    with library.store.transaction():
        library.save_review(number, summary, findings)
        add_mistakes(library.store, number, summary)
        add_tallies(library.store, number, summary)


class ReviewQueue(Listener[Review]):
    def __init__(
        self, library: Library, request: ReviewRequest, announce: Callable[[str, Record], None]
    ) -> None:
        """`request` has all but the games."""
        self._library, self._store = library, library.store
        self._request, self._announce = request, announce
        self._lock, self._interruption = Lock(), Event()
        self._thread: Thread | None = None
        self._is_watched = False
        self._done = 0

    def progress(self) -> Record:
        return {"done": self._done, "waiting": self._count_waiting()}

    def add_one(self, number: int) -> None:
        self._enqueue(AT_ONCE, "id = ?", number)
        self._interruption.set()

    def add_all(self) -> None:
        self._enqueue(IN_TURN, "urgency IS NULL AND json_extract(heading, '$.plies') > 0")

    def wake(self) -> None:
        """For games that the library itself has put back in the queue."""
        if self._count_waiting():
            self._announce("review", self.progress())
            self._ensure_running()

    def clear(self) -> None:
        self._store.run("UPDATE games SET urgency = NULL WHERE urgency IS NOT NULL")
        self._interruption.set()
        self._done = 0
        self._announce("review", self.progress())

    def set_watched(self, is_watched: bool) -> None:
        """With nobody watching, the games keep their places until somebody is."""
        self._is_watched = is_watched
        if is_watched:
            self._ensure_running()
        else:
            self._interruption.set()

    def close(self) -> None:
        self.set_watched(False)
        if thread := self._thread:
            thread.join()

    def finished(self, task: Review, is_new: bool) -> None:
        if not (summary := task.summary):
            return
        with self._store.transaction():
            number = self._library.number_of(summary.game)
            if number is None or self._library.entry(number).result != summary.game.result:
                return  # It has been removed or changed meanwhile.
            keep_review(self._library, number, summary, task.findings)
        self._done += 1
        self._announce("review", self.progress() | {"finished": number})

    def _enqueue(self, urgency: int, condition: str, *values: object) -> None:
        if not self._count_waiting():
            self._done = 0
        unreviewed = "identity IS NOT NULL AND findings IS NULL"
        self._store.run(
            f"UPDATE games SET urgency = ? WHERE {unreviewed} AND {condition}", urgency, *values
        )
        self._announce("review", self.progress())
        self._ensure_running()

    def _count_waiting(self) -> int:
        return int(self._store.value("SELECT count(urgency) FROM games"))

    def _ensure_running(self) -> None:
        with self._lock:
            if not self._thread and self._count_waiting():
                self._thread = Thread(target=self._work, daemon=True)
                self._thread.start()

    def _work(self) -> None:
        try:
            while games := self._next_games():
                self._review(games)
        except Exception as error:
            self._announce("notice", {"text": f"the review has stopped: {message_for(error)}"})
            try:
                self.clear()
            finally:
                self._thread = None

    def _review(self, games: dict[int, str]) -> None:
        request = replace(self._request, sources=["\n\n".join(games.values()).encode()])
        if not run_review(request, self, self._interruption).is_complete:
            return
        is_passed_over = "SELECT findings IS NULL FROM games WHERE id = ? AND pgn = ?"
        for number, pgn in games.items():
            if self._store.value(is_passed_over, number, pgn):
                raise FileError(f"game {number} could not be read again")

    def _next_games(self) -> dict[int, str]:
        with self._lock:
            self._interruption.clear()
            rows = self._store.run(
                """SELECT id, pgn FROM games WHERE urgency = (SELECT max(urgency) FROM games)
                ORDER BY day DESC, id DESC LIMIT ?""",
                GAMES_A_RUN if self._is_watched else 0,
            )
            if not rows:
                self._thread = None
            return {row["id"]: row["pgn"] for row in rows}
