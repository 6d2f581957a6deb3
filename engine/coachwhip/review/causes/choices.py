"""The wrong one of a few moves that do the same job: to take a piece, or to get out of check."""

from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.causes.threats import point_of
from coachwhip.review.material import is_forcing
from coachwhip.review.reasons import Cause, Reason


def wrong_capture(slip: Inquiry) -> Reason | None:
    """Both moves take the same piece, so what takes it is all the difference."""
    square, better = slip.move.to_square, slip.best_line[0]
    if better.to_square != square or better.from_square == slip.move.from_square:
        return None
    if slip.board.color_at(square) != (not slip.side):
        return None
    why = f"as {harm}" if (harm := _punishment(slip)) else f"where {slip.better} was right"
    sentence = f"{slip.played} takes with the wrong piece, {why}."
    habit = "capturing with the wrong piece"
    point = point_of(slip.later, slip.choice.after, slip.searcher) if harm else None
    motifs = point.motifs if point else ()
    return Reason(sentence, Cause.WRONG_CAPTURE, slip.played_line[:2], habit, motifs)


def punished_capture(slip: Inquiry) -> Reason | None:
    """A wrong capture whose fault can be shown."""
    reason = wrong_capture(slip)
    return reason if reason and _punishment(slip) else None


def wrong_escape(slip: Inquiry) -> Reason | None:
    if not slip.board.is_check() or not (harm := _punishment(slip)):
        return None
    sentence = f"{slip.played} is the wrong way out of check, as {harm}."
    habit = "the wrong way out of check"
    return Reason(sentence, Cause.WRONG_ESCAPE, slip.played_line[:2], habit)


def _punishment(slip: Inquiry) -> str | None:
    """A forcing reply, which is not the answer to the better move too."""
    if not slip.refutation or slip.refutation[:1] == slip.best_line[1:2]:
        return None
    if point := point_of(slip.later, slip.choice.after, slip.searcher):
        return f"it allows {slip.reply}, which {point.deed}"
    return f"it allows {slip.reply}" if is_forcing(slip.later, slip.refutation[0]) else None
