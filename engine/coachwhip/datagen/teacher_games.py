"""Plays many games at once, a move of each in turn, so that the teacher never waits for us."""

from typing import Annotated

from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import is_fifty_move_draw, is_repetition, lacks_mating_material
from coachwhip.board.movegen import add_noisy_moves, has_legal_move
from coachwhip.board.moves import NO_MOVE, Move, MoveList
from coachwhip.board.position import Position
from coachwhip.board.random_numbers import Dice, roll
from coachwhip.board.see import see_at_least
from coachwhip.board.zobrist import Key
from coachwhip.datagen.random_openings import random_opening
from coachwhip.datagen.samples import (
    BLACK_TO_MOVE,
    DRAW,
    LOSS,
    MAX_LABEL,
    SIDE_LINE,
    STARTS_GAME,
    WIN,
    Sample,
    pack,
    unpack,
)
from coachwhip.datagen.teacher_text import (
    NEWLINE,
    NO_LABEL,
    TeacherReply,
    Text,
    await_answer,
    read_to_best_move,
    write,
    write_letter,
    write_position_command,
)
from coachwhip.native.intrinsics import copy, local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, Array, Bool, Int, Record, Span
from coachwhip.native.program import Program

# All their questions fit the smallest pipe, 4 kB on Windows, so that writing never blocks.
MAX_OPEN_GAMES = 32
MAX_GAME_PLIES = 320

# A decided game teaches little, so most stop early. One in PLAYED_OUT_ONE_IN goes on to the end.
DECISIVE_SCORE, DECISIVE_PLIES = 500, 4
DRAWN_SCORE, DRAWN_PLIES, FIRST_DRAWN_PLY = 8, 10, 50
PLAYED_OUT_ONE_IN = 8
# The teacher sees no history, so it may repeat in a won position. The score then gives the result.
WINNING_SCORE = 250

UNFINISHED = -1


class OpenGame(Record):
    position: Position
    is_played_out: Bool
    plies: Int
    decisive_plies: Int
    drawn_plies: Int
    keys: Annotated[Array[Key], MAX_GAME_PLIES + 1]
    samples: Annotated[Array[Sample], MAX_GAME_PLIES]
    # Only for a student's game, where some plies have no sample.
    sample_count: Int
    next_move: Move


class Round(Record):
    """The games of one shard. Questions are answered in order, so they wait in a ring."""

    dice: Dice
    is_chess960: Bool
    go_command: Span[U8]  # Without the end of the line.
    lines: Int
    games_to_start: Int
    games: Annotated[Array[OpenGame], MAX_OPEN_GAMES]
    waiting: Annotated[Array[Int], MAX_OPEN_GAMES]
    asked: Int
    answered: Int
    answer: TeacherReply
    questions: Text
    samples: Span[Sample]
    sample_count: Int


@kernel
def begin_question(games: Round, number: Int) -> None:
    """Write a question about this game, all but the end of its last line."""
    write_position_command(games.questions, games.games[number].position, games.is_chess960)
    write(games.questions, games.go_command)
    games.waiting[games.asked % MAX_OPEN_GAMES] = number
    games.asked += 1


@kernel
def ask(games: Round, number: Int) -> None:
    begin_question(games, number)
    write_letter(games.questions, NEWLINE)


@kernel
def open_game(games: Round, number: Int) -> Bool:
    """False if the shard needs no more."""
    if not games.games_to_start:
        return False
    games.games_to_start -= 1
    game = games.games[number]
    random_opening(game.position, games.dice, games.is_chess960)
    game.is_played_out = roll(games.dice, PLAYED_OUT_ONE_IN) == 0
    game.plies = game.decisive_plies = game.drawn_plies = game.sample_count = 0
    game.keys[0] = game.position.key
    return True


@kernel
def start_game(games: Round, number: Int) -> None:
    if open_game(games, number):
        ask(games, number)


@kernel
def note_score(game: OpenGame, score: Int) -> None:
    game.decisive_plies = game.decisive_plies + 1 if abs(score) >= DECISIVE_SCORE else 0
    game.drawn_plies = game.drawn_plies + 1 if abs(score) <= DRAWN_SCORE else 0


@kernel
def advance(game: OpenGame, move: Move, score: Int) -> Int:
    """Returns the result for the side that moved, or UNFINISHED."""
    parent, position = local(Position), game.position
    copy(parent, position)
    copy_make(parent, move, position)
    game.plies += 1
    game.keys[game.plies] = position.key

    if not has_legal_move(position):
        return WIN if position.checkers else DRAW
    if is_fifty_move_draw(position) or lacks_mating_material(position):
        return DRAW
    is_decided = game.decisive_plies >= DECISIVE_PLIES or (
        game.drawn_plies >= DRAWN_PLIES and game.plies >= FIRST_DRAWN_PLY
    )
    if (
        (is_decided and not game.is_played_out)
        or is_repetition(game.keys, game.plies, position.halfmove_clock, MAX_GAME_PLIES)
        or game.plies == MAX_GAME_PLIES
    ):
        return DRAW if abs(score) < WINNING_SCORE else WIN if score > 0 else LOSS
    return UNFINISHED


@kernel
def keep_game(games: Round, game: OpenGame, result: Int) -> None:
    last_mover = game.position.side ^ 1
    game.samples[0].flags |= STARTS_GAME
    for ply in range(game.plies):
        sample = game.samples[ply]
        sample.result = result if sample.flags & BLACK_TO_MOVE == last_mover else WIN - result
        games.samples[games.sample_count + ply] = sample
    games.sample_count += game.plies


@kernel
def is_settled(position: Position) -> Bool:
    """No check, and no material to be won at once: a static evaluation means something here."""
    captures = local(MoveList)
    captures.count = 0
    add_noisy_moves(position, captures)
    for index in range(captures.count):
        if see_at_least(position, captures.moves[index], 1):
            return False
    return not position.checkers


@kernel
def keep_side_lines(games: Round, position: Position) -> None:
    """Each further line labels the position after its first move, for little extra search."""
    child = local(Position)
    for line in range(1, games.lines):
        move, score = games.answer.moves[line], games.answer.scores[line]
        if move != NO_MOVE and abs(score) <= MAX_LABEL:
            copy_make(position, move, child)
            if is_settled(child):
                pack(child, -score, NO_MOVE, games.samples[games.sample_count])
                games.samples[games.sample_count].result = SIDE_LINE
                games.sample_count += 1


@kernel
def take_answers(games: Round, output: Span[U8]) -> Bool:
    """Play the moves in these whole lines, and add the next questions. False on a bad answer."""
    text, answer = local(Text), games.answer
    text.letters, text.cursor = output, 0
    while games.answered < games.asked:
        number = games.waiting[games.answered % MAX_OPEN_GAMES]
        game = games.games[number]
        if not read_to_best_move(text, game.position, games.is_chess960, answer):
            break
        if answer.moves[0] == NO_MOVE or answer.scores[0] == NO_LABEL:
            return False
        keep_side_lines(games, game.position)
        pack(game.position, answer.scores[0], answer.moves[0], game.samples[game.plies])
        note_score(game, answer.scores[0])
        result = advance(game, answer.moves[0], answer.scores[0])
        games.answered += 1
        await_answer(answer)
        if result == UNFINISHED:
            ask(games, number)
        else:
            keep_game(games, game, result)
            start_game(games, number)
    return True


LABELLING = Program("labelling", start_game, take_answers, unpack)
