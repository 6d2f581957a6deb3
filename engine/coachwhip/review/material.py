"""What a line of play wins, once the captures have died down."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import chess

VALUES = {
    **{chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9},
    chess.KING: 100,
}
# A gain that takes longer than this is not what a player overlooked, and a pawn must come at once.
HORIZON_PLIES, PAWN_HORIZON_PLIES = 10, 6
# How long a gain must be kept. A pawn that is only lent, as in a gambit, comes back more slowly.
LASTING_PLIES, PAWN_LASTING_PLIES = 4, 6


@dataclass(frozen=True)
class Haul:
    """What one side gets out of a line. Men that were traded for their equals are left out."""

    value: int = 0
    """In pawns."""
    plies: int = 0
    """How much of the line it takes."""
    taken: tuple[chess.PieceType, ...] = ()
    given: tuple[chess.PieceType, ...] = ()
    promotes: bool = False


def boards_along(board: chess.Board, line: Sequence[chess.Move]) -> list[chess.Board]:
    """The position before each move, and the one after the last."""
    boards = [board.copy(stack=False)]
    for move in line:
        boards.append(boards[-1].copy(stack=False))
        boards[-1].push(move)
    return boards


def victim_of(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    if not move or not board.is_capture(move):
        return None
    return board.piece_type_at(move.to_square) or chess.PAWN


def value_at(board: chess.Board, square: chess.Square) -> int:
    return VALUES.get(board.piece_type_at(square) or 0, 0)


def lead_of(board: chess.Board, side: chess.Color) -> int:
    lead = 0
    for kind, value in VALUES.items():
        ours, theirs = board.pieces_mask(kind, side), board.pieces_mask(kind, not side)
        lead += value * (ours.bit_count() - theirs.bit_count())
    return lead


def can_take_on(board: chess.Board, square: chess.Square) -> bool:
    return any(board.generate_legal_captures(to_mask=chess.BB_SQUARES[square]))


def is_recapture(board: chess.Board, move: chess.Move) -> bool:
    """Whether it takes a man that has just taken at least its own worth."""
    if not board.move_stack or board.peek().to_square != move.to_square:
        return False
    earlier = board.copy(stack=1)
    victim = victim_of(earlier, earlier.pop())
    return victim is not None and VALUES[victim] >= value_at(board, move.to_square)


def is_obvious_capture(board: chess.Board, move: chess.Move) -> bool:
    """Of the man that has just moved, of a dearer one, or of one that has no defender."""
    square = move.to_square
    return bool(victim_of(board, move)) and (
        (bool(board.move_stack) and board.peek().to_square == square)
        or value_at(board, square) > value_at(board, move.from_square)
        or not board.is_attacked_by(not board.turn, square)
    )


def haul_of(board: chess.Board, line: Sequence[chess.Move], side: chess.Color) -> Haul:
    """An empty haul if `side` wins nothing soon, or has to give it back."""
    boards = boards_along(board, line)
    start = lead_of(board, side)
    gains = [lead_of(each, side) - start for each in boards]
    calm = [ply for ply in range(1, len(boards)) if _is_calm(boards, line, ply)]
    end = 0
    for ply in range(1, min(len(line), HORIZON_PLIES) + 1):
        settled = [each for each in calm if each >= ply]
        is_retaken = ply < len(line) and line[ply].to_square == line[ply - 1].to_square
        if not settled or is_retaken or gains[ply] <= gains[end]:
            continue
        # The other side may begin a trade, so only the counts after this side's moves matter.
        later = [gains[each] for each in range(ply, settled[0]) if boards[each].turn != side]
        lasting = LASTING_PLIES if gains[ply] > 1 else PAWN_LASTING_PLIES
        later += [gains[each] for each in settled if each <= settled[0] + lasting]
        may_return = 1 if gains[ply] >= VALUES[chess.KNIGHT] else 0
        is_afterthought = end and gains[ply] == gains[end] + 1 and any(end < k < ply for k in calm)
        if is_afterthought or min(later) < gains[ply] - may_return:
            continue
        if gains[ply] > 1 or ply <= PAWN_HORIZON_PLIES:
            end = ply
        # Once most of the gain is in hand, the rest is no part of the point.
        if gains[end] > 1 and 2 * gains[end] >= gains[settled[0]]:
            break
    return _itemised(boards, line[:end], side, gains[end])


def _is_calm(boards: Sequence[chess.Board], line: Sequence[chess.Move], ply: int) -> bool:
    """Whether material can be counted after so many plies, with no exchange half made."""
    board = boards[ply]
    if ply == len(line):
        return not can_take_on(board, line[-1].to_square)
    is_forcing = board.is_capture(line[ply]) or line[ply].promotion or boards[ply + 1].is_check()
    return not is_forcing and not board.is_check()


def _itemised(
    boards: Sequence[chess.Board], line: Sequence[chess.Move], side: chess.Color, value: int
) -> Haul:
    captures: dict[chess.Color, Counter[int]] = {colour: Counter() for colour in chess.COLORS}
    promoted: set[chess.Square] = set()
    for board, move in zip(boards, line, strict=False):
        if victim := victim_of(board, move):
            captures[board.turn][chess.PAWN if move.to_square in promoted else victim] += 1
        promoted -= {move.to_square, move.from_square}
        if move.promotion:
            promoted.add(move.to_square)
    taken, given = captures[side] - captures[not side], captures[not side] - captures[side]
    for ours, theirs in [(chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)]:
        traded = min(taken[ours], given[theirs])
        taken[ours], given[theirs] = taken[ours] - traded, given[theirs] - traded
    won, lost = (tuple(sorted(men.elements(), reverse=True)) for men in (taken, given))
    by_captures = sum(map(VALUES.__getitem__, won)) - sum(map(VALUES.__getitem__, lost))
    return Haul(value, len(line), won, lost, promotes=value > by_captures)
