"""Move histories: a move that caused a cut-off before is tried earlier, and reduced less."""

from typing import Annotated

from coachwhip.board.bitboards import contains
from coachwhip.board.moves import Move, origin_of, target_of
from coachwhip.board.pieces import NO_KIND, piece_of
from coachwhip.board.position import Position, captured_kind, is_noisy
from coachwhip.native.intrinsics import divide, part, prefetch, signed
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import I16, Array, Int, Record, Span
from coachwhip.native.vectors import I16_LANES
from coachwhip.search import tunables as tune
from coachwhip.search.state import NO_ARRIVAL, STRUCTURE_SLOTS, Histories, Node, Worker

MAX_HISTORY = 16_384
MAX_TRIED = 32


class TriedMoves(Record):
    """The first moves that a node searched without success."""

    count: Int
    moves: Annotated[Array[Move], MAX_TRIED]


@kernel
def arrival_of(position: Position, move: Move) -> Int:
    return position.piece_on[origin_of(move)] * 64 + target_of(move)


@kernel
def earlier_arrival(node: Node, plies_ago: Int) -> Int:
    return signed(node.arrivals >> 16 * (plies_ago - 1) & 0xFFFF)


@kernel
def threat_case(node: Node, move: Move) -> Int:
    return 2 * contains(node.threats, origin_of(move)) + contains(node.threats, target_of(move))


@inline_kernel
def nudge(scores: Span[I16], index: Int, bonus: Int) -> None:
    """Gravity: the nearer a score is to the limit, the less a bonus adds."""
    scores[index] += bonus - divide(scores[index] * abs(bonus), MAX_HISTORY)


@kernel
def bonus_for(depth: Int) -> Int:
    bonus = tune.HISTORY_BONUS_PER_PLY * depth - tune.HISTORY_BONUS_OFFSET
    return min(bonus, tune.HISTORY_MAX_BONUS)


@inline_kernel
def quiet_history(histories: Histories, node: Node, move: Move) -> Int:
    arrival = arrival_of(node.position, move)
    return (
        histories.quiet[node.position.side][threat_case(node, move)][move & 4095]
        + histories.continuation[earlier_arrival(node, 1)][arrival]
        + histories.continuation[earlier_arrival(node, 2)][arrival]
        + histories.continuation[earlier_arrival(node, 4)][arrival]
    )


@inline_kernel
def structure_history(histories: Histories, position: Position) -> Span[I16]:
    """By arrival, how quiet moves have done among these pawns. It serves only to order them."""
    return histories.structure[signed(position.pawn_key & STRUCTURE_SLOTS - 1)]


@inline_kernel
def prefetch_histories(histories: Histories, node: Node) -> None:
    """The scores of quiet moves that the nodes just before this one are unlikely to have read."""
    by_last_move = histories.continuation[earlier_arrival(node, 1)]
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


@kernel
def reward_squares(histories: Histories, node: Node, move: Move, bonus: Int) -> None:
    nudge(histories.quiet[node.position.side][threat_case(node, move)], move & 4095, bonus)


@inline_kernel
def reward_continuation(histories: Histories, earlier: Int, arrival: Int, bonus: Int) -> None:
    if earlier != NO_ARRIVAL:
        nudge(histories.continuation[earlier], arrival, bonus)


@kernel
def reward(histories: Histories, node: Node, move: Move, bonus: Int) -> None:
    arrival = arrival_of(node.position, move)
    if is_noisy(node.position, move):
        nudge(histories.noisy[arrival], captured_kind(node.position, move), bonus)
    else:
        reward_squares(histories, node, move, bonus)
        nudge(structure_history(histories, node.position), arrival, bonus)
        reward_continuation(histories, earlier_arrival(node, 1), arrival, bonus)
        reward_continuation(histories, earlier_arrival(node, 2), arrival, bonus)
        if not node.position.checkers:  # An evasion is no part of a plan.
            reward_continuation(histories, earlier_arrival(node, 4), arrival, bonus)


@kernel
def fade_histories(worker: Worker) -> None:
    """Between the moves of a game, so that what the new search learns soon outweighs the old."""
    for side in range(2):
        for case in range(4):
            scores = worker.histories.quiet[side][case]
            for squares in range(len(scores)):
                scores[squares] -= divide(scores[squares], 4)


@kernel
def note_tried(tried: TriedMoves, move: Move) -> None:
    if tried.count < MAX_TRIED:
        tried.moves[tried.count] = move
        tried.count += 1


@kernel
def learn_from_cutoff(
    histories: Histories, node: Node, move: Move, tried: TriedMoves, depth: Int
) -> None:
    """Reward the move and blame those before it. A capture says nothing about the quiet moves."""
    is_quiet = not is_noisy(node.position, move)
    if tried.count or depth >= tune.HISTORY_EASY_CUTOFF_DEPTH or not is_quiet:
        reward(histories, node, move, bonus_for(depth))
    malus = tune.HISTORY_MALUS_PER_PLY * depth - tune.HISTORY_BONUS_OFFSET
    for index in range(tried.count):
        if is_quiet or is_noisy(node.position, tried.moves[index]):
            reward(histories, node, tried.moves[index], -min(malus, tune.HISTORY_MAX_MALUS))
