"""The rules by which the search skips a node or a move, or looks at it less deeply."""

import math

from coachwhip.board.bitboards import bit
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.moves import NO_MOVE, Move, origin_of
from coachwhip.board.position import has_pieces, is_noisy
from coachwhip.board.see import see_at_least
from coachwhip.evaluation.network import MAX_EVALUATION, PAWN_SCORE
from coachwhip.native.intrinsics import divide
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import I16, Bool, Int
from coachwhip.search import tunables as tune
from coachwhip.search.history import earlier_arrival, threat_case
from coachwhip.search.leads import officers_of
from coachwhip.search.scores import DRAW, NO_VALUE, Value, is_loss, is_win
from coachwhip.search.state import NO_ARRIVAL, Node, Worker
from coachwhip.search.transposition_table import EXACT, LOWER_BOUND, Entry, is_proof, proves

# Keys hold the clock only roughly, so near the fifty-move limit a stored value may not hold.
LAST_TRUSTED_CLOCK = FIFTY_MOVES - 10

PLY = 1024  # Reductions add up in fractions of a ply.
LOG_SCALE = 256
LOGS = table(I16, 512, lambda number: round(LOG_SCALE * math.log(max(number, 1))))


@kernel
def as_material(value: Value) -> Int:
    """A difference of values in the units of an exchange, where a pawn is 100."""
    return divide(100 * value, PAWN_SCORE)


@inline_kernel
def allows_tt_cutoff(node: Node, entry: Entry, beta: Value, depth: Int) -> Bool:
    """Whether the table's bound answers this node."""
    holds_anyway = is_proof(entry) and (entry.value > 0) == (entry.value >= beta)
    return (
        proves(entry, beta)
        and (entry.depth >= depth or holds_anyway)
        and node.position.halfmove_clock < LAST_TRUSTED_CLOCK
    )


@inline_kernel
def allows_tt_probcut(node: Node, entry: Entry, beta: Value, depth: Int) -> Bool:
    """The table holds a search that was too shallow, but beat beta by a wide margin."""
    return (
        entry.bound & LOWER_BOUND != 0
        and entry.depth >= depth - tune.PROBCUT_PLIES
        and beta + tune.TT_PROBCUT_MARGIN <= entry.value <= MAX_EVALUATION
        and not is_loss(beta)
        and node.position.halfmove_clock < LAST_TRUSTED_CLOCK
    )


@inline_kernel
def is_improving(worker: Worker, node: Node) -> Bool:
    """Whether the static evaluation is better than at this side's last turn out of check."""
    if node.position.checkers:
        return False
    for plies_ago in range(2, min(node.ply, 4) + 1, 2):
        earlier = worker.line[node.ply - plies_ago].static_eval
        if earlier != NO_VALUE:
            return node.static_eval > earlier
    return True


@inline_kernel
def hindsight(node: Node, opponent_gain: Value, depth: Int) -> Int:
    """The parent reduced its move before it was evaluated. Correct that by a ply."""
    if node.reduced_by >= tune.HINDSIGHT_DEEPER_REDUCTION and opponent_gain > 0:
        return 1
    was_reduced = node.reduced_by >= tune.HINDSIGHT_SHALLOWER_REDUCTION
    return -1 if was_reduced and depth >= 2 and opponent_gain < -tune.HINDSIGHT_MARGIN else 0


@inline_kernel
def allows_reverse_futility(node: Node, estimate: Value, beta: Value, depth: Int) -> Bool:
    """Reverse futility: so far above beta that the remaining plies are unlikely to matter."""
    margin = tune.REVERSE_FUTILITY_MARGIN * depth
    margin += abs(node.correction) * tune.REVERSE_FUTILITY_CORRECTION // 16
    margin -= tune.REVERSE_FUTILITY_IMPROVING * node.is_improving
    return (
        depth <= tune.REVERSE_FUTILITY_MAX_DEPTH
        and estimate - max(margin, 0) >= beta
        and not node.tt_pv
        and not is_loss(beta)
    )


@inline_kernel
def allows_razoring(estimate: Value, alpha: Value, depth: Int) -> Bool:
    """Razoring: only a capture could help now, and quiescence will find it."""
    margin = tune.RAZORING_MARGIN + tune.RAZORING_DEPTH_MARGIN * depth * depth
    return estimate + margin < alpha and not is_win(alpha)


@inline_kernel
def allows_null_move(worker: Worker, node: Node, estimate: Value, beta: Value, depth: Int) -> Bool:
    """Null move. Zugzwang makes it unsound with only pawns left."""
    margin = tune.NULL_MOVE_MARGIN - tune.NULL_MOVE_DEPTH_MARGIN * depth
    return (
        depth >= tune.NULL_MOVE_MIN_DEPTH
        and estimate >= beta
        and node.static_eval >= beta + margin
        and earlier_arrival(node, 1) != NO_ARRIVAL
        and node.ply >= worker.first_null_move_ply
        and has_pieces(node.position, node.position.side)
        and not is_loss(beta)
    )


@inline_kernel
def null_move_depth(estimate: Value, beta: Value, depth: Int) -> Int:
    surplus = min((estimate - beta) // tune.NULL_MOVE_SCORE_DIVISOR, tune.NULL_MOVE_MAX_SCORE_PLIES)
    return depth - tune.NULL_MOVE_PLIES - depth // tune.NULL_MOVE_DEPTH_DIVISOR - surplus


@inline_kernel
def may_extend(worker: Worker, node: Node) -> Bool:
    """Without a limit, extensions could feed each other and the iteration would never end."""
    return node.ply < 2 * worker.root_depth


@inline_kernel
def may_be_singular(worker: Worker, node: Node, entry: Entry, depth: Int) -> Bool:
    """Whether the table's move is well enough founded to test against all the others."""
    return (
        depth >= tune.SINGULAR_MIN_DEPTH + node.tt_pv
        and node.excluded == NO_MOVE
        and entry.bound & LOWER_BOUND != 0
        and entry.depth >= depth - tune.SINGULAR_TT_PLIES
        and abs(entry.value) <= MAX_EVALUATION
        and may_extend(worker, node)
    )


@inline_kernel
def singular_goal(node: Node, entry: Entry, depth: Int) -> Value:
    """The table's move is singular if no other reaches this."""
    margin = tune.SINGULAR_FORMER_PV_MARGIN * (node.tt_pv and not node.is_pv)
    margin += tune.SINGULAR_EXACT_MARGIN if entry.bound == EXACT else tune.SINGULAR_MARGIN
    return entry.value - 1 - margin * depth // 64


@inline_kernel
def singular_extension(node: Node, move: Move, shortfall: Value) -> Int:
    """The further the other moves fell short of the goal, the more depends on this one."""
    position = node.position
    if not has_pieces(position, position.side):
        return 1  # Most pawn moves are the only good one: the depth would never fall.
    lead = shortfall + abs(node.correction) // 8
    lead += tune.EXTENSION_QUIET_LEAD * (not is_noisy(position, move))
    lead -= tune.EXTENSION_PV_MARGIN * node.is_pv
    return 1 + (lead > tune.EXTENSION_DOUBLE_MARGIN) + (lead > tune.EXTENSION_TRIPLE_MARGIN)


@inline_kernel
def looks_singular(worker: Worker, node: Node, entry: Entry, alpha: Value, depth: Int) -> Bool:
    """Too shallow to test, but the table's move once cut off in a position that now looks bad."""
    return (
        depth < tune.SINGULAR_MIN_DEPTH
        and entry.bound == LOWER_BOUND
        and not node.position.checkers
        and node.static_eval + tune.SHALLOW_EXTENSION_MARGIN <= alpha
        and may_extend(worker, node)
    )


@inline_kernel
def base_reduction(depth: Int, move_count: Int) -> Int:
    """The later a move comes in a good ordering, the less likely it is to be best."""
    growth = tune.REDUCTION_GROWTH * LOGS[depth] * LOGS[move_count] // (LOG_SCALE * LOG_SCALE)
    return tune.REDUCTION_BASE + growth


@inline_kernel
def allows_late_move_pruning(node: Node, depth: Int, move_count: Int) -> Bool:
    """Late-move pruning: near the horizon, enough moves have been tried."""
    enough = tune.LATE_MOVE_BASE + tune.LATE_MOVE_GROWTH_PERCENT * depth * depth // 100
    return move_count * (2 - node.is_improving) > enough


@inline_kernel
def most_hope(node: Node, depth: Int) -> Value:
    """The best that a quiet move is likely to reach."""
    margin = tune.FUTILITY_MARGIN + tune.FUTILITY_DEPTH_MARGIN * depth + abs(node.correction) // 4
    return node.static_eval + margin


@inline_kernel
def is_futile(node: Node, alpha: Value, depth: Int) -> Bool:
    """Futility: too far below alpha for a quiet move to make up."""
    is_near_horizon = depth <= tune.FUTILITY_MAX_DEPTH and not node.position.checkers
    return is_near_horizon and most_hope(node, depth) <= alpha


@inline_kernel
def likely_depth(depth: Int, move_count: Int, history: Int) -> Int:
    """About what a quiet move would be searched to, once reduced."""
    reduced = depth - base_reduction(depth, move_count) // PLY
    return max(reduced + divide(history, tune.HISTORY_PER_PRUNING_PLY), 0)


@inline_kernel
def is_poor_quiet(node: Node, move: Move, history: Int, depth: Int, reduced: Int) -> Bool:
    """It has often failed before, or gives away more than the depth could win back."""
    if history < -tune.HISTORY_PRUNING_MARGIN * depth:
        return True
    allowance = tune.QUIET_SEE_MARGIN * reduced * reduced
    return threat_case(node, move) != 0 and not see_at_least(node.position, move, -allowance)


@inline_kernel
def is_poor_forcing(node: Node, move: Move, history: Int, alpha: Value, depth: Int) -> Bool:
    """Captures and checks force a reply, so they may give away more than a quiet move."""
    position = node.position
    if alpha < DRAW and officers_of(position, position.side) == bit(origin_of(move)):
        return False  # To give the last piece away may be stalemate.
    allowance = tune.NOISY_SEE_MARGIN * depth
    allowance += divide(history, tune.NOISY_SEE_HISTORY_DIVISOR)
    return not see_at_least(node.position, move, -max(allowance, 0))


@inline_kernel
def node_reduction(node: Node, entry: Entry, alpha: Value, depth: Int, cut_node: Bool) -> Int:
    """What all of a node's late moves have in common, in fractions of a ply."""
    reduction = tune.REDUCTION_CUT_NODE * cut_node
    if entry.move != NO_MOVE and is_noisy(node.position, entry.move):
        reduction += tune.REDUCTION_NOISY_TT_MOVE
    if node.tt_pv and entry.bound:  # It may well return to the best line.
        reduction -= tune.REDUCTION_DEEP_ENTRY * (entry.depth >= depth)
        reduction -= tune.REDUCTION_HIGH_ENTRY * (entry.value > alpha)
    return reduction


@inline_kernel
def late_move_reduction(node: Node, child: Node, history: Int, depth: Int, move_count: Int) -> Int:
    """In fractions of a ply."""
    reduction = base_reduction(depth, move_count) - tune.REDUCTION_PER_MOVE * move_count
    reduction += tune.REDUCTION_OFFSET
    reduction -= tune.REDUCTION_NOISY * (not node.is_move_quiet)
    reduction += tune.REDUCTION_NOT_PV * (not node.is_pv)
    reduction -= tune.REDUCTION_TT_PV * node.tt_pv
    reduction += tune.REDUCTION_NOT_IMPROVING * (not node.is_improving)
    reduction -= tune.REDUCTION_CHECK * (child.position.checkers != 0)
    reduction += tune.REDUCTION_EASY_REPLIES * (child.cutoffs >= tune.EASY_REPLY_CUTOFFS)
    reduction -= tune.REDUCTION_CORRECTION * abs(node.correction)
    return reduction - divide(history, tune.REDUCTION_HISTORY_DIVISOR)


@inline_kernel
def reduced_depth(worker: Worker, node: Node, child: Node, depth: Int, reduction: Int) -> Int:
    """For a late move. A promising one may gain a ply, and one beside the best line loses less."""
    reduced = max(1, depth - divide(reduction, PLY)) + node.is_pv
    return min(reduced, depth + 1 if may_extend(worker, child) else max(depth, 1))


@kernel
def depth_after_surprise(depth: Int, value: Value, best_value: Value) -> Int:
    """A reduced move beat alpha. Search it again, deeper if it did so by much."""
    if value > best_value + tune.DEEPER_MARGIN + tune.DEEPER_DEPTH_MARGIN * depth:
        return depth + 1
    return depth - 1 if value < best_value + tune.SHALLOWER_MARGIN else depth
