"""The top of the tree that alpha-beta with move ordering searches, cut down to fit a page."""

from dataclasses import dataclass

import chess

from coachwhip.board.conversion import decode_move, position_from
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import NO_MOVE, MoveList
from coachwhip.study.memo import UNBOUNDED
from coachwhip.study.program import STUDY
from coachwhip.study.steps import after, moves_in
from coachwhip.study.trees.alphabeta import alpha_beta
from coachwhip.study.trees.comparison import MAX_NODES
from coachwhip.study.trees.move_order import sort_moves
from coachwhip.study.trees.state import TreeSearch

PLIES_SHOWN = MOVES_SHOWN = 3


@dataclass(frozen=True)
class Sketch:
    """One position. Its value and window are as its own side to move sees them."""

    san: str
    value: float
    alpha: float
    beta: float
    is_leaf: bool
    children: tuple["Sketch", ...] = ()
    not_shown: int = 0
    """The other moves that were searched."""
    cut_off: int = 0
    """The moves that were not."""


def sketch_tree(board: chess.Board, depth: int) -> Sketch:
    search = TreeSearch(orders_moves=True, node_limit=1000 * MAX_NODES)

    def sketch(board: chess.Board, san: str, ply: int, alpha: float, beta: float) -> Sketch:
        position, moves, line = position_from(board, STUDY), MoveList(), MoveList()
        value = STUDY[alpha_beta](search, position, depth - ply, alpha, beta, line)
        if ply == min(depth, PLIES_SHOWN) or line.count == 0:
            return Sketch(san, value, alpha, beta, is_leaf=line.count == 0)

        # The loop of `alpha_beta` once more, to learn the window that each move was given.
        best_move, alphas, best = line.moves[0], {}, alpha
        STUDY[list_legal_moves](position, moves)
        STUDY[sort_moves](position, moves, NO_MOVE)
        for move in moves_in(moves):
            alphas[move], child = best, after(position, move)
            best = max(best, -STUDY[alpha_beta](search, child, depth - ply - 1, -beta, -best, line))
            if best >= beta:
                break

        others = [move for move in alphas if move != best_move][: MOVES_SHOWN - 1]
        children = []
        for move in (move for move in alphas if move == best_move or move in others):
            later = board.copy(stack=False)
            name = later.san_and_push(decode_move(move, board.chess960))
            children.append(sketch(later, name, ply + 1, -beta, -alphas[move]))
        not_shown, cut_off = len(alphas) - len(children), moves.count - len(alphas)
        return Sketch(san, value, alpha, beta, False, tuple(children), not_shown, cut_off)

    return sketch(board, "start", 0, -UNBOUNDED, UNBOUNDED)
