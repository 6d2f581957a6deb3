"""What a game's earlier positions mean for the play to come."""

from collections import Counter
from collections.abc import Hashable

import chess

from coachwhip.board.draws import FIFTY_MOVES

SHORTEST_CYCLE = 4  # In plies.


def identity_of(board: chess.Board) -> Hashable:
    """Equal for two positions that count as the same one."""
    en_passant = board.ep_square if board.has_legal_en_passant() else None
    kinds = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return *kinds, board.occupied_co[chess.WHITE], board.turn, board.castling_rights, en_passant


def repeated_positions(board: chess.Board) -> list[chess.Board]:
    """Those seen twice since the last capture or pawn move: one more visit draws the game."""
    reach = min(board.halfmove_clock, len(board.move_stack), FIFTY_MOVES)
    if reach < SHORTEST_CYCLE:
        return []
    earlier = board.copy(stack=reach)
    visits = Counter([identity_of(earlier)])
    repeated = []
    for _ in range(reach):
        earlier.pop()
        visits[identity := identity_of(earlier)] += 1
        if visits[identity] == 2 and not earlier.clean_castling_rights():
            repeated.append(earlier.copy(stack=False))
    return repeated
