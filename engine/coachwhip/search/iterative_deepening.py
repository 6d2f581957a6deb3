"""Iterative deepening: search to depth 1, then 2, and so on. Each orders the next.

A depth is one pass over the root moves for each line wanted, and more if a window is missed.
The caller gets control back between depths and after each miss, to report and to watch the clock.
"""

from coachwhip.native.intrinsics import copy
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int
from coachwhip.search import tunables as tune
from coachwhip.search.root import end_at_draw, search_root, sort_root_moves
from coachwhip.search.scores import INFINITY, MATE, Value, is_decisive, is_loss, is_win
from coachwhip.search.state import Aspiration, Found, Shared, Worker
from coachwhip.search.transposition_table import EXACT, LOWER_BOUND

FINISHED, MISSED_WINDOW, STOPPED = range(3)
# After a fail high the depth is lowered a little each time, as the move is good enough already.
MOST_FAIL_HIGH_PLIES = 3
SPARE_MATE_PLIES = 2


@kernel
def begin_depth(worker: Worker, depth: Int) -> None:
    worker.root_depth, worker.changes_of_mind = depth, 0
    aim_at_line(worker, 0)


@kernel
def continue_depth(worker: Worker, shared: Shared) -> Int:
    """Returns MISSED_WINDOW, to be called again, only if just one line is wanted."""
    aim = worker.aspiration
    while True:
        end = worker.group_ends[aim.line]
        value = search_root(worker, shared, aim.line, end, aim.alpha, aim.beta, aim.depth)
        if worker.has_stopped or not aim.alpha < value < aim.beta:
            if worker.line_count == 1:
                keep_if_better(worker)
            if worker.has_stopped:
                return STOPPED
            widen(aim, value, worker.root_depth)
            if worker.line_count == 1:
                return MISSED_WINDOW
            continue

        first_of_group = aim.line
        while first_of_group > 0 and worker.group_ends[first_of_group - 1] == end:
            first_of_group -= 1
        sort_root_moves(worker, first_of_group, aim.line + 1)
        if aim.line + 1 == worker.line_count:
            for index in range(worker.line_count):
                describe(worker, index, worker.found[index])
            worker.may_stop = True
            return FINISHED
        aim_at_line(worker, aim.line + 1)


@kernel
def aim_at_line(worker: Worker, line: Int) -> None:
    """A narrow window about the line's recent values cuts more."""
    aim = worker.aspiration
    aim.line, aim.depth = line, worker.root_depth
    aim.alpha, aim.beta, aim.margin = -INFINITY, INFINITY, tune.ASPIRATION_WINDOW
    last, average = worker.found[line].value, worker.averages[line]
    is_fresh = worker.root_depth <= 2 or is_decisive(last) or is_decisive(average)
    guess = worker.averages[line] = last if is_fresh else (last + average) // 2
    if worker.root_depth >= tune.ASPIRATION_MIN_DEPTH:
        aim.margin += guess * guess // tune.ASPIRATION_SCORE_DIVISOR
        aim.alpha, aim.beta = max(guess - aim.margin, -INFINITY), min(guess + aim.margin, INFINITY)


@kernel
def widen(aim: Aspiration, value: Value, depth: Int) -> None:
    """The window moves towards the value, and gives up what the pass has ruled out."""
    if value <= aim.alpha:
        aim.beta = aim.alpha + 1
        aim.alpha, aim.depth = max(value - aim.margin, -INFINITY), depth
    elif is_decisive(value):
        # Only a value inside the window comes with its line, and that needs no more depth than it
        # is long. After many cheap depths at a draw, the full depth would take far too long.
        aim.beta, aim.depth = INFINITY, min(depth, MATE - abs(value) + SPARE_MATE_PLIES)
    else:
        aim.alpha = max(aim.alpha, aim.beta - aim.margin)
        aim.beta = min(value + aim.margin, INFINITY)
        aim.depth = max(aim.depth - 1, depth - MOST_FAIL_HIGH_PLIES, 1)
    aim.margin += 1 + aim.margin * tune.ASPIRATION_GROWTH_PERCENT // 100


@kernel
def keep_if_better(worker: Worker) -> None:
    """An unfinished depth may find a better move, but cannot prove a loss or undo a win."""
    best, known = worker.root_moves[0], worker.found[0]
    is_news = best.bound == EXACT or best.move != known.variation.moves[0]
    loses_a_win = is_win(known.value) and best.value <= known.value
    if best.bound & LOWER_BOUND and is_news and not (is_loss(best.value) or loses_a_win):
        describe(worker, 0, known)


@kernel
def describe(worker: Worker, index: Int, found: Found) -> None:
    """What the last pass showed of one root move."""
    candidate = worker.root_moves[index]
    found.ends_in_mate = end_at_draw(worker, candidate.variation)
    copy(found.variation, candidate.variation)
    found.value, found.bound, found.depth = candidate.value, candidate.bound, worker.root_depth
    found.selective_depth = max(candidate.selective_depth, 1)
