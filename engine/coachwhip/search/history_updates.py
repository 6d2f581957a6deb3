"""What the move histories learn from a search: which moves are rewarded, and which blamed."""

from typing import Annotated

from coachwhip.board.moves import NO_MOVE, Move
from coachwhip.board.position import captured_kind, is_noisy
from coachwhip.native.intrinsics import divide
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Array, Bool, Int, Record
from coachwhip.search import tunables as tune
from coachwhip.search.history import (
    arrival_of,
    continuation_history,
    earlier_arrival,
    nudge,
    structure_history,
    threat_case,
)
from coachwhip.search.scores import NO_VALUE, Value
from coachwhip.search.state import NO_ARRIVAL, Histories, Node, Worker

MAX_TRIED = 32


class TriedMoves(Record):
    """The first moves that a node searched without success."""

    count: Int
    moves: Annotated[Array[Move], MAX_TRIED]


@kernel
def bonus_for(depth: Int) -> Int:
    bonus = tune.HISTORY_BONUS_PER_PLY * depth - tune.HISTORY_BONUS_OFFSET
    return min(bonus, tune.HISTORY_MAX_BONUS)


@kernel
def reward_squares(histories: Histories, node: Node, move: Move, bonus: Int) -> None:
    case = threat_case(node, move)
    nudge(histories.quiet[node.position.side][case], move & 4095, bonus)
    nudge(histories.piece_to[case], arrival_of(node.position, move), bonus)


@inline_kernel
def reward_continuation(
    histories: Histories, node: Node, plies_ago: Int, arrival: Int, bonus: Int
) -> None:
    if earlier_arrival(node, plies_ago) != NO_ARRIVAL:
        nudge(continuation_history(histories, node, plies_ago), arrival, bonus)


@inline_kernel
def reward_continuations(histories: Histories, node: Node, move: Move, bonus: Int) -> None:
    arrival = arrival_of(node.position, move)
    reward_continuation(histories, node, 1, arrival, bonus)
    reward_continuation(histories, node, 2, arrival, bonus)
    if not node.position.checkers:  # An evasion is no part of a plan.
        reward_continuation(histories, node, 4, arrival, bonus)
        reward_continuation(histories, node, 6, arrival, divide(bonus, 2))


@kernel
def reward(histories: Histories, node: Node, move: Move, bonus: Int) -> None:
    arrival = arrival_of(node.position, move)
    if is_noisy(node.position, move):
        nudge(histories.noisy[arrival], captured_kind(node.position, move), bonus)
    else:
        reward_squares(histories, node, move, bonus)
        nudge(structure_history(histories, node.position), arrival, bonus)
        reward_continuations(histories, node, move, bonus)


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
    malus = tune.HISTORY_MALUS_PER_PLY * depth - tune.HISTORY_MALUS_OFFSET
    malus = min(malus, tune.HISTORY_MAX_MALUS)
    for index in range(tried.count):
        if is_quiet or is_noisy(node.position, tried.moves[index]):
            reward(histories, node, tried.moves[index], -malus)
            # Less was expected of each later move.
            malus -= malus * tune.HISTORY_MALUS_FADE_PERCENT // 100


@kernel
def reward_surprise(histories: Histories, node: Node, move: Move, depth: Int) -> None:
    """A late quiet move has beaten alpha in spite of its reduction."""
    reward_continuations(histories, node, move, min(bonus_for(depth), tune.HISTORY_MAX_LATE_BONUS))


@kernel
def blame_last_move(histories: Histories, parent: Node, depth: Int) -> None:
    """The parent's favourite has been refuted."""
    if parent.is_move_quiet and parent.move_count == 1:
        malus = min(tune.HISTORY_BLAME_PER_PLY * depth, tune.HISTORY_MAX_BLAME)
        reward_continuations(histories, parent, parent.move, -malus)


@kernel
def reward_last_move(
    histories: Histories, parent: Node, node: Node, value: Value, depth: Int, is_unexpected: Bool
) -> None:
    """No reply to it worked. The more of a surprise that is, the more there is to learn."""
    if parent.is_move_quiet:
        margin = tune.REFUTER_MARGIN
        percent = tune.REFUTER_PERCENT + tune.REFUTER_UNEXPECTED_PERCENT * is_unexpected
        percent += tune.REFUTER_DROP_PERCENT * (value < node.static_eval - margin)
        if parent.static_eval != NO_VALUE and -value > parent.static_eval + margin:
            percent += tune.REFUTER_GAIN_PERCENT
        reward(histories, parent, parent.move, bonus_for(depth) * percent // 100)
    elif parent.move != NO_MOVE:
        reward(histories, parent, parent.move, tune.REFUTER_NOISY_BONUS)
