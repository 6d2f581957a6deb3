"""The draws that need no search. Stalemate is found by generating moves."""

from coachwhip.board.bitboards import LIGHT_SQUARES
from coachwhip.board.generation import has_legal_move
from coachwhip.board.keys import Key
from coachwhip.board.pieces import BISHOP, KNIGHT, PAWN
from coachwhip.board.position import Position, count_men, straight_sliders
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Int, Span

FIFTY_MOVES = 100  # In plies.


@kernel
def is_fifty_move_draw(position: Position) -> Bool:
    """Mate on the hundredth half-move is still mate."""
    return position.halfmove_clock >= FIFTY_MOVES and (
        not position.checkers or has_legal_move(position)
    )


@kernel
def lacks_mating_material(position: Position) -> Bool:
    """A lone minor piece, or only bishops that all stand on one colour."""
    if position.by_kind[PAWN] | straight_sliders(position):
        return False
    if position.by_kind[KNIGHT]:
        return count_men(position) == 3
    bishops = position.by_kind[BISHOP]
    return not bishops & LIGHT_SQUARES or not bishops & ~LIGHT_SQUARES


@kernel
def is_repetition(keys: Span[Key], now: Int, reach: Int, searched: Int) -> Bool:
    """Whether the position `keys[now]` is drawn by repeating one of the `reach` before it.

    A game needs a third occurrence. Within the last `searched` plies a second is enough, because
    the side that chose to repeat once can do so again.
    """
    seen_before = False
    for distance in range(4, min(reach, now) + 1, 2):
        if keys[now - distance] == keys[now]:
            if seen_before or distance < searched:
                return True
            seen_before = True
    return False
