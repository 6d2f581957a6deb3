"""What a search of the tree carries with it."""

from coachwhip.board.moves import Move, MoveList, append
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import AtomicInt, Bool, Int, Record
from coachwhip.study.memo import Memo


class TreeSearch(Record):
    nodes: Int
    parents: Int  # The nodes whose moves minimax tried.
    node_limit: AtomicInt  # Past it, every search unwinds with a meaningless value.
    orders_moves: Bool
    uses_table: Bool
    quiesces: Bool
    root_depth: Int  # Zero without iterative deepening.
    last_line: MoveList  # From the iteration before, if there was one.
    table: Memo


@kernel
def join(line: MoveList, move: Move, rest: MoveList) -> None:
    line.count = 0
    append(line, move)
    for index in range(rest.count):
        append(line, rest.moves[index])
