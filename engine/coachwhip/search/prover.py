"""Settles whether there is a mate within so many plies. It evaluates nothing and prunes nothing.

With an odd number of plies left the side to move is the attacker, and otherwise the defender.
A shortest mate never returns to a position, so a repetition matters only where the game has been
twice already. That makes every result independent of the path, and safe to keep in a table.
"""

from typing import Annotated

from coachwhip.board.attacks import SLIDER_RAYS
from coachwhip.board.bitboards import contains
from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import FIFTY_MOVES, lacks_mating_material
from coachwhip.board.legality import is_legal
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import MAX_MOVES, NO_MOVE, NORMAL, Move, MoveList, flag_of, origin_of
from coachwhip.board.pieces import QUEEN
from coachwhip.board.position import Position, checks_directly, king_square
from coachwhip.board.see import immediate_gain
from coachwhip.board.zobrist import Key
from coachwhip.native.intrinsics import local, multiply_high, unsigned
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, Array, Bool, Int, Record, Span
from coachwhip.search.root import Ranks
from coachwhip.search.scores import MAX_PLY
from coachwhip.search.state import Shared

BUCKETS = 1 << 20
# In place of the defender's move, where the rules have drawn the game.
DRAWN = 0xFFFF
# Odd, and with its bits well mixed, to tell apart the questions about one position.
KEY_STEP = 0x5851_F42D_4C95_7F2D
CHECK_PRIORITY = 1 << 40
GAIN_PRIORITY = 1 << 24


class ProvedMove(Record):
    key: Key
    move: Move
    plies: U8
    is_mate: Bool


class ProvedMoves(Record):
    deepest: ProvedMove
    latest: ProvedMove


class Prover(Record):
    table: Annotated[Array[ProvedMoves], BUCKETS]
    nodes: Int
    node_limit: Int
    # Once this is set, every result on the way back up is meaningless.
    has_stopped: Bool
    # The positions that one more visit would draw.
    repeated: Span[Key]
    # By plies left: the move that last succeeded.
    killers: Annotated[Array[Move], MAX_PLY + 1]
    # By plies left, odd or even, and by origin and target: how often a move has succeeded.
    successes: Annotated[Array[Array[Int]], 2, 4096]


@kernel
def successful_move(prover: Prover, shared: Shared, position: Position, plies: Int) -> Move:
    """The attacker's move that mates in time, or the defender's that does not allow it.

    NO_MOVE if there is none.
    """
    is_attacker = plies & 1 == 1
    prover.nodes += 1
    if shared.stop or prover.nodes >= prover.node_limit:
        prover.has_stopped = True
    if prover.has_stopped or is_drawn(prover, position):
        return NO_MOVE if is_attacker else DRAWN
    if plies == 0 or position.halfmove_clock >= FIFTY_MOVES:
        return NO_MOVE if is_attacker else any_defence(position)
    if plies == 1:
        return try_moves(prover, shared, position, plies, NO_MOVE)

    # The fifty-move count is part of the question only where it can run out in time.
    count = position.halfmove_clock + 1 if position.halfmove_clock + plies > FIFTY_MOVES else 0
    key = position.key ^ unsigned(2 * count + is_attacker) * KEY_STEP
    answers = prover.table[multiply_high(key, BUCKETS)]
    known = answers.deepest if answers.deepest.key == key else answers.latest
    if known.key == key and (known.plies <= plies if known.is_mate else known.plies >= plies):
        return known.move

    move = try_moves(prover, shared, position, plies, known.move if known.key == key else NO_MOVE)
    if not prover.has_stopped:
        is_deepest = answers.deepest.key == key or plies >= answers.deepest.plies
        answer = answers.deepest if is_deepest else answers.latest
        answer.key, answer.move, answer.plies = key, move, plies
        answer.is_mate = (move != NO_MOVE) == is_attacker
    return move


@kernel
def is_drawn(prover: Prover, position: Position) -> Bool:
    for index in range(len(prover.repeated)):
        if prover.repeated[index] == position.key:
            return True
    return lacks_mating_material(position)


@kernel
def any_defence(position: Position) -> Move:
    """For when only a mate that is on the board counts."""
    moves = local(MoveList)
    list_legal_moves(position, moves)
    if moves.count:
        return moves.moves[0]
    return NO_MOVE if position.checkers else DRAWN


@kernel
def try_moves(prover: Prover, shared: Shared, position: Position, plies: Int, hint: Move) -> Move:
    """The hint and the killer go first, as they often spare the listing of the others."""
    killer, moves, ranks = prover.killers[plies], local(MoveList), local(Ranks)
    if is_legal(position, hint) and succeeds(prover, shared, position, plies, hint):
        return hint
    is_worth_a_try = killer != hint and is_legal(position, killer)
    if is_worth_a_try and succeeds(prover, shared, position, plies, killer):
        return killer

    list_legal_moves(position, moves)
    if not (moves.count or position.checkers or plies & 1):
        return DRAWN
    count = 0
    for index in range(moves.count):
        move = moves.moves[index]
        if move != hint and move != killer and (plies > 1 or may_check(position, move)):
            ranks.of[count] = priority_of(prover, position, plies, move) * MAX_MOVES + index
            count += 1
    for remaining in range(count, 0, -1):
        move = moves.moves[take_highest(ranks, remaining) & (MAX_MOVES - 1)]
        if succeeds(prover, shared, position, plies, move):
            return move
    return NO_MOVE


@kernel
def succeeds(prover: Prover, shared: Shared, position: Position, plies: Int, move: Move) -> Bool:
    if prover.has_stopped:
        return False
    child = local(Position)
    copy_make(position, move, child)
    if plies == 1 and not child.checkers:
        return False
    if successful_move(prover, shared, child, plies - 1) != NO_MOVE:
        return False
    prover.killers[plies] = move
    prover.successes[plies & 1][move & 4095] += 1
    return True


@kernel
def may_check(position: Position, move: Move) -> Bool:
    """True of every check, and of some other moves."""
    lines_to_king = SLIDER_RAYS[QUEEN][king_square(position, position.side ^ 1)]
    may_uncover = contains(lines_to_king, origin_of(move))
    return may_uncover or flag_of(move) != NORMAL or checks_directly(position, move)


@kernel
def priority_of(prover: Prover, position: Position, plies: Int, move: Move) -> Int:
    """Checks leave the fewest replies, whichever side gives them."""
    priority = CHECK_PRIORITY * checks_directly(position, move)
    priority += GAIN_PRIORITY * immediate_gain(position, move)
    return priority + prover.successes[plies & 1][move & 4095]


@kernel
def take_highest(ranks: Ranks, count: Int) -> Int:
    best = 0
    for index in range(1, count):
        if ranks.of[index] > ranks.of[best]:
            best = index
    highest, ranks.of[best] = ranks.of[best], ranks.of[count - 1]
    return highest
