"""Kernels that reach into the search, which Python otherwise drives only from its root."""

from coachwhip.board.moves import NO_MOVE, Move, MoveList, append
from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Int, Span
from coachwhip.native.program import Program
from coachwhip.search.correction import correct_static_eval, learn_correction
from coachwhip.search.cycles import has_upcoming_repetition
from coachwhip.search.leads import value_to_search_by
from coachwhip.search.move_picker import MovePicker, next_move, start_picking
from coachwhip.search.quiescence import qsearch
from coachwhip.search.state import Shared, Worker
from coachwhip.search.tree import make_move


@kernel
def pick_all(worker: Worker, tt_move: Move, wanted: Int, picked: MoveList) -> None:
    picker = local(MovePicker)
    start_picking(picker, tt_move, wanted)
    move = next_move(picker, worker.histories, worker.line[0])
    while move != NO_MOVE:
        append(picked, move)
        move = next_move(picker, worker.histories, worker.line[0])


@kernel
def can_repeat_after(worker: Worker, shared: Shared, moves: Span[Move]) -> Bool:
    for ply in range(len(moves)):
        make_move(worker, shared, worker.line[ply], moves[ply])
    return has_upcoming_repetition(worker, worker.line[len(moves)])


@kernel
def quiesce_after(
    worker: Worker, shared: Shared, moves: Span[Move], alpha: Int, beta: Int, plies: Int
) -> Int:
    for ply in range(len(moves)):
        make_move(worker, shared, worker.line[ply], moves[ply])
    return qsearch(worker, shared, worker.line[len(moves)], alpha, beta, plies)


@kernel
def correction_after(
    worker: Worker, shared: Shared, evaluation: Int, value: Int, searches: Int
) -> Int:
    """Each search of the root gives `value`. Returns its correction at a half-move clock of 0."""
    root = worker.line[0]
    for _ in range(searches):
        correct_static_eval(shared.corrections, worker.histories, root, evaluation)
        learn_correction(shared.corrections, worker.histories, root, value, 8)
    root.position.halfmove_clock = 0
    correct_static_eval(shared.corrections, worker.histories, root, evaluation)
    return root.correction


PARTS = Program(
    "search-tests", pick_all, can_repeat_after, quiesce_after, value_to_search_by, correction_after
)
