"""One shard's games, labelled by a UCI engine in another process."""

import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from coachwhip.board.random_numbers import Dice
from coachwhip.datagen.shards import (
    SAMPLE_BYTES,
    Origin,
)
from coachwhip.datagen.student import Student
from coachwhip.datagen.student_games import LESSONS, start_lesson, take_scores
from coachwhip.datagen.teacher_games import (
    LABELLING,
    MAX_GAME_PLIES,
    MAX_OPEN_GAMES,
    Round,
    start_game,
    take_answers,
)
from coachwhip.datagen.teacher_text import NO_LABEL
from coachwhip.datagen.uci_teacher import Teacher, TeacherError
from coachwhip.evaluation.accumulator import clear_refresh_cache
from coachwhip.evaluation.network import Network
from coachwhip.native.layout import U8, Span
from coachwhip.native.memory import allocate, reserve, span_of

MAX_QUESTION_BYTES = 160


class _Players(NamedTuple):
    """The kernels that play a round's games."""

    start: Callable[[int], None]
    take: Callable[[Span[U8]], bool]
    complaint: str


def _players(games: Round, network: Network | None) -> _Players:
    if network is None:
        start, take = LABELLING[start_game], LABELLING[take_answers]
        return _Players(partial(start, games), partial(take, games), "gave an illegal move")
    student = allocate(Student)
    student.network = network
    LESSONS[clear_refresh_cache](student.accumulators)
    return _Players(
        partial(LESSONS[start_lesson], games, student),
        partial(LESSONS[take_scores], games, student),
        "ignored `searchmoves`, which --student needs, or gave an illegal move",
    )


def label_games(
    teacher: Teacher, origin: Origin, stopping: threading.Event, student: Network | None = None
) -> bytes | None:
    """A shard's samples, or None if told to stop first."""
    samples = reserve(origin.games * MAX_GAME_PLIES * origin.lines * SAMPLE_BYTES)
    questions = bytearray(MAX_OPEN_GAMES * MAX_QUESTION_BYTES)
    games = allocate(Round)
    games.dice = Dice(state=origin.first_roll)
    games.is_chess960 = teacher.plays_chess960
    games.go_command = span_of(f"go {origin.limit}".encode())
    games.games_to_start = origin.games
    games.lines = origin.lines
    games.answer.scores[0] = NO_LABEL
    games.questions.letters = span_of(questions)
    games.samples = span_of(samples)

    players = _players(games, student)
    teacher.new_game()  # So that a shard depends on its seed alone.
    for number in range(MAX_OPEN_GAMES if teacher.queues_searches else 1):
        players.start(number)
    while games.answered < games.asked:
        if stopping.is_set():
            return None
        teacher.write(bytes(questions[: games.questions.cursor]))
        games.questions.cursor = 0
        if not players.take(span_of(teacher.receive())):
            raise TeacherError(f"the teacher, {teacher.name}, {players.complaint} or no score")
    return bytes(samples[: games.sample_count * SAMPLE_BYTES])
