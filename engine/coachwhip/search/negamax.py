"""Principal-variation search: alpha-beta that expects its first move to be best.

A value at or below alpha is only an upper bound, and one at or above beta a lower bound. Most
nodes get a window of zero width, and so answer yes or no. `cut_node` guesses which.
"""

from coachwhip.board.legality import is_legal
from coachwhip.board.moves import NO_MOVE, Move
from coachwhip.board.position import checks_directly, is_noisy
from coachwhip.board.see import see_at_least
from coachwhip.native.intrinsics import divide, local
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Int
from coachwhip.search import selectivity as rules
from coachwhip.search import tunables as tune
from coachwhip.search.correction import learn_correction, shows_misjudgement
from coachwhip.search.cycles import has_upcoming_repetition
from coachwhip.search.history import earlier_arrival, history_of
from coachwhip.search.history_updates import (
    TriedMoves,
    blame_last_move,
    bonus_for,
    learn_from_cutoff,
    note_tried,
    reward,
    reward_last_move,
    reward_squares,
    reward_surprise,
)
from coachwhip.search.move_picker import (
    ALL_QUIET,
    NO_QUIET,
    MovePicker,
    next_move,
    start_picking,
    upcoming_move,
)
from coachwhip.search.quiescence import WITH_CHECKS, qsearch
from coachwhip.search.scores import (
    DRAW,
    INFINITY,
    MATE,
    MAX_DEPTH,
    MAX_PLY,
    NO_VALUE,
    Value,
    is_decisive,
    is_loss,
    is_win,
)
from coachwhip.search.state import NO_ARRIVAL, Node, Shared, Worker
from coachwhip.search.transposition_table import (
    EXACT,
    LOWER_BOUND,
    NO_BOUND,
    UPPER_BOUND,
    Entry,
    is_proof,
    probe_tt,
)
from coachwhip.search.tree import (
    evaluate_node,
    expect_if_any,
    expect_move,
    is_draw,
    join_best_line,
    make_move,
    make_null_move,
    must_stop,
    note_threats,
    probe_tablebases,
    store_in_tt,
    undo_move,
    update_pv,
)


@kernel
def negamax(
    worker: Worker,
    shared: Shared,
    node: Node,
    alpha: Value,
    beta: Value,
    depth: Int,
    cut_node: Bool,
) -> Value:
    position = node.position

    # 1. Quiescence: at the horizon, only tactics are followed further, unless a mate is known.
    if node.ply >= MAX_PLY or (
        depth <= 0 and not (node.is_pv and has_proof_to_follow(worker, shared, node))
    ):
        follows_null_move = earlier_arrival(node, 1) == NO_ARRIVAL
        return qsearch(worker, shared, node, alpha, beta, WITH_CHECKS if follows_null_move else 0)
    depth = max(1, min(depth, MAX_DEPTH))
    node.variation.length = 0
    if node.is_pv:
        worker.selective_depth = max(worker.selective_depth, node.ply)

    # 2. Draws: the rules may have ended the game, or may let this side end it.
    if must_stop(worker, shared) or is_draw(worker, node):
        return DRAW
    if alpha < DRAW and node.reversible_plies >= 3 and has_upcoming_repetition(worker, node):
        alpha = DRAW

    # 3. Mate distance pruning: a mate from here may be no shorter than one that is already known.
    alpha, beta = max(alpha, -MATE + node.ply), min(beta, MATE - node.ply - 1)
    if alpha >= beta:
        return alpha

    # 4. Tablebases: with few pieces left, one may know the result.
    value = probe_tablebases(worker, shared, node, alpha, beta, depth)
    if value != NO_VALUE:
        return value

    # 5. TT cut-off: an earlier search, at least as deep, may have settled the question.
    entry = local(Entry)
    probe_tt(shared.table, position, node.ply, entry)
    if node.excluded == NO_MOVE:
        node.tt_pv = node.is_pv or entry.tt_pv
        if not node.is_pv and rules.allows_tt_cutoff(node, entry, beta, depth):
            if entry.value >= beta:
                reward_tt_move(worker, node, entry.move, depth)
                blame_last_move(worker.histories, worker.line[node.ply - 1], depth + 1)
            return entry.value
    expect_if_any(shared, node, entry.move)

    # 6. Static evaluation, compared with how things stood before.
    is_new = entry.evaluation == NO_VALUE
    estimate = evaluate_node(worker, shared, node, entry)
    if is_new and not position.checkers and node.excluded == NO_MOVE:
        store_in_tt(shared, node, entry, NO_MOVE, NO_VALUE, NO_BOUND, 0)
    node.is_improving = rules.is_improving(worker, node)
    parent = worker.line[node.ply - 1]
    if estimate != NO_VALUE and parent.static_eval != NO_VALUE and node.excluded == NO_MOVE:
        depth += judge_last_move(worker, parent, node, depth)
    worker.line[node.ply + 2].cutoffs = 0

    # 7. Reverse futility, razoring, null move and ProbCut: away from the best line, a cheap test
    #    is often enough.
    if not node.is_pv and not position.checkers and node.excluded == NO_MOVE:
        value = try_shortcuts(worker, shared, node, entry, estimate, beta, depth, cut_node)
        if value != NO_VALUE:
            return value
    if not position.checkers and node.static_eval >= beta:
        node.is_improving = True  # Some move should hold, so the late ones get their chance.

    # 8. Internal iterative reduction: with no move from the table the ordering is poor, and a
    #    shallower search will supply one. The last depth's best line is spared.
    if not is_legal(position, entry.move):
        entry.move = NO_MOVE
        if depth >= tune.IIR_MIN_DEPTH and (node.is_pv or cut_node) and not node.follows_pv:
            depth -= 1

    return search_moves(worker, shared, node, entry, alpha, beta, depth, cut_node)


@kernel
def has_proof_to_follow(worker: Worker, shared: Shared, node: Node) -> Bool:
    """The best line takes no value from the table, so it would lose a mate beyond its horizon."""
    entry = local(Entry)
    probe_tt(shared.table, node.position, node.ply, entry)
    return is_proof(entry) and rules.may_extend(worker, node)


@kernel
def reward_tt_move(worker: Worker, node: Node, move: Move, depth: Int) -> None:
    """It would have caused this cut-off, had it been searched."""
    position = node.position
    if not is_noisy(position, move) and is_legal(position, move):
        note_threats(node)
        reward(worker.histories, node, move, bonus_for(depth))


@inline_kernel
def judge_last_move(worker: Worker, parent: Node, node: Node, depth: Int) -> Int:
    """Learn from the change in the static evaluation, and return a change of depth."""
    gain = -node.static_eval - parent.static_eval
    if parent.is_move_quiet:
        limit = tune.HISTORY_MAX_EVALUATION_BONUS
        bonus = max(-limit, min(tune.HISTORY_EVALUATION_FACTOR * (gain + tune.TEMPO), limit))
        reward_squares(worker.histories, parent, parent.move, bonus)
    return rules.hindsight(node, gain, depth)


@inline_kernel
def try_shortcuts(
    worker: Worker,
    shared: Shared,
    node: Node,
    entry: Entry,
    estimate: Value,
    beta: Value,
    depth: Int,
    cut_node: Bool,
) -> Value:
    """A value for a zero-width window without a full search, or NO_VALUE."""
    if rules.allows_reverse_futility(node, estimate, beta, depth):
        return divide(estimate + beta, 2)
    if rules.allows_razoring(estimate, beta - 1, depth):
        value = qsearch(worker, shared, node, beta - 1, beta, WITH_CHECKS)
        if value < beta:
            return value
    if rules.allows_null_move(worker, node, estimate, beta, depth):
        value = search_null_move(worker, shared, node, estimate, beta, depth)
        if value >= beta:
            return value
    if rules.allows_tt_probcut(node, entry, beta, depth):
        return beta + tune.TT_PROBCUT_MARGIN
    if depth >= tune.PROBCUT_MIN_DEPTH and not is_decisive(beta):
        return probcut(worker, shared, node, entry, beta, depth, cut_node)
    return NO_VALUE


@kernel
def search_null_move(
    worker: Worker, shared: Shared, node: Node, estimate: Value, beta: Value, depth: Int
) -> Value:
    """If the position holds even after passing, a real move would almost surely hold it too."""
    reduced = rules.null_move_depth(estimate, beta, depth)
    child = make_null_move(worker, shared, node)
    value = -negamax(worker, shared, child, -beta, 1 - beta, reduced, False)
    if value < beta:
        return value
    if depth >= tune.NULL_MOVE_VERIFY_DEPTH and not worker.first_null_move_ply:
        # A deep cut-off is worth a check against zugzwang, with passing forbidden for a while.
        worker.first_null_move_ply = node.ply + 1 + 3 * max(reduced, 0) // 4
        node.reduced_by = 0
        value = min(value, negamax(worker, shared, node, beta - 1, beta, reduced, False))
        worker.first_null_move_ply = 0
    return beta if is_win(value) else value  # A mate that needs a pass is no mate.


@kernel
def probcut(
    worker: Worker,
    shared: Shared,
    node: Node,
    entry: Entry,
    beta: Value,
    depth: Int,
    cut_node: Bool,
) -> Value:
    """A capture that beats beta by a margin in a shallow search would beat it in a deep one."""
    goal = beta + tune.PROBCUT_MARGIN - tune.PROBCUT_IMPROVING * node.is_improving
    reduced = depth - tune.PROBCUT_PLIES
    if entry.bound and entry.value < goal and entry.depth > reduced:
        return NO_VALUE
    picker = local(MovePicker)
    start_picking(picker, NO_MOVE, NO_QUIET)
    while True:
        move = next_move(picker, worker.histories, node)
        if move == NO_MOVE:
            return NO_VALUE
        if not see_at_least(node.position, move, rules.as_material(goal - node.static_eval)):
            continue
        child = make_move(worker, shared, node, move)
        value = -qsearch(worker, shared, child, -goal, 1 - goal, 0)
        if value >= goal:
            value = -negamax(worker, shared, child, -goal, 1 - goal, reduced, not cut_node)
        undo_move(worker)
        if worker.has_stopped:
            return DRAW
        if value >= goal:
            store_in_tt(shared, node, entry, move, value, LOWER_BOUND, reduced + 1)
            return value if is_decisive(value) else value - (goal - beta)


@kernel
def singular_search(
    worker: Worker,
    shared: Shared,
    node: Node,
    entry: Entry,
    beta: Value,
    depth: Int,
    cut_node: Bool,
) -> tuple[Int, Value]:
    """Search without the table's move. Returns that move's extension, and the others' value."""
    goal, is_pv = rules.singular_goal(node, entry, depth), node.is_pv
    node.excluded, node.is_pv = entry.move, False
    others = negamax(worker, shared, node, goal - 1, goal, (depth - 1) // 2, cut_node)
    node.excluded, node.is_pv = NO_MOVE, is_pv
    if others >= goal:  # It is not the only good move, so it deserves less.
        return (-3 if entry.value >= beta or cut_node else 0), others
    return rules.singular_extension(node, entry.move, goal - others), NO_VALUE


@inline_kernel
def search_child(
    worker: Worker,
    shared: Shared,
    child: Node,
    alpha: Value,
    best_value: Value,
    depth: Int,
    reduction: Int,
    cut_node: Bool,
) -> tuple[Value, Int]:
    """Can the move beat alpha? Ask at a reduced depth, and again in full if it seems so.

    Returns the value, and the depth that the move turned out to deserve.
    """
    reduced = rules.reduced_depth(worker, worker.line[child.ply - 1], child, depth, reduction)
    child.reduced_by = depth - reduced
    value = -negamax(worker, shared, child, -alpha - 1, -alpha, reduced, True)
    child.reduced_by = 0
    if value > alpha and reduced < depth:
        depth = rules.depth_after_surprise(depth, value, best_value)
        if reduced < depth:
            value = -negamax(worker, shared, child, -alpha - 1, -alpha, depth, not cut_node)
    return value, depth


@inline_kernel
def search_moves(
    worker: Worker,
    shared: Shared,
    node: Node,
    entry: Entry,
    alpha: Value,
    beta: Value,
    depth: Int,
    cut_node: Bool,
) -> Value:
    position, histories = node.position, worker.histories
    note_threats(node)
    picker, tried = local(MovePicker), local(TriedMoves)
    start_picking(picker, entry.move, ALL_QUIET)
    best_value, best_move, move_count, tried.count = -INFINITY, NO_MOVE, 0, 0
    extra_reduction = rules.node_reduction(node, entry, alpha, depth, cut_node)
    is_behind = node.static_eval <= alpha

    while alpha < beta:
        move = next_move(picker, histories, node)
        if move == NO_MOVE:
            break
        if move == node.excluded:
            continue
        move_count += 1
        expect_move(shared, node, move)
        is_quiet = not is_noisy(position, move)
        history = history_of(histories, node, move)

        # 9. Late-move, futility, history and SEE pruning: once some move avoids a loss, skip those
        #    with little promise. On the last depth's best line, quiet moves face only the first.
        may_prune = not is_loss(best_value)
        if may_prune and rules.allows_late_move_pruning(node, depth, move_count):
            picker.wanted = NO_QUIET
        if may_prune and not (is_quiet and node.follows_pv and node.is_pv):
            if is_quiet and not checks_directly(position, move):
                reduced = rules.likely_depth(depth, move_count, history)
                if rules.is_futile(node, alpha, reduced):
                    if not is_decisive(best_value):  # The bound must cover what is skipped.
                        best_value = max(best_value, rules.most_hope(node, reduced))
                    picker.wanted = NO_QUIET  # The rest have less promise still.
                    continue
                if rules.is_poor_quiet(node, move, history, depth, reduced):
                    continue
            elif rules.is_poor_forcing(node, move, 0 if is_quiet else history, alpha, depth):
                continue

        # 10. Singular extension: a move that is better than all others is looked at more deeply.
        #     Multi-cut: if instead another beats beta as well, one of the two will hold.
        child_depth = depth - 1
        if move == entry.move and rules.may_be_singular(worker, node, entry, depth):
            extension, others = singular_search(worker, shared, node, entry, beta, depth, cut_node)
            if others >= beta and not is_decisive(others) and not node.is_pv:
                return others
            child_depth += extension
        elif move == entry.move and cut_node:
            child_depth += rules.looks_singular(worker, node, entry, alpha, depth)

        # 11. PVS with late-move reductions: the first move gets the whole window and depth. A later
        #     one gets them only if it beats alpha.
        node.move_count = move_count
        child = make_move(worker, shared, node, move)
        expect_if_any(shared, node, upcoming_move(picker))
        value = INFINITY  # Nothing is known against it yet.
        if move_count > 1 and depth > 1:
            reduction = extra_reduction + rules.late_move_reduction(
                node, child, history, depth, move_count
            )
            value, child_depth = search_child(
                worker, shared, child, alpha, best_value, child_depth, reduction, cut_node
            )
            if is_quiet and value > alpha:
                reward_surprise(histories, node, move, depth)
        elif move_count > 1 or not node.is_pv:
            value = -negamax(worker, shared, child, -alpha - 1, -alpha, child_depth, not cut_node)
        if node.is_pv and value > alpha:
            join_best_line(worker, node, child)
            if move == entry.move and entry.depth > 1 and rules.may_extend(worker, node):
                child_depth = max(child_depth, 1)  # Quiescence would cut a known line short.
            value = -negamax(worker, shared, child, -beta, -alpha, child_depth, False)
        undo_move(worker)
        if worker.has_stopped:
            return DRAW

        best_value = max(best_value, value)
        if value > alpha:
            alpha, best_move = value, move
            extra_reduction += tune.REDUCTION_ALPHA_RAISE
            if node.is_pv:
                update_pv(node, move, child)
        else:
            note_tried(tried, move)

    # 12. No legal move is checkmate or stalemate.
    if move_count == 0:
        if node.excluded != NO_MOVE:
            return alpha
        return -MATE + node.ply if position.checkers else DRAW

    # 13. Update the histories, the TT and the correction history.
    bound = LOWER_BOUND if best_value >= beta else UPPER_BOUND if best_move == NO_MOVE else EXACT
    if node.excluded == NO_MOVE:
        parent = worker.line[node.ply - 1]
        if bound == UPPER_BOUND:
            reward_last_move(histories, parent, node, best_value, depth, cut_node or node.is_pv)
        else:
            blame_last_move(histories, parent, depth)
    if bound != UPPER_BOUND:
        is_surprise = is_behind or best_value > beta + tune.HISTORY_SURPRISE_MARGIN
        learn_from_cutoff(histories, node, best_move, tried, depth + is_surprise)
    if bound == LOWER_BOUND:
        node.cutoffs += 1
        if not is_decisive(best_value) and not is_decisive(beta):  # Its surplus is partly luck.
            best_value = divide(best_value * depth + beta, depth + 1)
    if node.excluded == NO_MOVE:
        store_in_tt(shared, node, entry, best_move, best_value, bound, depth)
        if shows_misjudgement(node, best_move, best_value, bound):
            learn_correction(shared.corrections, histories, node, best_value, depth)
    return best_value
