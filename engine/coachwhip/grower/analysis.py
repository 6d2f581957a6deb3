"""Analyses positions for a growing book on every core, and keeps the answers in a journal."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import chess

from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Score
from coachwhip.engine import Engine
from coachwhip.files.journal import Journal
from coachwhip.pool import Analyst, in_order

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

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._analysts = [Analyst(stack.enter_context(Engine())) for _ in range(self._jobs)]
            heading = [JOURNAL_FORMAT, self._search(self._analysts[0], SIGNATURE_QUESTION)]
            self.journal = stack.enter_context(Journal(self._path, heading))
            for position, lines, nodes, answer in self.journal:
                self._recorded[Question(position, lines, nodes)] = answer
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._resources.close()

    def get(self, position: str) -> list[Candidate] | None:
        """Best first, or None if it has not been asked about."""
        return self._answered.get(position)

    def ask(self, questions: Sequence[Question]) -> None:
        new = [each for each in dict.fromkeys(questions) if each not in self._recorded]
        with closing(in_order(self._analysts, new, self._search)) as answers:
            for question, answer in zip(new, answers, strict=True):
                self._recorded[question] = answer
                self.journal.append([question.position, question.lines, question.nodes, answer])
        for question in questions:
            self._answered[question.position] = self._candidates(question)

    def _search(self, analyst: Analyst, question: Question) -> list[tuple[str, int]]:
        analyst.engine.configure(multipv=question.lines)
        analyst.engine.new_game()
        lines = analyst.search(chess.Board(question.position), Limits(nodes=question.nodes)).lines
        return [(line.moves[0].uci(), centipawns_of(line.score)) for line in lines if line.moves]

    def _candidates(self, question: Question) -> list[Candidate]:
        board, candidates = chess.Board(question.position), []
        for uci, score in self._recorded[question]:
            board.push_uci(uci)
            candidates.append(Candidate(uci, score, name_of(board)))
            board.pop()
        return candidates
