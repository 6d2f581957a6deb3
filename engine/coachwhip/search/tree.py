"""Walking the tree: what every kind of node does on the way down and back up."""

from coachwhip.board.draws import is_fifty_move_draw, is_repetition, lacks_mating_material
from coachwhip.board.making import likely_key_after, make_move, make_null_move
from coachwhip.board.moves import NO_MOVE, Move, origin_of
from coachwhip.board.pieces import NO_PIECE
from coachwhip.board.position import count_men, is_noisy, threats_in
from coachwhip.evaluation.accumulator import STACK_HEIGHT, pop_move, push_move
from coachwhip.evaluation.inference import evaluate
from coachwhip.evaluation.network import MAX_EVALUATION
from coachwhip.native.intrinsics import local, require
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Int
from coachwhip.search.correction import prefetch_corrections, set_static_value
from coachwhip.search.history import arrival_of
from coachwhip.search.scores import (
    DRAW,
    LEAST_MATE,
    MATE,
    MAX_PLY,
    NO_VALUE,
    TABLEBASE_WIN,
    Value,
)
from coachwhip.search.state import NO_ARRIVAL, Node, Shared, Worker
from coachwhip.search.table import Entry, prefetch_bucket, proves, store, table_key
from coachwhip.tablebase.outcomes import DRAWN, MATED, MATING, UNKNOWN, WINNING
from coachwhip.tablebase.probing import probe_tables


@inline_kernel
def must_stop(worker: Worker, shared: Shared) -> Bool:
    """Once this is true, every value on the way back up is meaningless."""
    if (shared.stop or worker.nodes >= worker.node_limit) and worker.may_stop:
        worker.has_stopped = True
    return worker.has_stopped


@inline_kernel
def link_child(worker: Worker, node: Node, child: Node, arrival: Int) -> None:
    child.ply = node.ply + 1
    child.arrivals = node.arrivals << 16 | arrival
    child.reduced_by = 0
    child.is_principal = False
    child.variation.length = 0
    worker.keys[worker.root_index + child.ply] = child.position.key
    worker.nodes += 1
    prefetch_corrections(worker.histories, child)


@inline_kernel
def expect_move(shared: Shared, node: Node, move: Move) -> None:
    """Fetch its table entry now: main memory is slower than deciding whether to search it."""
    prefetch_bucket(shared.table, likely_key_after(node.position, move))


@inline_kernel
def expect_if_any(shared: Shared, node: Node, move: Move) -> None:
    """For a move that may be none, or another position's."""
    if move != NO_MOVE and node.position.piece_on[origin_of(move)] != NO_PIECE:
        expect_move(shared, node, move)


@kernel
def descend(worker: Worker, shared: Shared, node: Node, move: Move) -> Node:
    """Make the move. Each call counts as one node."""
    child = worker.line[node.ply + 1]
    node.move, node.is_move_quiet = move, not is_noisy(node.position, move)
    make_move(node.position, move, child.position)
    push_move(worker.accumulators, child.position)
    link_child(worker, node, child, arrival_of(node.position, move))
    require(worker.accumulators.top <= child.ply <= MAX_PLY < STACK_HEIGHT)
    child.reversible_plies = min(node.reversible_plies + 1, child.position.halfmove_clock)
    return child


@inline_kernel
def ascend(worker: Worker) -> None:
    pop_move(worker.accumulators)


@kernel
def skip_turn(worker: Worker, shared: Shared, node: Node) -> Node:
    """No piece moves, so there is nothing to `ascend` from."""
    child = worker.line[node.ply + 1]
    node.move, node.is_move_quiet = NO_MOVE, False
    make_null_move(node.position, child.position)
    prefetch_bucket(shared.table, child.position.key)
    link_child(worker, node, child, NO_ARRIVAL)
    child.reversible_plies = 0
    return child


@inline_kernel
def note_threats(node: Node) -> None:
    """Needed before quiet moves are listed, and before their history is read or changed."""
    node.threats = threats_in(node.position)


@inline_kernel
def is_draw(worker: Worker, node: Node) -> Bool:
    return (
        is_repetition(worker.keys, worker.root_index + node.ply, node.reversible_plies, node.ply)
        or is_fifty_move_draw(node.position)
        or lacks_mating_material(node.position)
    )


@inline_kernel
def look_up_ending(
    worker: Worker, shared: Shared, node: Node, alpha: Value, beta: Value, depth: Int
) -> Value:
    """NO_VALUE if the tablebases do not settle it."""
    tables = shared.tablebases
    if count_men(node.position) > tables.most_men or node.position.castling_rooks:
        return NO_VALUE
    outcome, plies = probe_tables(tables, node.position, depth)
    if outcome == UNKNOWN:
        return NO_VALUE
    worker.tablebase_hits += 1
    if outcome == DRAWN:
        return DRAW
    if outcome == MATING:
        return MATE - node.ply - plies
    if outcome == MATED:
        return -MATE + node.ply + plies
    # A win without a distance is a bound. Once a mate is in sight, search on for a shorter one.
    if outcome == WINNING:
        return TABLEBASE_WIN - node.ply if alpha < LEAST_MATE else NO_VALUE
    return node.ply - TABLEBASE_WIN if beta > -LEAST_MATE else NO_VALUE


@inline_kernel
def assess(worker: Worker, shared: Shared, node: Node, entry: Entry) -> Value:
    """Set the static value, and return it or the table's better estimate. NO_VALUE in check."""
    if node.position.checkers:
        node.static_value, node.correction = NO_VALUE, 0
        return NO_VALUE
    if entry.evaluation == NO_VALUE:
        entry.evaluation = evaluate(worker.accumulators, shared.network, node.position)
    set_static_value(worker.histories, node, entry.evaluation)
    if proves(entry, node.static_value) and abs(entry.value) <= MAX_EVALUATION:
        return entry.value
    return node.static_value


@kernel
def remember(
    shared: Shared, node: Node, found: Entry, move: Move, value: Value, bound: Int, depth: Int
) -> None:
    """Store a node's result, with the evaluation that is in the entry `found` for it."""
    entry = local(Entry)
    entry.move, entry.value, entry.bound, entry.depth = move, value, bound, depth
    entry.evaluation, entry.was_principal = found.evaluation, node.was_principal
    store(shared.table, table_key(node.position), node.ply, entry)


@kernel
def adopt_variation(node: Node, move: Move, child: Node) -> None:
    node.variation.moves[0] = move
    for index in range(child.variation.length):
        node.variation.moves[index + 1] = child.variation.moves[index]
    node.variation.length = child.variation.length + 1
