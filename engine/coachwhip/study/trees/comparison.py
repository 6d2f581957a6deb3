"""One position, searched in each of the five ways."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from statistics import fmean

import chess

from coachwhip.board.conversion import decode_move, position_from
from coachwhip.board.moves import MoveList
from coachwhip.board.random_numbers import Dice
from coachwhip.errors import SettingError
from coachwhip.study.memo import UNBOUNDED, new_memo
from coachwhip.study.program import STUDY
from coachwhip.study.steps import moves_in
from coachwhip.study.trees.alphabeta import alpha_beta
from coachwhip.study.trees.estimate import guess_nodes
from coachwhip.study.trees.material import MATE
from coachwhip.study.trees.minimax import minimax
from coachwhip.study.trees.state import TreeSearch

MAX_DEPTH = 100
MAX_NODES = 10**9  # For the estimate. A search is given up at three times as many.
QUIESCENCE_NODES = 10**7  # What it may take beyond the nodes of minimax.
TYPICAL_SPEED = 1e7  # Nodes a second.
WALKS = 1000
TABLE_SIZE = 1 << 18
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Searched:
    name: str
    depth: int
    value: int
    """In pawns, for the side to move. A mate is MATE plus the depth that was left."""
    nodes: int
    line: list[chess.Move]

    @property
    def branching_factor(self) -> float:
        """The effective one: the b for which b ** depth is the number of nodes."""
        return float(self.nodes ** (1 / self.depth))


def plies_to_mate(value: float, depth: int) -> int | None:
    return depth - (round(abs(value)) - MATE) if abs(value) > MATE / 2 else None


class Comparison:
    def __init__(self, board: chess.Board, depth: int, advance: Callable[[float], None]) -> None:
        """`advance` is told of the nodes searched since its last call."""
        self._board, self._depth, self._advance = board, depth, advance
        self._root = position_from(board, STUDY)
        self._minimax = TreeSearch(node_limit=3 * MAX_NODES)

    @property
    def mean_moves(self) -> float:
        """b: the legal moves in each position that minimax has expanded, on average."""
        return (self._minimax.nodes - 1) / max(1, self._minimax.parents)

    def searches(self) -> Iterator[Searched]:
        """Each adds one idea to the one before."""
        ordered = {"orders_moves": True, "node_limit": 3 * MAX_NODES}
        table = {"uses_table": True, "table": new_memo(TABLE_SIZE)}
        for name, search, method in [
            ("minimax", self._minimax, self._by_minimax),
            ("alpha-beta", TreeSearch(node_limit=3 * MAX_NODES), self._by_alpha_beta),
            ("move ordering", TreeSearch(**ordered), self._by_alpha_beta),
            ("iterative deepening", TreeSearch(**ordered), self._by_deepening),
            ("transposition table", TreeSearch(**ordered, **table), self._by_deepening),
        ]:
            if not (searched := self._run(name, search, method)):
                raise SettingError(f"{name} passed {3 * MAX_NODES:,} nodes: try a smaller depth")
            yield searched

    def with_quiescence(self) -> Searched | None:
        """None if the captures are too many to follow."""
        limit = self._minimax.nodes + QUIESCENCE_NODES
        search = TreeSearch(orders_moves=True, quiesces=True, node_limit=limit)
        return self._run("quiescence", search, self._by_alpha_beta)

    def _by_minimax(self, search: TreeSearch, line: MoveList) -> float:
        return STUDY[minimax](search, self._root, self._depth, True, line)

    def _by_alpha_beta(self, search: TreeSearch, line: MoveList) -> float:
        return STUDY[alpha_beta](search, self._root, self._depth, -UNBOUNDED, UNBOUNDED, line)

    def _by_deepening(self, search: TreeSearch, line: MoveList) -> float:
        """Depth 1, then 2, and so on. Each iteration tries the moves of the last one first."""
        for depth in range(1, self._depth + 1):
            search.root_depth, search.last_line = depth, line
            value = STUDY[alpha_beta](search, self._root, depth, -UNBOUNDED, UNBOUNDED, line)
        return value

    def _run(
        self, name: str, search: TreeSearch, method: Callable[[TreeSearch, MoveList], float]
    ) -> Searched | None:
        line, limit, reported = MoveList(), search.node_limit, 0
        with ThreadPoolExecutor(1) as thread:  # So that this one can still take Ctrl-C.
            try:
                value = thread.submit(method, search, line)
                while wait([value], POLL_SECONDS).not_done:
                    self._advance(search.nodes - reported)
                    reported = search.nodes
            finally:
                search.node_limit = 0
        if search.nodes > limit:
            return None
        moves = [decode_move(move, self._board.chess960) for move in moves_in(line)]
        return Searched(name, self._depth, round(value.result()), search.nodes, moves)


def expected_nodes(board: chess.Board, depth: int) -> float:
    """Of minimax. Raises SettingError if they are too many."""
    root, dice = position_from(board, STUDY), Dice()

    def estimate(plies: int) -> float:
        dice.state = 0
        return fmean(STUDY[guess_nodes](root, plies, dice) for _ in range(WALKS))

    if (nodes := estimate(depth)) > MAX_NODES:
        too_deep = next(plies for plies in range(1, depth + 1) if estimate(plies) > MAX_NODES)
        raise SettingError(
            f"at depth {depth} minimax would visit about {nodes:.1e} nodes, which takes some "
            f"{_duration(nodes / TYPICAL_SPEED)}; the limit is {MAX_NODES:.0e}, so try depth "
            f"{too_deep - 1}"
        )
    return nodes


def _duration(seconds: float) -> str:
    units = [("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)]
    name, length = next((unit for unit in units if seconds >= 2 * unit[1]), ("seconds", 1))
    count = seconds / length
    return f"{count:,.0f} {name}" if count < 1e6 else f"{count:.0e} {name}"
