"""An even trade that should not have been made, or one that should."""

import chess

from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.material import (
    VALUES,
    after,
    boards_along,
    exchange_plies,
    lead_of,
    victim_of,
)
from coachwhip.review.motifs import tactics_in
from coachwhip.review.phases import ending_of, phase_of
from coachwhip.review.phrases import MOST_QUOTED_PLIES, piece_on, quoted, standing_of
from coachwhip.review.reasons import Cause, Moves, Reason

TRADE_PLIES = 4


def bad_trade(slip: Inquiry, is_last: bool = False) -> Reason | None:
    """The move makes or offers it, the better line keeps the piece, and so do other good moves.

    The last is not asked once the better move is known to have no point of its own.
    """
    if not (line := _trade_in(slip.board, slip.played_line)):
        return None
    end = after(slip.board, *line)
    kind = victim_of(after(slip.board, *line[:-2]), line[-2]) or chess.PAWN
    kept = after(slip.board, *slip.best_line[:TRADE_PLIES])
    if _count(kept, kind) <= _count(end, kind) or _trade_in(slip.board, slip.best_line):
        return None
    is_new_ending = phase_of(end) == "endgame" and (
        phase_of(slip.board) != "endgame" or ending_of(end) != ending_of(slip.board)
    )
    is_offer = not victim_of(slip.board, slip.move)
    if is_offer and not slip.has_few_punishments and not slip.reply_was_threatened:
        return None
    is_great = is_new_ending or kind == chess.QUEEN
    if is_offer and line[1].to_square != slip.move.to_square and not (is_great or is_last):
        return None  # It could be made before, so the better move probably has another point.
    if slip.material_cost > is_great or not (is_great or is_offer or slip.is_own_fault or is_last):
        return None
    if is_offer:
        deed = f"allows {quoted(slip.later, line[1:])}, a trade of {_pieces_name(kind)}"
    elif kind == chess.QUEEN:
        deed = "trades queens"
    else:
        ours, theirs = slip.move.from_square, slip.move.to_square
        deed = f"trades {piece_on(slip.board, ours)} for {piece_on(slip.board, theirs)}"
    if is_new_ending:
        outcome = f", into {_ending_in_words(slip, end)}"
        habit = "trading into a worse ending"
    else:
        outcome = f", and {slip.us} does better to avoid that with {slip.better}"
        habit = "a bad trade"
    return Reason(f"{slip.played} {deed}{outcome}.", Cause.BAD_TRADE, line, habit)


def needless_trade(slip: Inquiry) -> Reason | None:
    return bad_trade(slip, is_last=True)


def pawn_tension(slip: Inquiry) -> Reason | None:
    """Two pawns attack each other, and only one of the two lines trades them."""
    for line, other in [(slip.played_line, slip.best_line), (slip.best_line, slip.played_line)]:
        move = line[0]
        ends = chess.BB_SQUARES[move.from_square] | chess.BB_SQUARES[move.to_square]
        if ends & slip.board.pawns != ends or exchange_plies(line) < 2:
            continue
        lead = lead_of(after(slip.board, *line[: exchange_plies(line)]), slip.side)
        if lead != lead_of(slip.board, slip.side) or move in other[: TRADE_PLIES + 1]:
            continue
        if other[0].to_square == move.to_square:
            continue
        if move == slip.move and not slip.board.is_capture(other[0]):
            sentence = f"{slip.played} trades pawns, and {slip.us} does better to keep the tension"
            sentence += f" with {slip.better}."
            return Reason(sentence, Cause.BAD_TRADE, line[:2], "releasing the pawn tension")
        if move != slip.move and slip.is_missed_chance:
            pawn = piece_on(slip.board, move.to_square)
            sentence = f"{slip.played} misses the chance to trade off {pawn} with {slip.better}."
            return Reason(sentence, Cause.MISSED_TRADE, line[:2], "missing a good trade")
    return None


def liquidation(slip: Inquiry) -> Reason | None:
    """Checks and captures take off the last pieces, which the better line keeps."""
    line = slip.played_line[: min(slip.settled_plies, MOST_QUOTED_PLIES + 1)]
    end, kept = (after(slip.board, *each[: len(line) + 1]) for each in (line, slip.best_line))
    if len(line) < 2 or _has_pieces(end) or not _has_pieces(kept) or not _has_pieces(slip.board):
        return None
    sentence = f"{slip.played} allows {quoted(slip.later, line[1:])}, which trades into"
    sentence += f" {_ending_in_words(slip, end)}."
    motifs = tuple(each.theme for each in tactics_in(slip.later, line[1:]) if each.theme)
    return Reason(sentence, Cause.BAD_TRADE, line, "trading into a worse ending", motifs)


def missed_trade(slip: Inquiry) -> Reason | None:
    """Hardly any move but the trade will do, and the played line does not get to make it."""
    line = _trade_in(slip.board, slip.best_line)
    if not line or _trade_in(slip.board, slip.played_line):
        return None
    if not slip.is_missed_chance or slip.material_cost > 1:
        return None
    kind = victim_of(after(slip.board, *line[:-2]), line[-2]) or chess.PAWN
    kept = after(slip.board, *slip.played_line[: TRADE_PLIES + 1])
    if _count(kept, kind) <= _count(after(slip.board, *line), kind):
        return None
    if kind == chess.QUEEN:
        deed = "trade queens"
    elif len(line) == 2:
        deed = f"trade off {piece_on(slip.board, line[0].to_square)}"
    else:
        return None
    sentence = f"{slip.played} misses the chance to {deed} with {slip.better}."
    return Reason(sentence, Cause.MISSED_TRADE, line, "missing a good trade")


def _trade_in(board: chess.Board, line: Moves) -> Moves:
    """The first moves, if they take a piece for its equal, at once or after offering it."""
    boards = boards_along(board, line[:TRADE_PLIES])
    for first in (0, 1):
        pair = line[first : first + 2]
        if len(pair) < 2 or pair[0].to_square != pair[1].to_square:
            continue
        victims = [victim_of(boards[first + ply], pair[ply]) for ply in (0, 1)]
        is_even = lead_of(boards[first + 2], board.turn) == lead_of(board, board.turn)
        if is_even and not {None, chess.PAWN} & {*victims}:
            return line[: first + 2]
    return ()


def _has_pieces(board: chess.Board) -> bool:
    return board.occupied != board.kings | board.pawns


def _count(board: chess.Board, kind: chess.PieceType) -> int:
    """Both sides' pieces of that worth."""
    return sum(VALUES[piece.piece_type] == VALUES[kind] for piece in board.piece_map().values())


def _pieces_name(kind: chess.PieceType) -> str:
    return f"{chess.piece_name(kind)}s" if kind >= chess.ROOK else "minor pieces"


def _ending_in_words(slip: Inquiry, end: chess.Board) -> str:
    name, (was, now) = ending_of(end)[0], map(standing_of, slip.choice.chances)
    if now == "about level":
        return f"a level {name}"
    if now in ("worse", "lost") and now != was:
        return f"a {now} {name}"
    return f"{'an' if name == 'ending' else 'a'} {name} that is less good for {slip.us}"
