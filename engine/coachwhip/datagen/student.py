"""A network that plays the games itself, so that the teacher has only one move to score.

It looks one ply ahead, so it walks into the very positions that it misjudges.
"""

from coachwhip.board.bitboards import Bitboard, bit, contains
from coachwhip.board.copy_make import copy_make, copy_make_null
from coachwhip.board.movegen import add_noisy_moves, list_legal_moves
from coachwhip.board.moves import NO_MOVE, Move, MoveList, origin_of, target_of
from coachwhip.board.position import Position, is_noisy
from coachwhip.board.random_numbers import Dice, roll
from coachwhip.board.see import see_at_least
from coachwhip.evaluation.accumulator import Accumulators, pop_move, push_move, start_from
from coachwhip.evaluation.inference import evaluate
from coachwhip.evaluation.network import MAX_EVALUATION, Network
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int, Record

CAPTURE_PLIES = 4
UNBOUNDED = 2 * MAX_EVALUATION


class Student(Record):
    accumulators: Accumulators  # First, so that it starts on a cache line.
    network: Network


@kernel
def value_of_move(
    student: Student, before: Position, move: Move, alpha: Int, beta: Int, plies: Int
) -> Int:
    """For the side that plays it, once the captures that win material are over."""
    after, replies = local(Position), local(MoveList)
    copy_make(before, move, after)
    push_move(student.accumulators, after)
    value = -evaluate(student.accumulators, student.network, after)
    replies.count = 0
    if value > alpha and plies:
        add_noisy_moves(after, replies)
    for index in range(replies.count):
        reply = replies.moves[index]
        if value > alpha and see_at_least(after, reply, 1):
            ceiling = min(value, beta)
            value = min(value, -value_of_move(student, after, reply, -ceiling, -alpha, plies - 1))
    pop_move(student.accumulators)
    return value


@kernel
def pieces_in_danger(position: Position) -> Bitboard:
    """The squares of those that the opponent could take with profit, if it were its turn."""
    passed, captures = local(Position), local(MoveList)
    captures.count = squares = 0
    if not position.checkers:
        copy_make_null(position, passed)
        add_noisy_moves(passed, captures)
    for index in range(captures.count):
        if see_at_least(passed, captures.moves[index], 1):
            squares |= bit(target_of(captures.moves[index]))
    return squares


@kernel
def choose_move(
    student: Student, position: Position, dice: Dice, quiet_moves: Int
) -> tuple[Move, Int]:
    """And its value. Weighing only some quiet moves saves time, and lets poor ones be seen too."""
    moves = local(MoveList)
    list_legal_moves(position, moves)
    start_from(student.accumulators, student.network, position)
    in_danger, escapes = pieces_in_danger(position), quiet_moves
    best_move, best_value = NO_MOVE, -UNBOUNDED
    for left in range(moves.count, 0, -1):
        drawn = roll(dice, left)
        move = moves.moves[drawn]
        moves.moves[drawn] = moves.moves[left - 1]
        is_escape = escapes > 0 and contains(in_danger, origin_of(move))
        is_wanted = quiet_moves > 0 or is_escape or is_noisy(position, move)
        is_last_chance = left == 1 and best_move == NO_MOVE
        if (is_wanted and see_at_least(position, move, 0)) or is_last_chance:
            quiet_moves, escapes = quiet_moves - 1, escapes - is_escape
            value = value_of_move(student, position, move, best_value, UNBOUNDED, CAPTURE_PLIES)
            if value > best_value:
                best_move, best_value = move, value
    return best_move, best_value
