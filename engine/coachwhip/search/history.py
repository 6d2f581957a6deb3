"""Move histories: a move that caused a cut-off before is tried earlier, and reduced less."""

from coachwhip.board.bitboards import contains
from coachwhip.board.moves import Move, origin_of, target_of
from coachwhip.board.pieces import NO_KIND, piece_of
from coachwhip.board.position import Position, captured_kind, is_noisy
from coachwhip.native.intrinsics import divide, part, prefetch, signed
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, Int, Span
from coachwhip.native.vectors import I16_LANES
from coachwhip.search import tunables as tune
from coachwhip.search.state import ARRIVAL_BITS, STRUCTURE_SLOTS, Histories, Node

MAX_HISTORY = 16_384


@kernel
def arrival_of(position: Position, move: Move) -> Int:
    return position.piece_on[origin_of(move)] * 64 + target_of(move)


@kernel
def earlier_arrival(node: Node, plies_ago: Int) -> Int:
    return signed(node.arrivals >> ARRIVAL_BITS * (plies_ago - 1) & (1 << ARRIVAL_BITS) - 1)


@kernel
def threat_case(node: Node, move: Move) -> Int:
    return 2 * contains(node.threats, origin_of(move)) + contains(node.threats, target_of(move))


@inline_kernel
def nudge(scores: Span[I16], index: Int, bonus: Int) -> None:
    """Gravity: the nearer a score is to the limit, the less a bonus adds."""
    scores[index] += bonus - divide(scores[index] * abs(bonus), MAX_HISTORY)


@inline_kernel
def continuation_history(histories: Histories, node: Node, plies_ago: Int) -> Span[I16]:
    """By arrival, how quiet moves have done after the move of so many plies ago."""
    return histories.continuation[earlier_arrival(node, plies_ago)]


@inline_kernel
def structure_history(histories: Histories, position: Position) -> Span[I16]:
    """By arrival, how quiet moves have done among these pawns."""
    return histories.structure[signed(position.pawn_key & STRUCTURE_SLOTS - 1)]


@inline_kernel
def quiet_history(histories: Histories, node: Node, move: Move) -> Int:
    arrival, case = arrival_of(node.position, move), threat_case(node, move)
    return (
        tune.BUTTERFLY_WEIGHT * histories.quiet[node.position.side][case][move & 4095]
        + tune.PIECE_TO_WEIGHT * histories.piece_to[case][arrival]
        + tune.CONTINUATION_1_WEIGHT * continuation_history(histories, node, 1)[arrival]
        + tune.CONTINUATION_2_WEIGHT * continuation_history(histories, node, 2)[arrival]
        + tune.CONTINUATION_4_WEIGHT * continuation_history(histories, node, 4)[arrival]
    ) >> 4


@inline_kernel
def ordering_history(histories: Histories, node: Node, move: Move) -> Int:
    """For a quiet move. Two more tables help to order it, but are too weak to prune it by."""
    arrival = arrival_of(node.position, move)
    hints = tune.STRUCTURE_WEIGHT * structure_history(histories, node.position)[arrival]
    hints += tune.CONTINUATION_6_WEIGHT * continuation_history(histories, node, 6)[arrival]
    return quiet_history(histories, node, move) + (hints >> 4)


@inline_kernel
def prefetch_histories(histories: Histories, node: Node) -> None:
    """The scores of quiet moves that the nodes just before this one are unlikely to have read."""
    by_last_move = continuation_history(histories, node, 1)
    for kind in range(NO_KIND):
        first = piece_of(node.position.side, kind) * 64
        for square in range(0, 64, I16_LANES):
            prefetch(part(by_last_move, first + square, 1))
            prefetch(part(structure_history(histories, node.position), first + square, 1))


@inline_kernel
def noisy_history(histories: Histories, position: Position, move: Move) -> Int:
    return histories.noisy[arrival_of(position, move)][captured_kind(position, move)]


@inline_kernel
def history_of(histories: Histories, node: Node, move: Move) -> Int:
    if is_noisy(node.position, move):
        return noisy_history(histories, node.position, move)
    return quiet_history(histories, node, move)
