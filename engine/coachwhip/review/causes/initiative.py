"""One strong move, allowed or missed, whose point is a threat, an attack or a square.

Nothing is said to be won. What is proved is that this very move makes the difference.
"""

import chess

from coachwhip.review.causes.gains import Gain, capture_in
from coachwhip.review.causes.inquiry import NEAR_PLIES, Inquiry
from coachwhip.review.causes.losses import deserted_square, is_lost_anyway
from coachwhip.review.causes.threats import Aim, Point, checks_in, point_of
from coachwhip.review.material import (
    VALUES,
    after,
    can_take_on,
    exchange_plies,
    prizes_in,
    value_at,
    victim_of,
)
from coachwhip.review.phrases import piece_on
from coachwhip.review.reasons import Cause, Moves, Reason

SHARP = (Aim.KING, Aim.TWO_PIECES)
# For each aim: the cause if the move is allowed, the cause if it is missed, and its name.
KINDS = {
    Aim.KING: (Cause.ALLOWED_ATTACK, Cause.MISSED_ATTACK, "an attack on the king"),
    Aim.TWO_PIECES: (Cause.ALLOWED_THREAT, Cause.MISSED_THREAT, "a strong threat"),
    Aim.MATERIAL: (Cause.ALLOWED_THREAT, Cause.MISSED_THREAT, "a strong threat"),
    Aim.CENTRE: (Cause.ALLOWED_BREAK, Cause.MISSED_BREAK, "a pawn break"),
    Aim.SQUARE: (Cause.ALLOWED_INVASION, Cause.MISSED_INVASION, "an active move"),
    Aim.PLAN: (Cause.ALLOWED_PLAN, Cause.MISSED_PLAN, "a strong plan"),
}


def sharp_blow(slip: Inquiry) -> Reason | None:
    """An attack on the king, a fork or a pin."""
    return _blow(slip, SHARP)


def quiet_blow(slip: Inquiry) -> Reason | None:
    """If either line starts by winning something, that is likelier to be the point."""
    aims = (Aim.MATERIAL, Aim.CENTRE, Aim.SQUARE)
    if capture_in(slip.board, slip.best_line):
        return None if slip.is_worse_than_passing else _missed(slip, aims)
    if capture_in(slip.later, slip.refutation) and not slip.board.is_capture(slip.move):
        return _allowed(slip, aims)
    return _blow(slip, aims)


def moved_defender(slip: Inquiry) -> Reason | None:
    if not slip.refutation or (post := deserted_square(slip)) is None:
        return None
    is_capture = bool(slip.later.piece_at(post))
    is_trade = is_capture and not capture_in(slip.later, slip.refutation)
    if is_trade or slip.refutation[0] in slip.best_line[1:2]:
        return None
    point = _point_of_reply(slip)
    if not point and not slip.has_few_punishments:
        return None
    guard = chess.piece_name(slip.board.piece_type_at(slip.move.from_square) or chess.PAWN)
    if is_capture:
        leaves = f"takes the {guard} away from the defence of {piece_on(slip.later, post)}"
    else:
        leaves = f"gives up the {guard}'s control of {chess.square_name(post)}"
    deed = f", which {point.deed}" if point and (point.aim in SHARP or not is_capture) else ""
    sentence = f"{slip.played} {leaves}, and allows {slip.reply}{deed}."
    habit, motifs = "moving a defender away", point.motifs if point else ()
    return Reason(sentence, Cause.DEFENDER_MOVED, slip.played_line[:2], habit, motifs)


def telling_capture(slip: Inquiry, is_last: bool = False) -> Reason | None:
    """A capture that is more than a trade, though the count may be evened up elsewhere.

    Once nothing else explains the slip, it is enough that hardly any other move would do.
    """
    is_only_way = is_last and slip.has_few_answers
    reply, better = capture_in(slip.later, slip.refutation), capture_in(slip.board, slip.best_line)
    taken = VALUES.get(victim_of(slip.board, slip.move) or 0, 0)
    if reply and reply.pawns > taken and not slip.is_trade and not is_lost_anyway(slip, reply):
        square = reply.line[0].to_square
        if _is_more_than_a_trade(reply, slip.refutation) and (
            slip.material_cost > 0 or slip.has_few_punishments or is_only_way
        ):
            lets = f"lets {slip.them} capture {piece_on(slip.later, square)} with {slip.reply}"
            habit = "losing a pawn" if reply.pawns == 1 else "losing material"
            return Reason(
                f"{slip.played} {lets}.", Cause.LOST_MATERIAL, slip.played_line[:2], habit
            )
    square = slip.best_line[0].to_square
    if (
        not better
        or not _is_more_than_a_trade(better, slip.best_line)
        or square == slip.move.to_square
    ):
        return None
    is_taken_later = square in prizes_in(slip.board, slip.played_line[:NEAR_PLIES], slip.side)
    if is_taken_later or taken >= better.pawns or not (slip.is_missed_chance or is_only_way):
        return None
    misses = f"misses the chance to capture {piece_on(slip.board, square)} with {slip.better}"
    habit = "not winning a pawn" if better.pawns == 1 else "not winning material"
    return Reason(f"{slip.played} {misses}.", Cause.MISSED_CAPTURE, slip.best_line[:1], habit)


def last_capture(slip: Inquiry) -> Reason | None:
    return telling_capture(slip, is_last=True)


def allowed_plan(slip: Inquiry) -> Reason | None:
    """One quiet reply makes the difference, and the better move would have ruled it out."""
    if not slip.stops_the_reply or not (slip.has_few_punishments or slip.is_worse_than_passing):
        return None
    sentence = f"{slip.played} allows {slip.reply}, which {slip.better} would have prevented."
    return Reason(sentence, Cause.ALLOWED_PLAN, slip.played_line[:2], "allowing a strong plan")


def _is_more_than_a_trade(gain: Gain, line: Moves) -> bool:
    """Not if the line only puts off taking back a piece of the same worth."""
    board, blow = gain.board, gain.line[0]
    is_taken_back = any(move.to_square == blow.to_square for move in line[len(gain.line) : 4])
    taker, victim = (value_at(board, each) for each in (blow.from_square, blow.to_square))
    # An equal piece that could be taken back is traded, even if the line finds something better.
    is_taken_back |= taker == victim > 1 and can_take_on(after(board, blow), blow.to_square)
    is_even = taker >= victim
    return bool(board.piece_at(blow.to_square)) and not (is_taken_back and is_even)


def _blow(slip: Inquiry, aims: tuple[Aim, ...]) -> Reason | None:
    """If to pass would have been better, the fault is in what the move allows."""
    if slip.is_worse_than_passing:
        return _allowed(slip, aims)
    return _missed(slip, aims) or _allowed(slip, aims)


def _allowed(slip: Inquiry, aims: tuple[Aim, ...]) -> Reason | None:
    if not (point := _point_of_reply(slip)) or point.aim not in aims:
        return None
    if reason := moved_defender(slip):
        return reason
    line, (cause, _, name) = slip.played_line[:2], KINDS[point.aim]
    is_old_fork = point.is_plain and slip.move.to_square not in _squares_hit(slip)
    if slip.reply_was_threatened and (point.aim is Aim.KING or is_old_fork):
        sentence = f"{slip.played} does not meet the threat of {slip.reply}, which {point.deed}."
        return Reason(sentence, Cause.IGNORED_THREAT, line, "ignoring a threat", point.motifs)
    sentence = f"{slip.played} allows {slip.reply}, which {point.deed}."
    return Reason(sentence, cause, line, f"allowing {name}", point.motifs)


def _missed(slip: Inquiry, aims: tuple[Aim, ...]) -> Reason | None:
    """The played move does no harm of its own, and hardly any but the better one will do."""
    if not slip.is_missed_chance:
        return None
    point = point_of(slip.board, slip.choice.before, slip.searcher)
    if not point or point.aim not in aims:
        return None
    _, cause, name = KINDS[point.aim]
    sentence = f"{slip.played} misses {slip.better}, which {point.deed}."
    return Reason(sentence, cause, slip.best_line[:1], f"missing {name}", point.motifs)


def _squares_hit(slip: Inquiry) -> chess.SquareSet:
    """By the piece that makes the reply."""
    return after(slip.later, slip.refutation[0]).attacks(slip.refutation[0].to_square)


def _point_of_reply(slip: Inquiry) -> Point | None:
    """Only of a reply that the better move avoids, and that has few equals."""
    if not slip.refutation or (slip.is_trade and exchange_plies(slip.played_line) > 1):
        return None
    reply = slip.refutation[0]
    # The same move is another matter if it hits a piece that only one of the lines has there.
    hit = _squares_hit(slip)
    is_same = slip.move.to_square not in hit and slip.best_line[0].from_square not in hit
    if is_same and reply in slip.best_line[1:4:2]:
        return None
    if not (point := point_of(slip.later, slip.choice.after, slip.searcher)):
        return None
    if point.is_plain:
        return point
    if slip.is_trade:
        return None
    if point.aim is Aim.KING:
        otherwise = checks_in(after(slip.board, slip.best_line[0]), slip.best_line[1:])
        if otherwise and otherwise >= checks_in(slip.later, slip.refutation):
            return None
    is_made_possible = point.aim is not Aim.SQUARE and slip.is_worse_than_passing
    return point if slip.has_few_punishments or is_made_possible else None
