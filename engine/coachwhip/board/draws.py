"""The draws that need no search. Stalemate is found by generating moves."""

from coachwhip.board.attacks import KING_ATTACKS
from coachwhip.board.bitboards import FILE_A, FILE_H, LIGHT_SQUARES, bit, contains, seen_by
from coachwhip.board.movegen import has_legal_move
from coachwhip.board.pieces import BISHOP, KNIGHT, PAWN, Colour
from coachwhip.board.position import Position, count_pieces, king_square, straight_sliders
from coachwhip.board.zobrist import Key
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Int, Span

FIFTY_MOVES = 100  # In plies.


@inline_kernel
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
        return count_pieces(position) == 3
    bishops = position.by_kind[BISHOP]
    return not bishops & LIGHT_SQUARES or not bishops & ~LIGHT_SQUARES


@kernel
def holds_the_corner(position: Position, defender: Colour) -> Bool:
    """A bare king is by the corner that rook's pawns make for, and no bishop can drive it out."""
    pawns = position.by_kind[PAWN]
    if not pawns or position.by_kind[KNIGHT] | straight_sliders(position):
        return False
    file = FILE_A if pawns & FILE_A else FILE_H
    corner = seen_by(defender, 0 if pawns & FILE_A else 7)
    of_its_colour = LIGHT_SQUARES if contains(LIGHT_SQUARES, corner) else ~LIGHT_SQUARES
    is_near = contains(KING_ATTACKS[corner] | bit(corner), king_square(position, defender))
    return is_near and not pawns & ~file and not position.by_kind[BISHOP] & of_its_colour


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
