"""The players of an ending. Each is called with a game, and answers with a move."""

import numbers
import reprlib
from array import array
from collections.abc import Callable

import chess

from coachwhip.board.conversion import board_from
from coachwhip.board.moves import Move
from coachwhip.board.pieces import Kind
from coachwhip.board.position import Position
from coachwhip.errors import FileError, SettingError
from coachwhip.native.layout import size_of
from coachwhip.native.memory import reserve, span_of
from coachwhip.study.endings.cost_minimax import INFINITY, CostSearch, cheapest_move
from coachwhip.study.endings.defence import NEVER, Oracle, most_stubborn_move, plies_left
from coachwhip.study.endings.montecarlo import Branch, Tree, most_tried_move
from coachwhip.study.endings.own_costs import CostSheet
from coachwhip.study.endings.placements import PLACEMENTS, place
from coachwhip.study.endings.playouts import Playout
from coachwhip.study.memo import new_memo
from coachwhip.study.program import STUDY
from coachwhip.tablebase.dtm import shelve
from coachwhip.tablebase.folders import shipped_tables

MAX_DEPTH = 20
LARGEST_MEMO = 1 << 22  # 128 MB, from depth 12 on.
TREE_SIZE = 1 << 20
MAX_COST = INFINITY / 10


class PerfectDefence:
    def __init__(self) -> None:
        def refuse(reason: str) -> None:
            raise FileError(reason.partition("; ")[0] + "; install Coachwhip again")

        self._oracle = Oracle(shelf=shelve(shipped_tables(refuse)))

    def __call__(self, game: Playout) -> Move:
        return STUDY[most_stubborn_move](self._oracle, game.position)

    def moves_to_mate(self, position: Position) -> int | None:
        """White's moves, if both sides are perfect. None if the position is drawn."""
        plies = STUDY[plies_left](self._oracle, position)
        return None if plies == NEVER else (plies + 1) // 2


class OwnCost:
    """A student's function, and the sheet of its answers. It sees each position once at most."""

    def __init__(self, function: Callable[[chess.Board], float], kind: Kind) -> None:
        self._function, self._kind = function, kind
        self._costs, self._wanted = array("d", [0]) * PLACEMENTS, array("i", [0]) * PLACEMENTS
        self.sheet = CostSheet(
            costs=span_of(self._costs),
            was_asked=span_of(bytearray(PLACEMENTS)),
            wanted=span_of(self._wanted),
        )

    def fill_in(self, count: int) -> None:
        position = Position()
        for placement in self._wanted[:count]:
            STUDY[place](position, self._kind, placement)
            cost = self._function(board_from(position))
            if not isinstance(cost, numbers.Real) or cost != cost:
                fen = board_from(position).fen()
                raise SettingError(f"the cost of {fen} is {reprlib.repr(cost)}, not a number")
            self._costs[placement] = max(-MAX_COST, min(cost, MAX_COST))


class MinimaxPlayer:
    """Its memo lasts from move to move, which changes the nodes but never the choice."""

    def __init__(self, depth: int, avoids_repeats: bool, own_cost: OwnCost | None = None) -> None:
        self._depth, self._avoids_repeats, self._own_cost = depth, avoids_repeats, own_cost
        self.search = CostSearch(memo=new_memo(min(1024 << depth, LARGEST_MEMO)))
        if own_cost:
            self.search.sheet = own_cost.sheet

    def __call__(self, game: Playout) -> Move:
        shunned = span_of(array("Q", game.earlier_keys if self._avoids_repeats else []))
        while True:
            move = STUDY[cheapest_move](self.search, game.position, self._depth, shunned)
            if not (self._own_cost and self.search.sheet.wanted_count):
                return move
            self._own_cost.fill_in(self.search.sheet.wanted_count)
            self.search.sheet.wanted_count = 0
            self.forget()

    def forget(self) -> None:
        self.search.memo.era += 1

    def moves_to_mate(self) -> int | None:
        """If the last search saw a mate. They include the move that it chose."""
        depth_left = round(-self.search.value - INFINITY)
        return (self._depth - depth_left + 1) // 2 if depth_left >= 0 else None


class MonteCarloPlayer:
    def __init__(self, nodes: int, seed: int) -> None:
        self._nodes = nodes
        self._tree = Tree(branches=span_of(reserve(TREE_SIZE * size_of(Branch))))
        self._tree.dice.state = seed << 40

    def __call__(self, game: Playout) -> Move:
        return STUDY[most_tried_move](self._tree, game.position, self._nodes)
