"""What a line of play wins, once the captures have died down."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import chess

VALUES = {
    **{chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9},
    chess.KING: 100,
}
# A gain that takes longer, unless by checks and captures alone, is not what a player overlooked.
# A pawn must come sooner.
HORIZON_PLIES, PAWN_HORIZON_PLIES = 10, 6
# How long a gain must be kept. A pawn that is only lent, as in a gambit, comes back slowly.
LASTING_PLIES = 6


@dataclass(frozen=True)
class Haul:
    """What one side gets out of a line. Pieces that were traded for their equals are left out."""

    value: int = 0
    """In pawns."""
    plies: int = 0
    """How much of the line it takes."""
    taken: tuple[chess.PieceType, ...] = ()
    given: tuple[chess.PieceType, ...] = ()
    promotes: bool = False


def after(board: chess.Board, *moves: chess.Move) -> chess.Board:
    """With no history."""
    board = board.copy(stack=False)
    for move in moves:
        board.push(move)
    return board.copy(stack=False)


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


def is_forcing(board: chess.Board, move: chess.Move) -> bool:
    return board.is_capture(move) or bool(move.promotion) or board.gives_check(move)


def is_threatened(board: chess.Board, attacker: chess.Square, target: chess.Square) -> bool:
    """Whether the capture would win something: the target is worth more, or has no defender."""
    if value_at(board, target) > value_at(board, attacker):
        return True
    return not board.is_attacked_by(bool(board.color_at(target)), target)


def is_prong(board: chess.Board, attacker: chess.Square, target: chess.Square) -> bool:
    """Whether it is threatened, and cannot answer by trading itself for the attacker."""
    can_trade = value_at(board, target) <= value_at(board, attacker) and board.is_legal(
        chess.Move(target, attacker)
    )
    return is_threatened(board, attacker, target) and not can_trade


def is_en_prise(board: chess.Board, square: chess.Square) -> bool:
    attackers = board.attackers(not board.color_at(square), square)
    return any(is_threatened(board, attacker, square) for attacker in attackers)


def is_recapture(board: chess.Board, move: chess.Move) -> bool:
    """Whether it takes a piece that has just taken at least its own worth."""
    if not board.move_stack or board.peek().to_square != move.to_square:
        return False
    earlier = board.copy(stack=1)
    victim = victim_of(earlier, earlier.pop())
    return victim is not None and VALUES[victim] >= value_at(board, move.to_square)


def is_obvious_capture(board: chess.Board, move: chess.Move) -> bool:
    """Of the piece that has just moved, of a dearer one, or of one that has no defender."""
    square = move.to_square
    return bool(victim_of(board, move)) and (
        (bool(board.move_stack) and board.peek().to_square == square)
        or value_at(board, square) > value_at(board, move.from_square)
        or not board.is_attacked_by(not board.turn, square)
    )


def exchange_plies(line: Sequence[chess.Move]) -> int:
    """How many moves, from the first, go to one square."""
    others = (ply for ply, move in enumerate(line) if move.to_square != line[0].to_square)
    return next(others, len(line))


def calm_plies(boards: Sequence[chess.Board], line: Sequence[chess.Move]) -> list[int]:
    """The numbers of plies after which material can be counted, with no exchange half made."""

    def is_calm(ply: int) -> bool:
        if ply == len(line):
            return not can_take_on(boards[ply], line[-1].to_square)
        # A check may be a fork or a skewer, so what follows it counts too.
        plies = 3 if boards[ply + 1].is_check() else 1
        coming = zip(boards[ply : ply + plies], line[ply:], strict=False)
        changes = any(move.promotion or each.is_capture(move) for each, move in coming)
        return not boards[ply].is_check() and not changes

    return list(filter(is_calm, range(1, len(boards))))


def settled_gain(
    board: chess.Board, line: Sequence[chess.Move], side: chess.Color, horizon: int = HORIZON_PLIES
) -> int:
    """In pawns, once any exchange that is under way at the horizon has ended."""
    boards = boards_along(board, line)
    calm = calm_plies(boards, line) or [len(line)]
    ply = next((each for each in calm if each >= horizon - 1), calm[-1])
    return lead_of(boards[ply], side) - lead_of(board, side)


def least_gain(
    board: chess.Board, line: Sequence[chess.Move], side: chess.Color, first: int, last: int
) -> int:
    """In pawns, of the calm moments between those plies, or else at the first beyond them."""
    boards = boards_along(board, line)
    calm = [ply for ply in calm_plies(boards, line) if ply >= first] or [len(line)]
    plies = [ply for ply in calm if ply <= last] or calm[:1]
    return min(lead_of(boards[ply], side) for ply in plies) - lead_of(board, side)


def held_gain(
    board: chess.Board, line: Sequence[chess.Move], side: chess.Color, starts: range, plies: int
) -> int:
    """In pawns, the most that is in hand at a calm moment in `starts`, and is kept for `plies`."""
    boards = boards_along(board, line)
    calm = [ply for ply in calm_plies(boards, line) if ply >= starts.start] or [len(line)]
    leads = {ply: lead_of(boards[ply], side) for ply in calm}
    kept = (
        min(lead for ply, lead in leads.items() if start <= ply <= start + plies)
        for start in [ply for ply in calm if ply in starts] or calm[:1]
    )
    return max(kept) - lead_of(board, side)


def most_of(pawns: int) -> int:
    """So much of a gain must be kept, if its pieces are to be named."""
    return max(1, round(2 * pawns / 3))


def haul_of(board: chess.Board, line: Sequence[chess.Move], side: chess.Color) -> Haul:
    """The first gain that is most of all that `side` wins soon, if a part is kept."""
    boards = boards_along(board, line)
    gains = [lead_of(each, side) - lead_of(board, side) for each in boards]
    calm = calm_plies(boards, line)

    def is_kept(ply: int) -> bool:
        settled = [each for each in calm if each >= ply]
        if not settled or exchange_plies(line[ply - 1 :]) > 1:
            return False
        # The other side may begin a trade, so until it is calm only this side's moves count.
        later = [gains[each] for each in range(ply, settled[0]) if boards[each].turn != side]
        later += [gains[each] for each in settled if each <= settled[0] + LASTING_PLIES]
        return min(later) >= max(1, gains[ply] // 3)

    own = range(int(board.turn != side), len(line), 2)
    forced = next((ply for ply in own if not is_forcing(boards[ply], line[ply])), len(line))
    ends = [
        ply
        for ply in range(1, min(len(line), max(HORIZON_PLIES, forced)) + 1)
        if gains[ply] > (ply > PAWN_HORIZON_PLIES) and gains[ply] != gains[ply - 1] and is_kept(ply)
    ]
    most = max((gains[ply] for ply in ends), default=0)
    end = next((ply for ply in ends if 2 * gains[ply] >= most), 0)
    return itemised(board, line[:end], side)


def least_kept(pawns: int) -> int:
    """Whoever wins more than a pawn may give one back, and has still won material."""
    return max(pawns - 1, 1)


def itemised(board: chess.Board, line: Sequence[chess.Move], side: chess.Color) -> Haul:
    """All that changes hands in the line, whether or not it is kept."""
    boards = boards_along(board, line)
    captures: dict[chess.Color, Counter[int]] = {colour: Counter() for colour in chess.COLORS}
    promoted: set[chess.Square] = set()
    for each, move in zip(boards, line, strict=False):
        if victim := victim_of(each, move):
            captures[each.turn][chess.PAWN if move.to_square in promoted else victim] += 1
        promoted -= {move.to_square, move.from_square}
        if move.promotion:
            promoted.add(move.to_square)
    taken, given = captures[side] - captures[not side], captures[not side] - captures[side]
    for ours, theirs in [(chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)]:
        traded = min(taken[ours], given[theirs])
        taken[ours], given[theirs] = taken[ours] - traded, given[theirs] - traded
    won, lost = (tuple(sorted(kinds.elements(), reverse=True)) for kinds in (taken, given))
    by_captures = sum(map(VALUES.__getitem__, won)) - sum(map(VALUES.__getitem__, lost))
    value = lead_of(boards[-1], side) - lead_of(board, side)
    return Haul(value, len(line), won, lost, promotes=value > by_captures)


def prizes_in(board: chess.Board, line: Sequence[chess.Move], side: chess.Color) -> set[int]:
    """Where the pieces started that `side` takes, unless an equal falls just before or after."""
    victims = map(victim_of, boards_along(board, line), line)
    worth, prizes = {ply: VALUES[kind] for ply, kind in enumerate(victims) if kind}, set()
    for ply in [each for each in worth if each % 2 == (side != board.turn)]:
        if equals := [near for near in (ply - 1, ply + 1) if worth.get(near) == worth[ply]]:
            del worth[equals[0]]
            continue
        prizes.add(origin_of(line[ply].to_square, line[:ply]))
    return prizes


def origin_of(square: chess.Square, line: Sequence[chess.Move]) -> chess.Square:
    """Where the piece started that stands on `square` after the line."""
    for move in reversed(line):
        square = move.from_square if move.to_square == square else square
    return square
