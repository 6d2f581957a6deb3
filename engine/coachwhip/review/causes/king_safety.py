"""The pawns in front of the king, and the right to castle."""

import chess

from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.causes.threats import aims_at_king, checks_in
from coachwhip.review.material import after, boards_along
from coachwhip.review.pawn_structure import king_cover
from coachwhip.review.phrases import MOST_QUOTED_PLIES, quoted
from coachwhip.review.reasons import Cause, Moves, Reason

ATTACK_PLIES, CASTLING_PLIES = 10, 9
CLEAR_DANGER = 2


def opened_cover(slip: Inquiry) -> Reason | None:
    """A pawn leaves the king, the opponent goes at it, and with the pawn back all is well."""
    king, them = slip.board.king(slip.side) or 0, not slip.side
    if not after(slip.board, *slip.played_line[:ATTACK_PLIES]).pieces_mask(chess.QUEEN, them):
        return None
    line = slip.played_line[: min(slip.settled_plies, MOST_QUOTED_PLIES)]
    cover = king_cover(king, slip.side) & slip.board.pieces_mask(chess.PAWN, slip.side)
    moves = [move for move in line[::2] if chess.BB_SQUARES[move.from_square] & cover]
    added = _danger(slip, slip.played_line) - _danger(slip, slip.best_line)
    is_checked = checks_in(slip.later, slip.refutation) > 0
    if not moves or not slip.refutation or added < (1 if is_checked else CLEAR_DANGER):
        return None
    if moves[0] == slip.move:
        if not slip.is_worse_than_passing or not aims_at_king(slip.later, slip.refutation[0]):
            return None
        sentence = f"{slip.played} opens up the king to an attack, which starts with {slip.reply}."
        line = slip.played_line[:2]
    elif slip.is_cured_by_undoing(moves[0], line):
        line = line[: line.index(moves[0]) + 1]
        sentence = f"{slip.played} allows {quoted(slip.later, line[1:])}, which opens up the king."
    else:
        return None
    return Reason(sentence, Cause.KING_COVER, line, "opening the king's cover")


def lost_castling(slip: Inquiry) -> Reason | None:
    """The better line castles, and this one gives up the right within two moves."""
    if not _castles(slip.board, slip.best_line) or _castles(slip.board, slip.played_line):
        return None
    if not slip.later.has_castling_rights(slip.side):
        if not slip.is_own_fault:
            return None
        sentence = f"{slip.played} gives up the right to castle."
        return Reason(sentence, Cause.LOST_CASTLING, (slip.move,), "losing the right to castle")
    for plies in (3, MOST_QUOTED_PLIES):
        line = slip.played_line[:plies]
        is_forced = after(slip.board, *line[:-1]).is_check()
        if is_forced and not after(slip.board, *line).has_castling_rights(slip.side):
            moves = quoted(slip.later, line[1:])
            sentence = f"{slip.played} allows {moves}, and {slip.us} can no longer castle."
            return Reason(sentence, Cause.LOST_CASTLING, line, "losing the right to castle")
    return None


def uncastled_king(slip: Inquiry) -> Reason | None:
    """To castle at once is best, and the king that stays behind comes under fire."""
    if not slip.board.is_castling(slip.best_line[0]) or _castles(slip.board, slip.played_line[:3]):
        return None
    is_safer = _danger(slip, slip.played_line) > _danger(slip, slip.best_line)
    if not is_safer or slip.is_worse_than_passing:
        return None
    sentence = f"{slip.played} leaves the king in the centre, where {slip.better}"
    sentence += " would have brought it to safety."
    return Reason(
        sentence, Cause.UNCASTLED_KING, slip.played_line[:2], "leaving the king uncastled"
    )


def _danger(slip: Inquiry, line: Moves) -> int:
    """The checks in the line, and the most pieces that bear on the king's squares at one time."""
    boards = boards_along(slip.board, line[:ATTACK_PLIES])[2::2] or [after(slip.board, *line)]

    def attackers(board: chess.Board) -> int:
        around = chess.BB_KING_ATTACKS[board.king(slip.side) or 0]
        enemies = chess.scan_forward(board.occupied_co[not slip.side] & ~board.kings)
        return sum(bool(board.attacks_mask(square) & around) for square in enemies)

    return sum(board.is_check() for board in boards) + max(map(attackers, boards))


def _castles(board: chess.Board, line: Moves) -> bool:
    line = line[:CASTLING_PLIES]
    pairs = list(zip(boards_along(board, line), line, strict=False))[::2]
    return any(each.is_castling(move) for each, move in pairs)
