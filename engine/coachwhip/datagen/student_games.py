"""Games that a student plays. The teacher only scores their settled positions."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import has_legal_move
from coachwhip.board.moves import NO_MOVE
from coachwhip.board.position import Position
from coachwhip.datagen.samples import MAX_LABEL, SIDE_LINE, pack
from coachwhip.datagen.student import Student, choose_move
from coachwhip.datagen.teacher_games import (
    MAX_OPEN_GAMES,
    UNFINISHED,
    OpenGame,
    Round,
    advance,
    begin_question,
    is_settled,
    note_score,
    open_game,
)
from coachwhip.datagen.teacher_text import (
    NO_LABEL,
    Text,
    await_answer,
    read_to_best_move,
    write_only_move,
)
from coachwhip.evaluation.accumulator import clear_refresh_cache
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, Bool, Int, Span
from coachwhip.native.program import Program

# A student has no plans, so it would fill the shard with one position and its shuffles.
MOST_IDLE_PLIES = 12
QUIET_MOVES_WEIGHED = 10


@kernel
def play_to_question(games: Round, student: Student, game: OpenGame) -> Bool:
    """Play until the next move leads to a settled position. False if the game ends first."""
    child = local(Position)
    while game.position.halfmove_clock < MOST_IDLE_PLIES:
        game.next_move, _ = choose_move(student, game.position, games.dice, QUIET_MOVES_WEIGHED)
        copy_make(game.position, game.next_move, child)
        if is_settled(child) and has_legal_move(child):
            return True
        if advance(game, game.next_move, 0) != UNFINISHED:
            break
    return False


@kernel
def keep_lesson(games: Round, game: OpenGame) -> None:
    for index in range(game.sample_count):
        games.samples[games.sample_count + index] = game.samples[index]
    games.sample_count += game.sample_count


@kernel
def ask_about_move(games: Round, number: Int) -> None:
    begin_question(games, number)
    write_only_move(games.questions, games.games[number].next_move, games.is_chess960)


@kernel
def start_lesson(games: Round, student: Student, number: Int) -> None:
    while open_game(games, number):
        if play_to_question(games, student, games.games[number]):
            ask_about_move(games, number)
            return


@kernel
def take_scores(games: Round, student: Student, output: Span[U8]) -> Bool:
    """Store the scores in these whole lines, and add the next questions. False on a bad answer."""
    text, answer = local(Text), games.answer
    text.letters, text.cursor = output, 0
    while games.answered < games.asked:
        number = games.waiting[games.answered % MAX_OPEN_GAMES]
        game = games.games[number]
        if not read_to_best_move(text, game.position, games.is_chess960, answer):
            break
        score = answer.scores[0]
        if answer.moves[0] != game.next_move or score == NO_LABEL:
            return False
        games.answered += 1
        await_answer(answer)
        note_score(game, score)
        goes_on = advance(game, game.next_move, score) == UNFINISHED
        if abs(score) <= MAX_LABEL:
            pack(game.position, -score, NO_MOVE, game.samples[game.sample_count])
            game.samples[game.sample_count].result = SIDE_LINE
            game.sample_count += 1
        if goes_on and play_to_question(games, student, game):
            ask_about_move(games, number)
        else:
            keep_lesson(games, game)
            start_lesson(games, student, number)
    return True


LESSONS = Program("lessons", clear_refresh_cache, start_lesson, take_scores)
