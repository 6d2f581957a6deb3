"""Strong moves whose point is a step away, or that have rivals. They are tried last.

As in `initiative`, nothing is said to be won.
"""

from dataclasses import replace

import chess

from coachwhip.review.causes.initiative import KINDS, SHARP
from coachwhip.review.causes.inquiry import FEW_MOVES, Inquiry
from coachwhip.review.causes.threats import plan_of, point_of
from coachwhip.review.material import after, exchange_plies, is_forcing
from coachwhip.review.phrases import MOST_QUOTED_PLIES, quoted
from coachwhip.review.reasons import Cause, Reason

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


def blow_after_trade(slip: Inquiry) -> Reason | None:
    """Captures on one square, which the better line avoids, lead to a fork, a pin or an attack."""
    line, plies = slip.refutation, exchange_plies(slip.refutation)
    if plies % 2 or not 0 < plies < min(len(line), MOST_QUOTED_PLIES):
        return None
    if line[0] in slip.best_line[1:2]:
        return None
    rest = replace(slip.choice.after, line=line[plies:])
    point = point_of(after(slip.later, *line[:plies]), rest, slip.searcher)
    if not point or point.aim not in SHARP:
        return None
    if not point.is_plain and line[plies] in slip.best_line[1::2]:
        return None
    cause, _, name = KINDS[point.aim]
    sentence = f"{slip.played} allows {quoted(slip.later, line[: plies + 1])}, which {point.deed}."
    return Reason(sentence, cause, slip.played_line[: plies + 2], f"allowing {name}", point.motifs)


def allowed_idea(slip: Inquiry) -> Reason | None:
    """The reply has a point. It has few equals, or else the better move takes its sting out."""
    if not slip.refutation or slip.is_trade:
        return None
    question = (slip.later, slip.choice.after, slip.searcher)
    if not (point := point_of(*question) or plan_of(*question)):
        return None
    reply = slip.refutation[0]
    if _is_ruled_out(slip, reply):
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
