"""Plain minimax: every move, to the full depth."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import MoveList
from coachwhip.board.position import Position
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Float, Int
from coachwhip.study.memo import UNBOUNDED
from coachwhip.study.trees.material import final_score, material
from coachwhip.study.trees.state import TreeSearch, join


@kernel
def minimax(
    search: TreeSearch, position: Position, depth: Int, is_max: Bool, line: MoveList
) -> Float:
    """The value for Max, who moves first. The line of best play is left in `line`."""
    search.nodes += 1
    line.count = 0
    moves = local(MoveList)
    list_legal_moves(position, moves)
    if moves.count == 0 or depth == 0 or search.nodes > search.node_limit:
        score = material(position) if moves.count else final_score(position, depth)
        return score if is_max else -score

    search.parents += 1
    child, rest = local(Position), local(MoveList)
    best = -UNBOUNDED if is_max else UNBOUNDED
    for index in range(moves.count):
        copy_make(position, moves.moves[index], child)
        value = minimax(search, child, depth - 1, not is_max, rest)
        if value > best if is_max else value < best:
            best = value
            join(line, moves.moves[index], rest)
    return best
