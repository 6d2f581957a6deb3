"""The root: one pass over its moves, which keep their values and lines between passes."""

from typing import Annotated

from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import is_fifty_move_draw, is_repetition, lacks_mating_material
from coachwhip.board.legality import is_legal
from coachwhip.board.movegen import has_legal_move, list_legal_moves
from coachwhip.board.moves import MAX_MOVES, NO_MOVE, Move, MoveList
from coachwhip.board.position import Position
from coachwhip.board.see import immediate_gain
from coachwhip.board.zobrist import Key
from coachwhip.evaluation.accumulator import clear_refresh_cache, start_from
from coachwhip.evaluation.inference import evaluate
from coachwhip.native.intrinsics import clear, copy, local, part, require
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Array, Bool, Int, Record, Span
from coachwhip.search import selectivity as rules
from coachwhip.search import tunables as tune
from coachwhip.search.history import MAX_HISTORY, history_of
from coachwhip.search.history_updates import TriedMoves, learn_from_cutoff, note_tried
from coachwhip.search.negamax import negamax, search_child
from coachwhip.search.safety import material_at_stake
from coachwhip.search.scores import INFINITY, NO_VALUE, Value
from coachwhip.search.state import NO_ARRIVALS, RootMove, Shared, Variation, Worker
from coachwhip.search.transposition_table import (
    EXACT,
    LOWER_BOUND,
    NO_BOUND,
    UPPER_BOUND,
    Entry,
    probe_tt,
)
from coachwhip.search.tree import (
    evaluate_node,
    expect_move,
    join_best_line,
    make_move,
    note_threats,
    store_in_tt,
    undo_move,
    update_pv,
)


class Ranks(Record):
    """Numbers to sort moves by, each with its move in the low sixteen bits."""

    of: Annotated[Array[Int], MAX_MOVES]


@kernel
def reset_worker(worker: Worker) -> None:
    """For a new game or a new network."""
    clear(worker.histories)
    clear_refresh_cache(worker.accumulators)
    worker.found[0].value = NO_VALUE


@kernel
def static_evaluation(worker: Worker, shared: Shared, position: Position) -> Value:
    start_from(worker.accumulators, shared.network, position)
    return evaluate(worker.accumulators, shared.network, position)


@kernel
def set_root(
    worker: Worker, shared: Shared, position: Position, earlier_keys: Span[Key], moves: Span[Move]
) -> None:
    """The keys are those of the game's positions before this one, oldest first."""
    worker.nodes = worker.tablebase_hits = worker.leaf_count = worker.first_null_move_ply = 0
    worker.may_stop = worker.has_stopped = worker.is_glancing = False
    worker.root_index = len(earlier_keys)
    for index in range(len(earlier_keys)):
        worker.keys[index] = earlier_keys[index]
    worker.keys[worker.root_index] = position.key
    for ply in range(len(worker.line)):
        worker.line[ply].cutoffs = 0

    root, former = worker.line[0], worker.found[0].value
    was_opponents = former != NO_VALUE and root.position.side != position.side
    worker.former_value = -former if was_opponents else former
    root.position = position
    root.arrivals = NO_ARRIVALS
    root.reversible_plies = position.halfmove_clock
    root.is_pv = root.tt_pv = root.is_improving = True
    note_threats(root)
    start_from(worker.accumulators, shared.network, position)

    worker.root_move_count, worker.current_root_move = len(moves), 0
    for index in range(len(moves)):
        candidate = worker.root_moves[index]
        candidate.move, candidate.nodes = moves[index], 0
        expect_move(shared, root, moves[index])


@kernel
def order_root_moves(worker: Worker, first: Int, end: Int) -> None:
    """Safe moves first. Among equal values the first is played, so this matters most when a rule
    makes every move a draw: the host may not enforce it, and nothing should be given away."""
    root, ranks = worker.line[0], local(Ranks)
    for index in range(first, end):
        move = worker.root_moves[index].move
        safety = material_at_stake(root.position, move) * MAX_HISTORY
        safety += history_of(worker.histories, root, move)
        ranks.of[index] = (safety * MAX_MOVES - index) << 16 | move
    sort_descending(part(ranks.of, first, end - first))
    for index in range(first, end):
        worker.root_moves[index].move = ranks.of[index] & 0xFFFF


@kernel
def sort_descending(numbers: Span[Int]) -> None:
    for index in range(1, len(numbers)):
        held, place = numbers[index], index
        while place > 0 and held > numbers[place - 1]:
            numbers[place] = numbers[place - 1]
            place -= 1
        numbers[place] = held


@kernel
def outranks(one: RootMove, other: RootMove) -> Bool:
    """Of two moves that were refuted, the one whose refutation took more work is the likelier."""
    if one.value == other.value == -INFINITY:
        return one.nodes > other.nodes
    return one.value > other.value


@kernel
def sort_root_moves(worker: Worker, first: Int, end: Int) -> None:
    """Best first. Stable, so that of equal moves the earlier is still played."""
    held, moves = local(RootMove), worker.root_moves
    for index in range(first + 1, end):
        if outranks(moves[index], moves[index - 1]):
            copy(held, moves[index])
            place = index
            while place > first and outranks(held, moves[place - 1]):
                moves[place] = moves[place - 1]
                place -= 1
            moves[place] = held


@kernel
def search_root(
    worker: Worker, shared: Shared, first: Int, end: Int, alpha: Value, beta: Value, depth: Int
) -> Value:
    """Find the best of the root moves from `first` to before `end`, and bring it to `first`.

    If the search is stopped, a move that was seen to beat the others is still brought forward.
    Otherwise `first` is left with NO_BOUND.
    """
    root, entry, tried = worker.line[0], local(Entry), local(TriedMoves)
    probe_tt(shared.table, root.position, 0, entry)
    evaluate_node(worker, shared, root, entry)
    root.follows_pv = depth > 1
    worker.selective_depth = worker.line[1].cutoffs = worker.line[2].cutoffs = tried.count = 0
    for index in range(first, end):
        worker.root_moves[index].value, worker.root_moves[index].bound = -INFINITY, NO_BOUND

    best_value = -INFINITY
    for index in range(first, end):
        worker.current_root_move = index
        candidate, nodes_before = worker.root_moves[index], worker.nodes
        root.move_count = index - first + 1
        child = make_move(worker, shared, root, candidate.move)
        value, child_depth = INFINITY, depth - 1
        if index > first and depth > 1:
            # Without history: every root move but one is blamed at every depth.
            reduction = rules.late_move_reduction(root, child, 0, depth, root.move_count)
            reduction -= tune.REDUCTION_ROOT
            value, child_depth = search_child(
                worker, shared, child, alpha, best_value, child_depth, reduction, False
            )
        if value > alpha:
            join_best_line(worker, root, child)
            value = -negamax(worker, shared, child, -beta, -alpha, child_depth, False)
        undo_move(worker)
        require(worker.accumulators.top == 0)
        candidate.nodes += worker.nodes - nodes_before
        if worker.has_stopped:
            break

        best_value = max(best_value, value)
        if index == first or value > alpha:
            worker.changes_of_mind += first == 0 and index > 0
            update_pv(root, candidate.move, child)
            candidate.value, candidate.variation = value, root.variation
            candidate.bound = (
                UPPER_BOUND if value <= alpha else LOWER_BOUND if value >= beta else EXACT
            )
            candidate.selective_depth = worker.selective_depth
        if value <= alpha:
            note_tried(tried, candidate.move)
        alpha = max(alpha, value)
        if alpha >= beta:
            break

    sort_root_moves(worker, first, end)
    best = worker.root_moves[first]
    if not worker.has_stopped and best.bound & LOWER_BOUND:
        if not worker.is_glancing:
            learn_from_cutoff(worker.histories, root, best.move, tried, depth)
        if first == 0:  # Some moves may be left out of the search, so this is only a lower bound.
            store_in_tt(shared, root, entry, best.move, best.value, LOWER_BOUND, depth)
    return best_value


@kernel
def ends_in_draw(position: Position, keys: Span[Key]) -> Bool:
    """The keys are the game's, with room at the end for this position's."""
    now = len(keys) - 1
    keys[now] = position.key
    is_repeated = is_repetition(keys, now, position.halfmove_clock, 0)
    return is_repeated or is_fifty_move_draw(position) or lacks_mating_material(position)


@kernel
def end_at_draw(worker: Worker, variation: Variation) -> Bool:
    """Cut a line from the root short where the rules draw it. Returns whether it ends in mate."""
    position, parent = local(Position), local(Position)
    copy(position, worker.line[0].position)
    for ply in range(1, variation.length + 1):
        copy(parent, position)
        copy_make(parent, variation.moves[ply - 1], position)
        if ends_in_draw(position, part(worker.keys, 0, worker.root_index + ply + 1)):
            variation.length = ply
            return False
    return position.checkers != 0 and not has_legal_move(position)


@kernel
def guess_reply(shared: Shared, before: Position, move: Move, keys: Span[Key]) -> Move:
    """To ponder on: the table's reply, or else the safest, or NO_MOVE if the move ends the game.

    The keys are those of the earlier positions, with room for two more.
    """
    position, entry, replies = local(Position), local(Entry), local(MoveList)
    copy_make(before, move, position)
    keys[len(keys) - 2] = before.key
    if ends_in_draw(position, keys):
        return NO_MOVE
    probe_tt(shared.table, position, 0, entry)
    if is_legal(position, entry.move):
        return entry.move
    list_legal_moves(position, replies)
    best, most = NO_MOVE, -INFINITY
    for index in range(replies.count):
        reply = replies.moves[index]
        if immediate_gain(position, reply) > most:
            material = material_at_stake(position, reply)
            if material > most:
                best, most = reply, material
    return best
