"""Minimax with alpha-beta and memoisation, where White minimises a cost."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import Move, MoveList
from coachwhip.board.pieces import ROOK, WHITE
from coachwhip.board.position import Position
from coachwhip.board.zobrist import Key
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Float, Int, Record, Span
from coachwhip.study.endings.costs import queen_cost, rook_cost
from coachwhip.study.endings.own_costs import CostSheet, look_up_cost
from coachwhip.study.endings.placements import CHECKMATE, PLAYING, state_on_board
from coachwhip.study.memo import UNBOUNDED, Memo, note_value, recall

# Beyond every cost, yet small enough that a float still tells the nearer of two mates.
INFINITY = 1e15
ALMOST_A_DRAW = INFINITY - 1


class CostSearch(Record):
    memo: Memo
    sheet: CostSheet  # Empty unless the cost is a student's own.
    nodes: Int
    value: Float


@kernel
def cost_of(search: CostSearch, position: Position) -> Float:
    if len(search.sheet.costs):
        return look_up_cost(search.sheet, position)
    return float(rook_cost(position) if position.by_kind[ROOK] else queen_cost(position))


@kernel
def least_cost(
    search: CostSearch, position: Position, depth: Int, alpha: Float, beta: Float
) -> Float:
    """The cost after `depth` plies of best play. Black is sure of `alpha`, and White of `beta`."""
    search.nodes += 1
    state = state_on_board(position)
    if state != PLAYING:
        return -INFINITY - depth if state == CHECKMATE else INFINITY
    if depth == 0:
        return cost_of(search, position)
    if beta <= -INFINITY - (depth - 1):
        return beta  # White has a mate elsewhere that is as near as any here could be.
    known = recall(search.memo, position.key, depth)
    if known.at_least >= beta or known.at_least == known.at_most:
        return known.at_least
    if known.at_most <= alpha:
        return known.at_most

    moves, child = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    best = UNBOUNDED if position.side == WHITE else -UNBOUNDED
    for index in range(moves.count):
        copy_make(position, moves.moves[index], child)
        if position.side == WHITE:
            best = min(best, least_cost(search, child, depth - 1, alpha, min(beta, best)))
            if best <= alpha:
                break
        else:
            best = max(best, least_cost(search, child, depth - 1, max(alpha, best), beta))
            if best >= beta:
                break
    note_value(recall(search.memo, position.key, depth), best, alpha, beta)
    return best


@kernel
def is_among(key: Key, keys: Span[Key]) -> Bool:
    for index in range(len(keys)):  # noqa: SIM110 - a kernel has no generators.
        if keys[index] == key:
            return True
    return False


@kernel
def cheapest_move(search: CostSearch, position: Position, depth: Int, shunned: Span[Key]) -> Move:
    """White's move: the first of those that cost least. Its cost is left in `search.value`."""
    search.nodes, search.value = 1, UNBOUNDED
    moves, child = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    best_move = moves.moves[0]
    for index in range(moves.count):
        copy_make(position, moves.moves[index], child)
        value = ALMOST_A_DRAW
        if not is_among(child.key, shunned):
            value = least_cost(search, child, depth - 1, -UNBOUNDED, search.value)
        if value < search.value:
            search.value, best_move = value, moves.moves[index]
    return best_move
