"""The card that is being tried. It is in the store, so that every tab and the next run have it."""

import json
from dataclasses import asdict, dataclass, field
from threading import RLock

import chess

from coachwhip.board.notation import read_move
from coachwhip.errors import PositionError
from coachwhip.gui.deck import Deck
from coachwhip.gui.exercises import Exercise
from coachwhip.gui.library import Library
from coachwhip.gui.positions import legal_moves, move_text
from coachwhip.gui.questions import SHOWN_PLIES, slip_of, verdict_on
from coachwhip.review.coach import Coach
from coachwhip.review.page_records import Record, line_texts


@dataclass
class Attempt:
    game: int
    ply: int
    kind: str | None
    """The only kind of mistake that is being practised, if one was chosen."""
    moves: list[str] = field(default_factory=list)
    """The good moves so far, and the replies."""
    rest: list[str] | None = None
    """Once it is over: the moves that were left to find."""
    due: float | None = None
    """Once it has been graded, which the first wrong try does."""
    is_missed: bool = False


@dataclass(frozen=True)
class _Task:
    attempt: Attempt
    exercise: Exercise
    position: str
    moment: Record
    heading: Record

    @property
    def step(self) -> str:
        """What a tab must have seen for its answer to count."""
        attempt = self.attempt
        return f"{attempt.game} {attempt.ply} {len(attempt.moves)} {attempt.rest is None}"


class Practice:
    def __init__(self, library: Library, deck: Deck) -> None:
        self._store, self._deck, self._lock = library.store, deck, RLock()

    def begin(self, kind: str | None) -> None:
        """A card that is half done stays, unless another kind is wanted."""
        with self._lock:
            attempt = task.attempt if (task := self._task()) else None
            is_begun = attempt and attempt.rest is None and (attempt.moves or attempt.is_missed)
            if not (attempt and is_begun and attempt.kind == kind):
                self._deal(kind)

    def forget_attempt(self) -> None:
        self._store.remember("attempt", None)

    def go_on(self, step: str) -> None:
        with self._lock:
            if (task := self._task()) and task.step == step:
                self._deal(task.attempt.kind)

    def view(self) -> Record:
        with self._lock:
            task = self._task()
            counts = self._deck.counts(task.attempt.kind if task else None)
            return {"counts": counts, "card": task and _card_record(task)}

    def answer(self, coach: Coach, step: str, uci: str) -> Record | None:
        """Gives the verdict on a wrong move, which is not kept on the board."""
        with self._lock:
            task = self._open_task(step)
            attempt, exercise = task.attempt, task.exercise
            board = exercise.board_after(attempt.moves)
            move = read_move(board, uci)
            if not attempt.moves and move.uci() == exercise.played:
                return self._refuse(task, move_text(board, move), _verdict_of_the_game(task))
            choice = coach.choice(board, move)
            # The review's own answer is never refused, whatever a second search makes of it.
            line = [*attempt.moves, move.uci()]
            if slip_of(choice) and line != exercise.answer[:1]:
                return self._refuse(task, move_text(board, move), verdict_on(coach, choice))
            reply = exercise.reply_to(choice, moves_made=len(line) // 2 + 1)
            attempt.moves = [*line, reply.uci()] if reply else line
            attempt.rest = None if reply else []
            self._save(task, is_graded=not reply)
            return None

    def give_up(self, coach: Coach, step: str) -> None:
        with self._lock:
            task = self._open_task(step)
            attempt, rest = task.attempt, task.exercise.answer
            if attempt.moves:
                best = coach.searcher.finding(task.exercise.board_after(attempt.moves))
                rest = [move.uci() for move in best.line]
            attempt.rest, attempt.is_missed = rest[:SHOWN_PLIES], True
            self._save(task, is_graded=True)

    def _refuse(self, task: _Task, move: str, verdict: Record) -> Record:
        task.attempt.is_missed = True
        self._save(task, is_graded=True)
        return verdict | {"move": move}

    def _save(self, task: _Task, is_graded: bool) -> None:
        attempt = task.attempt
        with self._store.transaction():
            if is_graded and attempt.due is None:
                kind, is_right = task.moment["habit"], not attempt.is_missed
                attempt.due = self._deck.record_answer(task.position, kind, is_right)
            self._store.remember("attempt", asdict(attempt))

    def _deal(self, kind: str | None) -> None:
        place = self._deck.next_due(kind)
        self._store.remember("attempt", place and asdict(Attempt(*place, kind)))

    def _open_task(self, step: str) -> _Task:
        task = self._task()
        if not task or task.step != step or task.attempt.rest is not None:
            raise PositionError("that position has been answered in another tab")
        return task

    def _task(self) -> _Task | None:
        """None also if its game has been removed."""
        if not (stored := self._store.setting("attempt")):
            return None
        attempt = Attempt(**stored)
        for position, exercise, moment, heading in self._store.run(
            """SELECT position, exercise, moment, heading FROM mistakes JOIN games ON game = id
            WHERE game = ? AND ply = ?""",
            *(attempt.game, attempt.ply),
        ):
            fields = Exercise(**json.loads(exercise))
            return _Task(attempt, fields, position, json.loads(moment), json.loads(heading))
        return None


def _texts(board: chess.Board, line: list[str]) -> list[str]:
    return line_texts(board, list(map(chess.Move.from_uci, line)))


def _verdict_of_the_game(task: _Task) -> Record:
    exercise = task.exercise
    after = exercise.board_after([exercise.played])
    return {
        **{name: getattr(exercise, name) for name in ("slip", "cause", "findable", "rating")},
        "reason": task.moment["reason"],
        "refutation": _texts(after, exercise.refutation[:SHOWN_PLIES]),
        "isOfTheGame": True,
    }


def _card_record(task: _Task) -> Record:
    """What would give the answer away is sent only once the card is over."""
    attempt, exercise = task.attempt, task.exercise
    before, lead_in = exercise.board_after(), exercise.history[-1:]
    if lead_in:
        before.pop()
    now = exercise.board_after(attempt.moves)
    record = {
        "step": task.step,
        "game": task.heading | {"number": attempt.game},
        **{name: task.moment[name] for name in ("ply", "side", "move")},
        "fen": before.fen(),
        "leadIn": len(lead_in),
        "moves": _texts(before, [*lead_in, *attempt.moves]),
        "played": _texts(exercise.board_after(), [exercise.played])[0],
        "kind": attempt.kind,
        "isMissed": attempt.is_missed,
    }
    if attempt.rest is None:
        return record | {"legal": legal_moves(now)}
    ending = {"rest": _texts(now, attempt.rest), "due": attempt.due}
    return record | ending | {"verdict": _verdict_of_the_game(task)}
