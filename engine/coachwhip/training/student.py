"""A network that plays the games itself, so that the teacher has only one move to score.

It looks one ply ahead, so it walks into the very positions that it misjudges.
"""

from coachwhip.board.bitboards import contains
from coachwhip.board.chance import Dice, roll
from coachwhip.board.exchange import exchange_wins
from coachwhip.board.generation import add_noisy_moves, list_legal_moves
from coachwhip.board.making import make_move
from coachwhip.board.moves import NO_MOVE, Move, MoveList, origin_of
from coachwhip.board.position import Position, attacked_squares, is_noisy, occupancy
from coachwhip.evaluation.accumulator import Accumulators, pop_move, push_move, start_from
from coachwhip.evaluation.inference import evaluate
from coachwhip.evaluation.network import MAX_EVALUATION, Network
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int, Record

# Weighing only some quiet moves saves time, and lets second-rate ones be seen too.
QUIET_MOVES_WEIGHED = 10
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
    make_move(before, move, after)
    push_move(student.accumulators, student.network, before, move, after)
    value = -evaluate(student.accumulators, student.network, after)
    replies.count = 0
    if value > alpha and plies:
        add_noisy_moves(after, replies)
    for index in range(replies.count):
        reply = replies.moves[index]
        if value > alpha and exchange_wins(after, reply, 1):
            ceiling = min(value, beta)
            value = min(value, -value_of_move(student, after, reply, -ceiling, -alpha, plies - 1))
    pop_move(student.accumulators)
    return value


@kernel
def choose_move(student: Student, position: Position, dice: Dice) -> Move:
    moves = local(MoveList)
    list_legal_moves(position, moves)
    start_from(student.accumulators, student.network, position)
    attacked = attacked_squares(position, position.side ^ 1, occupancy(position))
    best_move, best_value = NO_MOVE, -UNBOUNDED
    for index in range(moves.count):
        move = moves.moves[index]
        is_sampled = roll(dice, moves.count) < QUIET_MOVES_WEIGHED
        is_urgent = is_noisy(position, move) or contains(attacked, origin_of(move))
        if is_sampled or is_urgent or best_move == NO_MOVE:
            value = value_of_move(student, position, move, best_value, UNBOUNDED, CAPTURE_PLIES)
            if value > best_value:
                best_move, best_value = move, value
    return best_move
