"""Quick games that a student plays alone, for a teacher in this process to label afterwards."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import lacks_mating_material
from coachwhip.board.moves import NO_MOVE
from coachwhip.board.position import Position
from coachwhip.board.random_numbers import Dice, roll
from coachwhip.datagen.random_openings import (
    give_odds,
    natural_opening,
    play_random_move,
    random_opening,
    random_siege,
)
from coachwhip.datagen.samples import SIDE_LINE, Sample, pack, unpack
from coachwhip.datagen.student import Student, choose_move
from coachwhip.datagen.student_games import MOST_IDLE_PLIES
from coachwhip.datagen.teacher_games import is_settled
from coachwhip.evaluation.accumulator import clear_refresh_cache
from coachwhip.evaluation.network import PAWN_SCORE
from coachwhip.native.intrinsics import copy, local, part
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int, Record, Span

# Shares of all games, in percent. The rest have a random opening.
REAL_SHARE, NATURAL_SHARE, SIEGE_SHARE = 30, 15, 15
GAME_PLIES, GAME_QUIET_MOVES = 200, 9
# Branches leave a game as the lines of a search do: they are short, and loosely played.
BRANCH_PLIES, BRANCH_QUIET_MOVES, SAMPLES_PER_BRANCH = 20, 3, 8
ODDS_ONE_IN = 10  # Of branches.
MOST_SAMPLES_A_GAME = GAME_PLIES + GAME_PLIES // SAMPLES_PER_BRANCH * BRANCH_PLIES
# A decided game teaches little, so most stop early.
DECISIVE_VALUE, DECISIVE_PLIES, PLAYED_OUT_ONE_IN = 4 * PAWN_SCORE, 3, 12
# The search evaluates positions where material hangs too, but trusts those scores less.
UNSETTLED_ONE_IN = 2


class Rollouts(Record):
    student: Student  # First, so that it starts on a cache line.
    dice: Dice
    starts: Span[Sample]
    samples: Span[Sample]
    count: Int


@kernel
def roll_out(games: Rollouts, position: Position, plies: Int, quiet_moves: Int) -> None:
    """Each sample gets the student's own value for a score."""
    dice, parent = games.dice, local(Position)
    is_played_out, decisive_plies = roll(dice, PLAYED_OUT_ONE_IN) == 0, 0
    for _ in range(plies):
        move, value = choose_move(games.student, position, dice, quiet_moves)
        if move == NO_MOVE or games.count == len(games.samples):
            return
        is_wanted = roll(dice, UNSETTLED_ONE_IN) == 0 or is_settled(position)
        if is_wanted and not position.checkers:
            pack(position, value, NO_MOVE, games.samples[games.count])
            games.samples[games.count].result = SIDE_LINE
            games.count += 1
        decisive_plies = decisive_plies + 1 if abs(value) >= DECISIVE_VALUE else 0
        if decisive_plies >= DECISIVE_PLIES and not is_played_out:
            return
        if position.halfmove_clock >= MOST_IDLE_PLIES or lacks_mating_material(position):
            return
        copy(parent, position)
        copy_make(parent, move, position)


@kernel
def leave_from(position: Position, dice: Dice, samples: Span[Sample]) -> None:
    """One move away from the more level of two of the samples."""
    one, other = samples[roll(dice, len(samples))], samples[roll(dice, len(samples))]
    unpack(one if abs(one.score) < abs(other.score) else other, position)
    position.halfmove_clock = 0
    play_random_move(position, dice)


@kernel
def play_game(games: Rollouts) -> None:
    dice, position, first = games.dice, local(Position), games.count
    share = roll(dice, 100)
    if share < REAL_SHARE and len(games.starts):
        leave_from(position, dice, games.starts)
    elif share >= 100 - NATURAL_SHARE:
        natural_opening(position, dice)
    elif share >= 100 - NATURAL_SHARE - SIEGE_SHARE:
        random_siege(position, dice)
    else:
        random_opening(position, dice, True)
    roll_out(games, position, GAME_PLIES, GAME_QUIET_MOVES)
    game = part(games.samples, first, games.count - first)
    for _ in range(len(game) // SAMPLES_PER_BRANCH):
        leave_from(position, dice, game)
        if roll(dice, ODDS_ONE_IN) == 0:
            give_odds(position, dice)
        roll_out(games, position, BRANCH_PLIES, BRANCH_QUIET_MOVES)


@kernel
def play_games(games: Rollouts, count: Int) -> None:
    """Or fewer, if the samples fill their span."""
    clear_refresh_cache(games.student.accumulators, games.student.network)
    for _ in range(count):
        play_game(games)
