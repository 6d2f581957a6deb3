"""Past the horizon, search only captures, evasions and a few checks until the position is quiet."""

from coachwhip.board.bitboards import has_several
from coachwhip.board.legality import is_legal
from coachwhip.board.moves import NO_MOVE, Move, is_promotion, promoted_kind, target_of
from coachwhip.board.pieces import QUEEN
from coachwhip.board.position import checks_directly, is_noisy
from coachwhip.board.see import see_at_least
from coachwhip.evaluation.inference import evaluate
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Int
from coachwhip.search import tunables as tune
from coachwhip.search.cycles import has_upcoming_repetition
from coachwhip.search.history import earlier_arrival
from coachwhip.search.move_picker import (
    ALL_QUIET,
    NO_QUIET,
    ONLY_CHECKS,
    MovePicker,
    next_move,
    start_picking,
    upcoming_move,
)
from coachwhip.search.scores import DRAW, MATE, MAX_PLY, NO_VALUE, Value, is_loss, is_win
from coachwhip.search.state import NO_ARRIVAL, Node, Shared, Worker
from coachwhip.search.transposition_table import LOWER_BOUND, UPPER_BOUND, Entry, probe_tt, proves
from coachwhip.search.tree import (
    evaluate_node,
    expect_if_any,
    expect_move,
    is_draw,
    make_move,
    must_stop,
    note_threats,
    probe_tablebases,
    store_in_tt,
    undo_move,
    update_pv,
)

# With many queens on the board, captures alone would branch for minutes.
RECAPTURES_ONLY_AFTER = 6
# When this search stands in for several plies, it tries safe quiet checks first. Otherwise a null
# move or razoring would hide a mate in one after any sacrifice.
WITH_CHECKS = -1
MOST_DOUBT = 30  # In the units of an exchange.


@inline_kernel
def needs_every_evasion(node: Node) -> Bool:
    """Or a check might seem to win a blocker, or to drive a bare king from its corner."""
    return node.is_pv or not has_several(node.position.by_colour[node.position.side])


@inline_kernel
def is_hopeless(node: Node, move: Move, alpha: Value, tried: Int, plies: Int) -> Bool:
    position = node.position
    if not is_noisy(position, move):
        is_wanted = (
            needs_every_evasion(node) if position.checkers else checks_directly(position, move)
        )
        return not (is_wanted and see_at_least(position, move, 0))
    if is_promotion(move) and promoted_kind(move) != QUEEN:
        return True
    last = earlier_arrival(node, 1)
    is_urgent = is_promotion(move) or (last != NO_ARRIVAL and target_of(move) == last & 63)
    if not is_urgent and (tried >= tune.QUIESCENCE_FREE_MOVES or plies >= RECAPTURES_ONLY_AFTER):
        return True
    # The further below alpha, the more a capture must win. A large correction makes that less sure.
    needed = -tune.QUIESCENCE_LOSS - min(abs(node.correction) // 2, MOST_DOUBT)
    if not position.checkers and not is_win(alpha):
        needed += (alpha - node.static_eval) * tune.QUIESCENCE_SHORTFALL_PERCENT // 100
    return not see_at_least(position, move, needed)


@kernel
def qsearch(
    worker: Worker, shared: Shared, node: Node, alpha: Value, beta: Value, plies: Int
) -> Value:
    """`plies` counts from the horizon, or is WITH_CHECKS."""
    position = node.position
    node.variation.length = 0
    if node.is_pv:
        worker.selective_depth = max(worker.selective_depth, node.ply)
    if must_stop(worker, shared) or is_draw(worker, node):
        return DRAW
    if node.ply >= MAX_PLY:  # There is no room for another move, but a lead is still a lead.
        return evaluate(worker.accumulators, shared.network, position)
    if alpha < DRAW and node.reversible_plies >= 3 and has_upcoming_repetition(worker, node):
        alpha = DRAW
        if alpha >= beta:
            return alpha

    value = probe_tablebases(worker, shared, node, alpha, beta, 1)
    if value != NO_VALUE:
        return value

    entry = local(Entry)
    probe_tt(shared.table, position, node.ply, entry)
    # That no capture helps says nothing of the checks, so such a result counts as shallower.
    depth = 0 if position.checkers or plies == WITH_CHECKS else -1
    is_thorough = entry.depth >= depth or entry.value >= beta
    if not node.is_pv and proves(entry, beta) and is_thorough:
        return entry.value
    node.tt_pv = entry.tt_pv

    # Stand pat: out of check, the side to move need not capture at all.
    best_value = evaluate_node(worker, shared, node, entry)
    if position.checkers:
        best_value = -MATE + node.ply
        note_threats(node)
    elif best_value >= beta:
        if not entry.bound:
            store_in_tt(shared, node, entry, NO_MOVE, best_value, LOWER_BOUND, 0)
        return best_value
    alpha = max(alpha, best_value)

    picker = local(MovePicker)
    wanted = ALL_QUIET if position.checkers else ONLY_CHECKS if plies == WITH_CHECKS else NO_QUIET
    is_wanted = wanted != NO_QUIET or is_noisy(position, entry.move)
    first = entry.move if is_wanted and is_legal(position, entry.move) else NO_MOVE
    start_picking(picker, first, wanted)
    best_move, tried = NO_MOVE, 0
    while alpha < beta:
        move = next_move(picker, worker.histories, node)
        if move == NO_MOVE:
            break
        expect_move(shared, node, move)
        # Until one move escapes mate, none may be skipped.
        if not is_loss(best_value):
            if position.checkers and not needs_every_evasion(node):
                picker.wanted = NO_QUIET
            if is_hopeless(node, move, alpha, tried, plies):
                continue
        tried += 1
        child = make_move(worker, shared, node, move)
        child.is_pv = node.is_pv
        expect_if_any(shared, node, upcoming_move(picker))
        value = -qsearch(worker, shared, child, -beta, -alpha, plies + 1)
        undo_move(worker)
        if worker.has_stopped:
            return DRAW
        best_value = max(best_value, value)
        if value > alpha:
            alpha, best_move = value, move
            if node.is_pv:
                update_pv(node, move, child)

    bound = LOWER_BOUND if best_value >= beta else UPPER_BOUND
    store_in_tt(shared, node, entry, best_move, best_value, bound, depth)
    return best_value
