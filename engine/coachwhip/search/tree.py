"""Walking the tree: what every kind of node does on the way down and back up."""

from coachwhip.board.copy_make import copy_make, copy_make_null, likely_key_after
from coachwhip.board.draws import is_fifty_move_draw, is_repetition, lacks_mating_material
from coachwhip.board.moves import NO_MOVE, Move, origin_of
from coachwhip.board.pieces import NO_PIECE
from coachwhip.board.position import count_pieces, is_noisy, threats_in
from coachwhip.evaluation.accumulator import STACK_HEIGHT, pop_move, push_move
from coachwhip.evaluation.inference import evaluate
from coachwhip.evaluation.network import MAX_EVALUATION
from coachwhip.native.intrinsics import local, require
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Int
from coachwhip.search.correction import correct_static_eval, prefetch_corrections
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
from coachwhip.search.state import ARRIVAL_BITS, NO_ARRIVAL, Node, Shared, Worker
from coachwhip.search.transposition_table import Entry, prefetch_bucket, proves, store, table_key
from coachwhip.tablebase.outcomes import DRAWN, MATED, MATING, UNKNOWN, WINNING
from coachwhip.tablebase.probe import probe_tables


@inline_kernel
def must_stop(worker: Worker, shared: Shared) -> Bool:
    """Once this is true, every value on the way back up is meaningless."""
    if (shared.stop or worker.nodes >= worker.node_limit) and worker.may_stop:
        worker.has_stopped = True
    return worker.has_stopped


@inline_kernel
def link_child(worker: Worker, shared: Shared, node: Node, child: Node, arrival: Int) -> None:
    child.ply = node.ply + 1
    child.arrivals = node.arrivals << ARRIVAL_BITS | arrival
    child.reduced_by = 0
    child.is_pv = child.follows_pv = False
    child.variation.length = 0
    worker.keys[worker.root_index + child.ply] = child.position.key
    worker.nodes += 1
    prefetch_corrections(shared.corrections, worker.histories, child)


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
def make_move(worker: Worker, shared: Shared, node: Node, move: Move) -> Node:
    """Make the move. Each call counts as one node."""
    child = worker.line[node.ply + 1]
    node.move, node.is_move_quiet = move, not is_noisy(node.position, move)
    copy_make(node.position, move, child.position)
    push_move(worker.accumulators, child.position)
    link_child(worker, shared, node, child, arrival_of(node.position, move))
    require(worker.accumulators.top <= child.ply <= MAX_PLY < STACK_HEIGHT)
    child.reversible_plies = min(node.reversible_plies + 1, child.position.halfmove_clock)
    return child


@inline_kernel
def join_best_line(worker: Worker, node: Node, child: Node) -> None:
    """The move just made is about to get the whole window."""
    last = worker.found[worker.aspiration.line].variation
    child.is_pv = True
    child.follows_pv = (
        node.follows_pv and node.ply < last.length and last.moves[node.ply] == node.move
    )


@inline_kernel
def undo_move(worker: Worker) -> None:
    pop_move(worker.accumulators)


@kernel
def make_null_move(worker: Worker, shared: Shared, node: Node) -> Node:
    """No piece moves, so there is nothing to `undo_move` from."""
    child = worker.line[node.ply + 1]
    node.move, node.is_move_quiet = NO_MOVE, False
    copy_make_null(node.position, child.position)
    prefetch_bucket(shared.table, child.position.key)
    link_child(worker, shared, node, child, NO_ARRIVAL)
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
def probe_tablebases(
    worker: Worker, shared: Shared, node: Node, alpha: Value, beta: Value, depth: Int
) -> Value:
    """NO_VALUE if the tablebases do not settle it."""
    tables = shared.tablebases
    if count_pieces(node.position) > tables.most_pieces or node.position.castling_rooks:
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
def evaluate_node(worker: Worker, shared: Shared, node: Node, entry: Entry) -> Value:
    """Set the static evaluation, and return it or the TT's better estimate. NO_VALUE in check."""
    if node.position.checkers:
        node.static_eval, node.correction = NO_VALUE, 0
        return NO_VALUE
    if entry.evaluation == NO_VALUE:
        entry.evaluation = evaluate(worker.accumulators, shared.network, node.position)
        if worker.leaf_count < len(worker.leaves):
            worker.leaves[worker.leaf_count] = node.position
            worker.leaf_count += 1
    correct_static_eval(shared.corrections, worker.histories, node, entry.evaluation)
    if proves(entry, node.static_eval) and abs(entry.value) <= MAX_EVALUATION:
        return entry.value
    return node.static_eval


@kernel
def store_in_tt(
    shared: Shared, node: Node, found: Entry, move: Move, value: Value, bound: Int, depth: Int
) -> None:
    """Store a node's result, with the evaluation that is in the entry `found` for it."""
    entry = local(Entry)
    entry.move, entry.value, entry.bound, entry.depth = move, value, bound, depth
    entry.evaluation, entry.tt_pv = found.evaluation, node.tt_pv
    store(shared.table, table_key(node.position), node.ply, entry)


@kernel
def update_pv(node: Node, move: Move, child: Node) -> None:
    node.variation.moves[0] = move
    for index in range(child.variation.length):
        node.variation.moves[index + 1] = child.variation.moves[index]
    node.variation.length = child.variation.length + 1
