"""Move ordering. Alpha-beta saves most when the best move is tried first."""

from coachwhip.board.moves import Move, MoveList, is_promotion, origin_of, promoted_kind
from coachwhip.board.pieces import kind_of
from coachwhip.board.position import Position, captured_kind
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int
from coachwhip.study.trees.material import WORTH

FIRST = 1000


@kernel
def urgency(position: Position, move: Move, hint: Move) -> Int:
    """The hint; then the most valuable victim, by the least valuable attacker; then the rest."""
    if move == hint:
        return FIRST
    gain = WORTH[captured_kind(position, move)]
    if is_promotion(move):
        gain += WORTH[promoted_kind(move)] - 1
    return 10 * gain - kind_of(position.piece_on[origin_of(move)]) if gain else 0


@kernel
def sort_moves(position: Position, moves: MoveList, hint: Move) -> None:
    """An insertion sort, most urgent first."""
    for index in range(1, moves.count):
        move, slot = moves.moves[index], index
        own = urgency(position, move, hint)
        while slot > 0 and urgency(position, moves.moves[slot - 1], hint) < own:
            moves.moves[slot] = moves.moves[slot - 1]
            slot -= 1
        moves.moves[slot] = move
