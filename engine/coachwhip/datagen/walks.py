"""Walks from the leaves of real searches, in which the teacher labels every position.

A search costs as much as fifty labels, and neighbouring positions teach much the same. So each leaf
starts a long walk, with no search of its own. The teacher steers some: every move that is tried
gives a sample, as in a search's tree. The student plays the others, which look more like games.
"""

from typing import Annotated

from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import FIFTY_MOVES, lacks_mating_material
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import NO_MOVE, Move, MoveList
from coachwhip.board.position import Position, checks_directly, count_pieces, is_noisy
from coachwhip.board.random_numbers import Dice, roll
from coachwhip.board.see import immediate_gain, see_at_least
from coachwhip.datagen.labels import Labels, label
from coachwhip.datagen.random_openings import give_odds
from coachwhip.datagen.samples import Sample
from coachwhip.datagen.self_play import (
    MOST_GAME_PLIES,
    SelfPlay,
    begin_game,
    follow_best_line,
    play_best_move,
    search_position,
)
from coachwhip.datagen.student import Student, choose_move
from coachwhip.evaluation.network import PAWN_SCORE
from coachwhip.native.intrinsics import copy, local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Array, Bool, Int, Record, Span

SEARCH_NODES = 100
# A search's leaf is half as likely to start a walk at this value, or at this half-move clock.
HALVING_VALUE, HALVING_CLOCK = 2 * PAWN_SCORE, 24
# A walk that ends early starts again from its leaf, until it has its samples or its branches.
WALK_SAMPLES, BRANCHES = 160, 2
# So many moves are tried in a position, unless one leaves the score within so many centipawns.
TRIES, SLACK = 3, 25
# A quiet move is the one with the best history among so many, drawn again if it loses material.
DRAWN_MOVES, REDRAWS = 5, 3
# The share of walks that the student plays, in percent, and the quiet moves that it weighs.
STUDENT_SHARE, QUIET_MOVES = 60, 6
# Beyond this score, or with so few pieces, there is little to learn: each step may be the last.
DECIDED, FEW_PIECES, LAST_STEP_ONE_IN = 260, 4, 2
ODDS_ONE_IN = 60  # Of walks.
EVEN_TRADE_ONE_IN, CHECK_ONE_IN = 3, 6
NO_SCORE = -100_000


class Walks(Record):
    labels: Labels  # First, so that it starts on a cache line.
    student: Student
    leaves: Annotated[Array[Position], MOST_GAME_PLIES]
    leaf_count: Int
    samples: Span[Sample]
    count: Int


@kernel
def wins_draw(dice: Dice, distance: Int, halving: Int) -> Bool:
    """Always at a distance of zero, and half of the time at `halving`."""
    return roll(dice, halving * halving + distance * distance) < halving * halving


@kernel
def play_game(walks: Walks, games: SelfPlay) -> None:
    """Keeps the ends of some of its best lines, most of all where the game is in doubt."""
    begin_game(games)
    while search_position(games):
        lead = min(abs(games.worker.found[0].value), 3 * HALVING_VALUE)
        clock = games.position.halfmove_clock
        if wins_draw(games.dice, lead, HALVING_VALUE) and wins_draw(
            games.dice, clock, HALVING_CLOCK
        ):
            follow_best_line(games, walks.leaves[walks.leaf_count])
            walks.leaf_count += 1
        play_best_move(games)


@kernel
def forcing_move(position: Position, moves: MoveList, dice: Dice, is_behind: Bool) -> Int:
    """The index of the largest sound capture, or -1. The side that is behind may try a check."""
    least_gain = 0 if roll(dice, EVEN_TRADE_ONE_IN) == 0 else 1
    seeks_perpetual = is_behind and roll(dice, CHECK_ONE_IN) == 0
    chosen, largest = -1, -1
    for index in range(moves.count):
        move = moves.moves[index]
        if is_noisy(position, move):
            gain = immediate_gain(position, move)
            if gain > largest and see_at_least(position, move, least_gain):
                chosen, largest = index, gain
        elif seeks_perpetual and chosen < 0 and checks_directly(position, move):
            chosen = index if see_at_least(position, move, 0) else -1
    return chosen


@kernel
def natural_move(games: SelfPlay, position: Position, moves: MoveList) -> Int:
    """The index of a move of the kind that the searches have found good."""
    history, chosen = games.worker.histories.quiet[position.side][0], 0
    for _ in range(1 + REDRAWS):
        chosen = roll(games.dice, moves.count)
        for _ in range(DRAWN_MOVES - 1):
            other = roll(games.dice, moves.count)
            if history[moves.moves[other] & 4095] > history[moves.moves[chosen] & 4095]:
                chosen = other
        if see_at_least(position, moves.moves[chosen], 0):
            break
    return chosen


@kernel
def take_likely_move(games: SelfPlay, position: Position, moves: MoveList, score: Int) -> Move:
    """Removes it from the list, which must not be empty."""
    chosen = forcing_move(position, moves, games.dice, score < -SLACK)
    if chosen < 0:
        chosen = natural_move(games, position, moves)
    move = moves.moves[chosen]
    moves.count -= 1
    moves.moves[chosen] = moves.moves[moves.count]
    return move


@kernel
def add_sample(walks: Walks, games: SelfPlay, position: Position) -> Int:
    """First plays on until nobody is in check. Returns the score, or NO_SCORE after a mate."""
    moves, parent = local(MoveList), local(Position)
    while position.checkers:
        list_legal_moves(position, moves)
        if not moves.count:
            return NO_SCORE
        copy(parent, position)
        copy_make(parent, take_likely_move(games, parent, moves, 0), position)
    label(walks.labels, position, walks.samples[walks.count])
    walks.count += 1
    return walks.samples[walks.count - 1].score


@kernel
def teacher_step(walks: Walks, games: SelfPlay, position: Position, score: Int, room: Int) -> Int:
    """Goes on with the move that changes the score least. Returns the new score, or NO_SCORE."""
    moves, parent, child = local(MoveList), local(Position), local(Position)
    copy(parent, position)
    list_legal_moves(parent, moves)
    new_score, least_change = NO_SCORE, -NO_SCORE
    for _ in range(min(TRIES, moves.count, room)):
        copy_make(parent, take_likely_move(games, parent, moves, score), child)
        tried = add_sample(walks, games, child)
        change = abs(tried - score if child.side == parent.side else tried + score)
        if tried != NO_SCORE and change < least_change:
            new_score, least_change = tried, change
            copy(position, child)
        if least_change <= SLACK:
            break
    return new_score


@kernel
def student_step(walks: Walks, games: SelfPlay, position: Position) -> Int:
    """Returns the new score, or NO_SCORE if the game is over."""
    parent = local(Position)
    while True:
        move, _ = choose_move(walks.student, position, games.dice, QUIET_MOVES)
        if move == NO_MOVE:
            return NO_SCORE
        copy(parent, position)
        copy_make(parent, move, position)
        if not position.checkers:
            return add_sample(walks, games, position)


@kernel
def is_last_step(dice: Dice, position: Position, score: Int) -> Bool:
    if score == NO_SCORE or position.halfmove_clock >= FIFTY_MOVES:
        return True
    teaches_little = abs(score) > DECIDED or count_pieces(position) <= FEW_PIECES
    return lacks_mating_material(position) or (teaches_little and roll(dice, LAST_STEP_ONE_IN) == 0)


@kernel
def walk_from(walks: Walks, games: SelfPlay, leaf: Position) -> None:
    position, end = local(Position), walks.count + WALK_SAMPLES
    if roll(games.dice, ODDS_ONE_IN) == 0:
        give_odds(leaf, games.dice)
    first_score = add_sample(walks, games, leaf)
    is_students = roll(games.dice, 100) < STUDENT_SHARE
    for _ in range(BRANCHES):
        copy(position, leaf)
        score = first_score
        while walks.count < end and not is_last_step(games.dice, position, score):
            if is_students:
                score = student_step(walks, games, position)
            else:
                score = teacher_step(walks, games, position, score, end - walks.count)


@kernel
def take_walks(walks: Walks, games: SelfPlay, count: Int) -> None:
    """`walks.samples` has room for WALK_SAMPLES from each."""
    for _ in range(count):
        while not walks.leaf_count:
            play_game(walks, games)
        drawn = roll(games.dice, walks.leaf_count)
        walk_from(walks, games, walks.leaves[drawn])
        walks.leaf_count -= 1
        walks.leaves[drawn] = walks.leaves[walks.leaf_count]
