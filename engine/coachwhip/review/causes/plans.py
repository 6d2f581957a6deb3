"""Strong moves whose point is a step away, or that have rivals. They are tried last.

As in `initiative`, nothing is said to be won.
"""

from dataclasses import replace

import chess

from coachwhip.review.causes.initiative import KINDS, SHARP
from coachwhip.review.causes.inquiry import FEW_MOVES, NEAR_PLIES, Inquiry
from coachwhip.review.causes.pawns import allowed_break
from coachwhip.review.causes.threats import Point, covers_king, plan_of, point_of
from coachwhip.review.findings import Finding
from coachwhip.review.material import after, exchange_plies, is_forcing
from coachwhip.review.phrases import MOST_QUOTED_PLIES, quoted
from coachwhip.review.reasons import Cause, Moves, Reason

MANY_MOVES = 10
LEAST_SHARE_REGAINED = 1 / 3
"""Of the fall: what a reply must cost the opponent, if it is to count as ruled out."""


def wrong_order(slip: Inquiry) -> Reason | None:
    """The better line plays the same move, but after a check or a trade that is now lost."""
    line = slip.best_line
    if line[2:3] != (slip.move,) or line[0] in slip.played_line[2:3] or slip.board.is_check():
        return None
    is_forced = slip.board.gives_check(line[0]) or exchange_plies(line) == 2
    if not is_forcing(slip.board, line[0]) or not is_forced:
        return None
    sentence = f"{slip.played} comes too soon, as {quoted(slip.board, line[:2])} should come first."
    return Reason(sentence, Cause.MOVE_ORDER, line[:3], "the wrong order of moves")


def allowed_after_trade(slip: Inquiry) -> Reason | None:
    found = _point_after_trade(slip, slip.later, slip.choice.after, slip.best_line[1:])
    if not found or not (found[1].aim in SHARP or slip.has_few_punishments):
        return None
    line, point = found
    cause, _, name = KINDS[point.aim]
    sentence = f"{slip.played} allows {quoted(slip.later, line)}, which {point.deed}."
    return Reason(sentence, cause, (slip.move, *line), f"allowing {name}", point.motifs)


def missed_after_trade(slip: Inquiry) -> Reason | None:
    found = _point_after_trade(slip, slip.board, slip.choice.before, slip.played_line)
    if not found or not slip.is_missed_chance:
        return None
    line, point = found
    _, cause, name = KINDS[point.aim]
    sentence = f"{slip.played} misses {quoted(slip.board, line)}, which {point.deed}."
    return Reason(sentence, cause, line, f"missing {name}", point.motifs)


def _point_after_trade(
    slip: Inquiry, board: chess.Board, finding: Finding, other: Moves
) -> tuple[Moves, Point] | None:
    """Captures on one square, and then a strong move. `other` is that side's line otherwise."""
    line, plies = finding.line, exchange_plies(finding.line)
    if plies % 2 or not 0 < plies < min(len(line), MOST_QUOTED_PLIES) or line[0] in other[:1]:
        return None
    rest = replace(finding, line=line[plies:])
    point = point_of(after(board, *line[:plies]), rest, slip.searcher)
    is_new = point and (point.is_plain or line[plies] not in other[::2])
    return (line[: plies + 1], point) if point and is_new else None


def broken_cover(slip: Inquiry) -> Reason | None:
    """The reply takes a pawn in front of the king, which the better line keeps."""
    if not slip.refutation or slip.is_trade or not slip.later.pieces(chess.QUEEN, not slip.side):
        return None
    square = slip.refutation[0].to_square
    is_kept = all(move.to_square != square for move in slip.best_line[1:NEAR_PLIES:2])
    if not covers_king(slip.later, square) or not is_kept or not slip.has_few_punishments:
        return None
    sentence = f"{slip.played} allows {slip.reply}, which opens up the king."
    return Reason(sentence, Cause.KING_COVER, slip.played_line[:2], "opening the king's cover")


def invited_break(slip: Inquiry) -> Reason | None:
    """The harm is in the move itself, and the answer to it is a pawn break."""
    is_shown = slip.is_worse_than_passing and slip.refutation[:1] != slip.best_line[1:2]
    return allowed_break(slip, has_rivals=True) if is_shown else None


def allowed_idea(slip: Inquiry) -> Reason | None:
    """The reply has a point. It has few equals, or else other moves take its sting out."""
    if not slip.refutation or slip.is_trade:
        return None
    question = (slip.later, slip.choice.after, slip.searcher)
    if not (point := point_of(*question) or plan_of(*question)):
        return None
    reply = slip.refutation[0]
    is_invited = len(slip.sound_moves) >= MANY_MOVES and reply not in slip.best_line[1::2]
    if is_invited or _is_ruled_out(slip, reply):
        deed = "allows"
    elif slip.has_few_punishments:
        deed = f"leaves {slip.us} worse placed against"
    else:
        return None
    cause, _, name = KINDS[point.aim]
    sentence = f"{slip.played} {deed} {slip.reply}, which {point.deed}."
    return Reason(sentence, cause, slip.played_line[:2], f"allowing {name}", point.motifs)


def missed_idea(slip: Inquiry) -> Reason | None:
    """The better move has a point and few equals, and the played one does no harm of its own."""
    if slip.is_worse_than_passing or len(slip.sound_moves) > FEW_MOVES + 1:
        return None
    question = (slip.board, slip.choice.before, slip.searcher)
    if not (point := point_of(*question) or plan_of(*question)):
        return None
    _, cause, name = KINDS[point.aim]
    sentence = f"{slip.played} misses {slip.better}, which {point.deed}."
    return Reason(sentence, cause, slip.best_line[:1], f"missing {name}", point.motifs)


def _is_ruled_out(slip: Inquiry, reply: chess.Move) -> bool:
    """Whether, after the better move, it is illegal or clearly not the opponent's best."""
    board, (was, now) = after(slip.board, slip.best_line[0]), slip.choice.chances
    if not board.is_legal(reply):
        return not board.is_check()
    return slip.chances_in(board, [reply]) - was >= LEAST_SHARE_REGAINED * (was - now)
