"""What a line of play wins, once the captures have died down."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    aftermath: int = 0
    """How many of its plies come after the move that makes the gain, and only settle the price."""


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
        if not settled or _is_retaken(line, ply) or gains[ply] <= gains[end]:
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
    haul = _itemised(boards, line[:end], side, gains[end])
    return replace(haul, aftermath=end - _plies_to_gain(boards, line[:end], side, haul))


def _plies_to_gain(
    boards: Sequence[chess.Board], line: Sequence[chess.Move], side: chess.Color, haul: Haul
) -> int:
    last_gain, has_promoted = len(line), False
    for ply, (board, move) in enumerate(zip(boards, line, strict=False), 1):
        if board.turn == side and (move.promotion or victim_of(board, move)):
            last_gain, has_promoted = ply, has_promoted or bool(move.promotion)
        so_far = _itemised(boards, line[:ply], side, 0)
        has_all = so_far.taken == haul.taken and has_promoted >= haul.promotes
        if has_all and Counter(so_far.given) <= Counter(haul.given) and not _is_retaken(line, ply):
            break
    return last_gain


def wins_the_same(
    board: chess.Board, line: Sequence[chess.Move], other: Sequence[chess.Move], side: chess.Color
) -> bool:
    """Whether `side` wins in `other` too, however late, the very men that it wins in `line`."""
    prizes = _prizes(board, line, side)
    if not prizes or not prizes <= _prizes(board, other, side):
        return False
    # To win a rook for a knight is not to win a rook, so the prices must agree within a pawn.
    least, boards = lead_of(boards_along(board, line)[-1], side) - 1, boards_along(board, other)
    settled = [each for ply, each in enumerate(boards[1:-1], 1) if not _is_retaken(other, ply)]
    settled += [] if can_take_on(boards[-1], other[-1].to_square) else boards[-1:]
    return any(lead_of(each, side) >= least for each in settled)


def _is_retaken(line: Sequence[chess.Move], plies: int) -> bool:
    return plies < len(line) and line[plies].to_square == line[plies - 1].to_square


def _prizes(board: chess.Board, line: Sequence[chess.Move], side: chess.Color) -> set[chess.Square]:
    """Where the men started that `side` takes, unless an equal falls just before or after."""
    victims = map(victim_of, boards_along(board, line), line)
    worth, prizes = {ply: VALUES[kind] for ply, kind in enumerate(victims) if kind}, set()
    for ply in [each for each in worth if each % 2 == (side != board.turn)]:
        if equals := [near for near in (ply - 1, ply + 1) if worth.get(near) == worth[ply]]:
            del worth[equals[0]]
            continue
        square = line[ply].to_square
        for move in line[:ply][::-2]:
            square = move.from_square if move.to_square == square else square
        prizes.add(square)
    return prizes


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
