"""Analyses positions for a growing book on every core, and keeps the answers in a journal."""

import json
import queue
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import chess

from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Score
from coachwhip.engine import Engine
from coachwhip.errors import FileError

JOURNAL_FORMAT = "coachwhip book journal 1"
MATE_CENTIPAWNS = 10_000


@dataclass(frozen=True)
class Question:
    position: str
    lines: int
    nodes: int


@dataclass(frozen=True)
class Candidate:
    uci: str
    score: int
    leads_to: str


def name_of(board: chess.Board) -> str:
    """Two boards have the same name when they have the same Polyglot key."""
    return board.epd(en_passant="xfen")


def centipawns_of(score: Score) -> int:
    if score.centipawns is not None:
        return score.centipawns
    return MATE_CENTIPAWNS if score.mate and score.mate > 0 else -MATE_CENTIPAWNS


# Another version of the engine, or another network, will hardly answer this in the same way.
SIGNATURE_QUESTION = Question(name_of(chess.Board()), lines=5, nodes=20_000)


class Analyses:
    """Each search starts afresh, so its answer depends on nothing but the question."""

    def __init__(self, journal: Path, jobs: int) -> None:
        self._path, self._jobs = journal, jobs
        self._answered: dict[str, list[Candidate]] = {}
        self._recorded: dict[Question, list[tuple[str, int]]] = {}
        self._idle: queue.SimpleQueue[Engine] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            for _ in range(self._jobs):
                self._idle.put(stack.enter_context(Engine()))
            self._open_journal(stack)
            self._pool = ThreadPoolExecutor(self._jobs)
            stack.callback(self._pool.shutdown, cancel_futures=True)
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._resources.close()

    def get(self, position: str) -> list[Candidate] | None:
        """Best first, or None if it has not been asked about."""
        return self._answered.get(position)

    def ask(self, questions: Sequence[Question]) -> None:
        controls = {each: Control() for each in questions if each not in self._recorded}
        try:
            answers = self._pool.map(self._search, controls, controls.values())
            for question, answer in zip(controls, answers, strict=True):
                self._recorded[question] = answer
                self._write([question.position, question.lines, question.nodes, answer])
        finally:
            for control in controls.values():
                control.stop()
        for question in questions:
            self._answered[question.position] = self._candidates(question)

    def _search(self, question: Question, control: Control) -> list[tuple[str, int]]:
        engine = self._idle.get()
        try:
            engine.configure(multipv=question.lines)
            engine.new_game()
            board, limits = chess.Board(question.position), Limits(nodes=question.nodes)
            lines = engine.search(board, limits, control=control).lines
        finally:
            self._idle.put(engine)
        return [(line.moves[0].uci(), centipawns_of(line.score)) for line in lines if line.moves]

    def _candidates(self, question: Question) -> list[Candidate]:
        board, candidates = chess.Board(question.position), []
        for uci, score in self._recorded[question]:
            board.push_uci(uci)
            candidates.append(Candidate(uci, score, name_of(board)))
            board.pop()
        return candidates

    def _open_journal(self, stack: ExitStack) -> None:
        """One from another engine is started again."""
        heading = [JOURNAL_FORMAT, self._search(SIGNATURE_QUESTION, Control())]
        try:
            self._journal = stack.enter_context(
                self._path.open("a+", encoding="ascii", errors="replace")
            )
        except OSError as error:
            raise FileError(f"cannot write {self._path}: {error.strerror}") from error
        self._journal.seek(0)
        if self._journal.readline().rstrip() != json.dumps(heading):
            self._journal.truncate(0)
            self._write(heading)
            return
        for line in self._journal:
            with suppress(ValueError, TypeError):  # A kill may have torn it.
                position, lines, nodes, answer = json.loads(line)
                self._recorded[Question(position, lines, nodes)] = answer
        self._journal.write("\n")

    def _write(self, record: Sequence[object]) -> None:
        print(json.dumps(record), file=self._journal, flush=True)
