"""Negamax with alpha-beta pruning, and the refinements that a `TreeSearch` can turn on.

Each side maximises its own score, which is the opponent's negated. The side to move is already
sure of `alpha` elsewhere, and the opponent can hold it to `beta`. A value between them is exact.
One outside is only a bound, and that is enough: one of the players will avoid this position.
"""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import NO_MOVE, Move, MoveList
from coachwhip.board.position import Position, is_noisy
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Float, Int
from coachwhip.study.memo import UNBOUNDED, note_value, recall
from coachwhip.study.trees.material import final_score, material
from coachwhip.study.trees.move_order import sort_moves
from coachwhip.study.trees.state import TreeSearch, join


@kernel
def alpha_beta(
    search: TreeSearch, position: Position, depth: Int, alpha: Float, beta: Float, line: MoveList
) -> Float:
    if depth == 0 and search.quiesces:
        return qsearch(search, position, depth, alpha, beta, line)
    search.nodes += 1
    line.count = 0
    moves = local(MoveList)
    list_legal_moves(position, moves)
    if moves.count == 0:
        return final_score(position, depth)
    if depth == 0 or search.nodes > search.node_limit:
        return material(position)

    # A value inside the window is searched again, so that its line is whole.
    if search.uses_table:
        known = recall(search.table, position.key, depth)
        if known.at_least >= beta:
            return known.at_least
        if known.at_most <= alpha:
            return known.at_most
    if search.orders_moves:
        sort_moves(position, moves, likely_move(search, position, depth))

    child, rest = local(Position), local(MoveList)
    best = -UNBOUNDED
    for index in range(moves.count):
        copy_make(position, moves.moves[index], child)
        value = -alpha_beta(search, child, depth - 1, -beta, -max(alpha, best), rest)
        if value > best:
            best = value
            join(line, moves.moves[index], rest)
        if best >= beta:
            break  # The cut-off: the moves that are left cannot matter.

    if search.uses_table:
        known = recall(search.table, position.key, depth)
        note_value(known, best, alpha, beta)
        known.best_move = line.moves[0] if best > alpha else NO_MOVE
    return best


@kernel
def likely_move(search: TreeSearch, position: Position, depth: Int) -> Move:
    """What the iteration before preferred: in this position if known, or else at this ply."""
    if search.uses_table:
        earlier = recall(search.table, position.key, depth - 1)
        if earlier.best_move != NO_MOVE:
            return earlier.best_move
    ply = search.root_depth - depth
    return search.last_line.moves[ply] if 0 <= ply < search.last_line.count else NO_MOVE


@kernel
def qsearch(
    search: TreeSearch, position: Position, depth: Int, alpha: Float, beta: Float, line: MoveList
) -> Float:
    """Past the horizon, a side may keep the score that it has, or capture or promote."""
    search.nodes += 1
    line.count = 0
    moves = local(MoveList)
    list_legal_moves(position, moves)
    if moves.count == 0:
        return final_score(position, depth)
    sort_moves(position, moves, NO_MOVE)
    child, rest = local(Position), local(MoveList)
    best = material(position)
    for index in range(moves.count):
        move = moves.moves[index]
        if best >= beta or not is_noisy(position, move) or search.nodes > search.node_limit:
            break
        copy_make(position, move, child)
        value = -qsearch(search, child, depth - 1, -beta, -max(alpha, best), rest)
        if value > best:
            best = value
            join(line, move, rest)
    return best
