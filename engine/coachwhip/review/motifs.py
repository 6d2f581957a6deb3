"""Names the tactics in a line that wins material or mates. Themes are spelt as Lichess's are.

A pattern on the board is not enough: each is named only if the line goes on to profit by it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import chess

from coachwhip.review.material import (
    VALUES,
    boards_along,
    can_take_on,
    is_en_prise,
    is_forcing,
    is_prong,
    is_recapture,
    is_threatened,
    lead_of,
    value_at,
    victim_of,
)
from coachwhip.review.phrases import piece_on

SLIDERS = (chess.BISHOP, chess.ROOK, chess.QUEEN)
PAWN_VALUE = VALUES[chess.PAWN]
LONGEST_NAMED_MATE = 5
MATING_TACTICS = ("doubleCheck", "pin")
# A tactic later than the attacker's second move is one of many ways to finish, not the reason,
# unless checks and captures lead up to it.
LATEST_PLY, LATEST_FORCED_PLY = 2, 4


@dataclass(frozen=True)
class Motif:
    name: str
    """Such as "a fork"."""
    theme: str
    """Empty if Lichess has none."""
    ply: int
    """The place in the line of the move that does it."""
    deed: str
    """What that move does, such as "forks the king and the rook"."""


@dataclass(frozen=True)
class _Blow:
    """A move of the attacker's, and what comes of it."""

    before: chess.Board
    move: chess.Move
    after: chess.Board
    reply: chess.Move | None
    follow_up: chess.Move | None
    """The attacker's next move, if it is a capture."""
    profits: bool
    """Whether that capture is more than a trade."""

    def name(self, square: chess.Square) -> str:
        return piece_on(self.after, square)


def tactics_in(board: chess.Board, line: Sequence[chess.Move]) -> list[Motif]:
    """For the side to move, whose `line` ends as it mates or wins material. Earliest first."""
    boards, found = boards_along(board, line), dict[str, Motif]()
    is_forced = all(map(is_forcing, boards[:LATEST_FORCED_PLY:2], line[:LATEST_FORCED_PLY:2]))
    latest = LATEST_FORCED_PLY if is_forced and not boards[-1].is_checkmate() else LATEST_PLY
    if line and not _demands_an_answer(board, line[0]) and not boards[-1].is_checkmate():
        latest = 0
    for ply in range(0, min(len(line), latest + 1), 2):
        if found and ply > LATEST_PLY:
            break
        reply, follow_up = (*line[ply + 1 : ply + 3], None, None)[:2]
        if follow_up and not victim_of(boards[ply + 2], follow_up):
            follow_up = None
        profits = bool(follow_up) and _profits(boards[ply + 2], line[ply + 2 :])
        blow = _Blow(boards[ply], line[ply], boards[ply + 1], reply, follow_up, profits)
        for name, theme, deeds in _PATTERNS:
            if name not in found and (deed := next(deeds(blow), None)):
                found[name] = Motif(name, theme, ply, deed)
    return list(found.values())


def _demands_an_answer(board: chess.Board, move: chess.Move) -> bool:
    """If it does not, the reply is one of many, and so is any tactic after that."""
    later, square = boards_along(board, [move])[1], move.to_square
    targets = _pieces_attacked(later, square)
    return is_forcing(board, move) or any(is_threatened(later, square, each) for each in targets)


def _takes_hanging_piece(board: chess.Board, line: Sequence[chess.Move]) -> bool:
    """Whether the line starts by taking a piece that has no defender, and pays nothing for it."""
    boards = boards_along(board, line[:3])
    if not line or not board.piece_at(line[0].to_square) or not victim_of(board, line[0]):
        return False
    if is_recapture(board, line[0]):
        return False
    is_defended = boards[1].is_attacked_by(not board.turn, line[0].to_square)
    return not is_defended and lead_of(boards[-1], board.turn) >= lead_of(boards[1], board.turn)


def mate_themes(board: chess.Board, line: Sequence[chess.Move], moves: int) -> tuple[str, ...]:
    themes = ["mate", f"mateIn{min(moves, LONGEST_NAMED_MATE)}"]
    end = boards_along(board, line)[-1]
    if not end.is_checkmate() or (king := end.king(end.turn)) is None:
        return tuple(themes)
    themes += [each.theme for each in tactics_in(board, line) if each.theme in MATING_TACTICS]
    if _takes_hanging_piece(board, line) and value_at(board, line[0].to_square) > PAWN_VALUE:
        themes.append("hangingPiece")
    free = chess.BB_KING_ATTACKS[king] & ~end.occupied_co[end.turn]
    back_rank = chess.BB_RANK_1 if end.turn == chess.WHITE else chess.BB_RANK_8
    if not free and end.checkers() & end.knights:
        themes.append("smotheredMate")
    elif end.kings & back_rank & end.occupied_co[end.turn] and end.checkers() & back_rank:
        themes += [] if free & ~back_rank else ["backRankMate"]
    return tuple(themes)


def pin_made_by(board: chess.Board, slider: chess.Square) -> str | None:
    """In words, if it attacks a piece that shields a dearer one."""
    for front in _pieces_attacked(board, slider):
        behind = _behind(board, slider, front)
        if behind is None or slider in board.attacks(front):
            continue
        if value_at(board, behind) > max(value_at(board, front), value_at(board, slider)):
            return f"pins {piece_on(board, front)} to {piece_on(board, behind)}"
    return None


def skewer_made_by(board: chess.Board, slider: chess.Square) -> str | None:
    """In words, if it attacks a piece that must move, and one that it could then take."""
    for front in _pieces_attacked(board, slider):
        behind = _behind(board, slider, front)
        if behind is None or not value_at(board, front) > value_at(board, behind) > PAWN_VALUE:
            continue
        if is_threatened(board, slider, front) and is_threatened(board, slider, behind):
            return f"skewers {piece_on(board, front)} and {piece_on(board, behind)}"
    return None


def _profits(board: chess.Board, line: Sequence[chess.Move]) -> bool:
    """Whether the captures on one square, with which the line starts, gain anything."""
    exchange = list(takewhile(lambda move: move.to_square == line[0].to_square, line))
    return lead_of(boards_along(board, exchange)[-1], board.turn) > lead_of(board, board.turn)


def _pieces_attacked(board: chess.Board, attacker: chess.Square) -> list[chess.Square]:
    """Enemy pieces but for pawns, dearest first."""
    targets = board.attacks(attacker) & board.occupied_co[not board.color_at(attacker)]
    return sorted(targets & ~board.pawns, key=lambda square: -value_at(board, square))


def _behind(board: chess.Board, slider: chess.Square, front: chess.Square) -> chess.Square | None:
    """The piece of the same colour that `front` shields from `slider`."""
    if board.piece_type_at(slider) not in SLIDERS or front not in board.attacks(slider):
        return None
    without = board.copy(stack=False)
    without.remove_piece_at(front)
    uncovered = without.attacks(slider) - board.attacks(slider)
    return next(iter(uncovered & board.occupied_co[bool(board.color_at(front))]), None)


def _forks(blow: _Blow) -> Iterator[str]:
    forker = blow.move.to_square
    if not blow.reply or not blow.follow_up:
        return
    attacked = _pieces_attacked(blow.after, forker)
    prongs = [square for square in attacked if is_prong(blow.after, forker, square)]
    prize = blow.follow_up.to_square
    if prize == blow.reply.to_square:  # It ran, or took the forker, and was lost all the same.
        prize = blow.reply.from_square
        if blow.reply.to_square == forker and value_at(blow.after, prize) <= value_at(
            blow.after, forker
        ):
            return
    # If the forker can simply be taken, then whatever keeps it alive is the point.
    if len(prongs) > 1 and prize in prongs and not is_en_prise(blow.after, forker):
        other = next(square for square in prongs if square != prize)
        first, second = sorted([other, prize], key=prongs.index)
        yield f"forks {blow.name(first)} and {blow.name(second)}"


def _skewers(blow: _Blow) -> Iterator[str]:
    slider = blow.move.to_square
    if not blow.reply or not blow.follow_up or blow.follow_up.from_square != slider:
        return
    front, prize = blow.reply.from_square, blow.follow_up.to_square
    is_in_line = _behind(blow.after, slider, front) == prize
    if is_in_line and value_at(blow.after, front) > value_at(blow.after, prize) > PAWN_VALUE:
        uncovered = boards_along(blow.after, [blow.reply])[1]
        if is_threatened(uncovered, slider, prize):
            yield f"skewers {blow.name(front)} and {blow.name(prize)}"


def _double_checks(blow: _Blow) -> Iterator[str]:
    if len(blow.after.checkers()) > 1:
        yield "gives double check"


def _discoveries(blow: _Blow) -> Iterator[str]:
    if blow.before.is_castling(blow.move) or len(blow.after.checkers()) > 1:
        return
    if blow.after.checkers_mask() & ~chess.BB_SQUARES[blow.move.to_square]:
        yield "gives a discovered check"
    elif blow.follow_up and blow.reply and blow.follow_up.from_square != blow.move.to_square:
        slider, prize = blow.follow_up.from_square, blow.follow_up.to_square
        was_shut = blow.move.from_square in chess.SquareSet.between(slider, prize)
        was_there = prize not in (blow.reply.to_square, blow.move.to_square)
        is_piece = value_at(blow.after, prize) > PAWN_VALUE
        if was_shut and was_there and is_piece and blow.profits:
            yield f"uncovers an attack on {blow.name(prize)}"


def _pins(blow: _Blow) -> Iterator[str]:
    """A pinned piece is lost because it cannot run, or loses another because it cannot take."""
    board, landing = blow.after, blow.move.to_square
    king = board.king(board.turn)
    for square in chess.SquareSet(board.occupied_co[board.turn]):
        if king is None or not board.is_pinned(board.turn, square):
            continue
        pinned, is_pinner = blow.name(square), _behind(board, landing, square) == king
        if landing in board.attacks(square) and not is_pinner:
            if not can_take_on(board, landing) or value_at(board, landing) < VALUES[chess.KNIGHT]:
                yield f"exploits the pin on {pinned}"
        elif blow.reply and blow.follow_up and square in board.attacks(landing):
            has_moved = blow.reply.from_square == square
            is_lost = blow.follow_up.to_square == (blow.reply.to_square if has_moved else square)
            if is_lost and is_threatened(board, landing, square):
                yield f"pins {pinned} to the king" if is_pinner else f"attacks {pinned} in a pin"


def _traps(blow: _Blow) -> Iterator[str]:
    board = blow.after
    if not blow.reply or not blow.follow_up or board.is_check():
        return
    prize = blow.follow_up.to_square
    square = blow.reply.from_square if blow.reply.to_square == prize else prize
    if square not in _pieces_attacked(board, blow.move.to_square):
        return
    is_stuck = is_threatened(board, blow.move.to_square, square) and not any(
        _is_escape(board, move) for move in board.generate_legal_moves(chess.BB_SQUARES[square])
    )
    if is_stuck and not board.is_pinned(board.turn, square):
        yield f"traps {blow.name(square)}"


def _is_escape(board: chess.Board, move: chess.Move) -> bool:
    if value_at(board, move.to_square) >= value_at(board, move.from_square):
        return True
    return not is_en_prise(boards_along(board, [move])[1], move.to_square)


def _relative_pins(blow: _Blow) -> Iterator[str]:
    """A piece is attacked and lost, because it cannot move without losing a dearer one behind."""
    board, landing = blow.after, blow.move.to_square
    if not blow.reply or not blow.follow_up or not blow.profits or blow.reply.to_square == landing:
        return
    prize = blow.follow_up.to_square
    if prize not in board.attacks(landing) or board.color_at(prize) != board.turn:
        return
    for slider in board.attackers(not board.turn, prize):
        behind = _behind(board, slider, prize)
        if behind is None or board.piece_type_at(behind) == chess.KING:
            continue
        if value_at(board, behind) > max(value_at(board, slider), value_at(board, prize)):
            pinned, dearer = blow.name(prize), blow.name(behind)
            if slider == landing:
                yield f"pins {pinned} to {dearer}"
            else:
                yield f"attacks {pinned}, pinned to {dearer}"


def _deflections(blow: _Blow) -> Iterator[str]:
    """The piece that takes back was all that guarded something else."""
    if not blow.reply or not blow.follow_up or blow.reply.to_square != blow.move.to_square:
        return
    guard, prize = blow.reply.from_square, blow.follow_up.to_square
    is_guard = prize != blow.move.to_square and prize in blow.before.attacks(guard)
    has_left = prize not in boards_along(blow.after, [blow.reply])[1].attacks(blow.reply.to_square)
    if is_guard and has_left and blow.profits and blow.after.piece_at(prize):
        yield f"draws {blow.name(guard)} away from {blow.name(prize)}"


def _captured_defenders(blow: _Blow) -> Iterator[str]:
    guard = blow.move.to_square
    if not blow.reply or not blow.follow_up or blow.reply.to_square != guard:
        return
    prize = blow.follow_up.to_square
    is_guard = blow.before.piece_at(guard) and prize in blow.before.attacks(guard)
    if is_guard and blow.profits and blow.before.color_at(prize) == blow.after.turn:
        yield f"removes the defender of {blow.name(prize)}"


_PATTERNS = [
    ("a double check", "doubleCheck", _double_checks),
    ("a discovered attack", "discoveredAttack", _discoveries),
    ("a fork", "fork", _forks),
    ("a skewer", "skewer", _skewers),
    ("a pin", "pin", _pins),
    ("the trapping of a piece", "trappedPiece", _traps),
    ("a pin", "", _relative_pins),
    ("the removal of a defender", "capturingDefender", _captured_defenders),
    ("an overloaded defender", "deflection", _deflections),
]
