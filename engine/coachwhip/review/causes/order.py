"""Tries the causes, simplest first, and gives the first that is proved."""

from collections.abc import Callable
from dataclasses import replace

from coachwhip.review.causes import activity, choices, initiative, king_safety, pawns, plans, trades
from coachwhip.review.causes.draws import allowed_draw, draw_on_the_board, missed_draw
from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.causes.losses import lost_at_once, lost_by_force, unsound_sacrifice
from coachwhip.review.causes.mates import any_mate, near_mate, plain_mate, with_hidden_mates
from coachwhip.review.causes.missed_wins import missed_capture, missed_combination
from coachwhip.review.causes.purposes import unproved
from coachwhip.review.causes.scores import with_lines
from coachwhip.review.phases import ending_of, phase_of
from coachwhip.review.phrases import MOST_QUOTED_PLIES, piece_on, standing_of
from coachwhip.review.reasons import Cause, Reason
from coachwhip.review.searches import Searcher
from coachwhip.review.verdicts import Choice

Proof = Callable[[Inquiry], Reason | None]


def piece_taken(slip: Inquiry) -> Reason | None:
    """A piece that is lost at once, or could have been won at once. The greater counts."""
    found = (unsound_sacrifice(slip), lost_at_once(slip), missed_capture(slip))
    pieces = [each for each in found if each and (each.pawns > 1 or each is found[0])]
    reason = max(pieces, key=lambda each: each.pawns, default=None)
    if reason and reason is found[-1] and slip.board.is_capture(slip.move):
        # The player saw a capture and chose another, so the news is what that one runs into.
        return short_tactic(slip) or reason
    return reason


def mate_and_more(slip: Inquiry) -> Reason | None:
    """A move that misses a mate may also leave a piece hanging, which must not go unsaid."""
    mate = plain_mate(slip)
    if not mate or mate.cause is not Cause.MISSED_MATE:
        return mate
    loss = unsound_sacrifice(slip) or lost_at_once(slip)
    if not loss or "hangingPiece" not in loss.motifs:
        return mate
    piece = piece_on(slip.later, slip.refutation[0].to_square)
    sentence = f"{mate.sentence.removesuffix('.')}, and leaves {piece} hanging to {slip.reply}."
    return replace(
        mate, sentence=sentence, motifs=tuple(dict.fromkeys((*mate.motifs, "hangingPiece")))
    )


def short_tactic(slip: Inquiry) -> Reason | None:
    """A fork or the like that the move allows. It is plainer than a draw that was missed."""
    reason = lost_by_force(slip)
    return reason if reason and reason.motifs and not _is_long(reason) else None


def draw_missed(slip: Inquiry) -> Reason | None:
    draw = missed_draw(slip)
    return draw and (short_tactic(slip) or draw)


def combination(slip: Inquiry) -> Reason | None:
    """One that is worth more than a pawn, or has a name."""
    found = [each for each in _combinations(slip) if each.pawns > 1 or each.motifs]
    is_mate = slip.choice.allowed_mate or slip.choice.missed_mate
    return found[0] if found and not (is_mate and _is_long(found[0])) else None


def pawn_taken(slip: Inquiry) -> Reason | None:
    return lost_at_once(slip) or missed_capture(slip)


def pawn_won_slowly(slip: Inquiry) -> Reason | None:
    return next(iter(_combinations(slip)), None)


def _combinations(slip: Inquiry) -> list[Reason]:
    """A move may both allow one and miss one. A short one is first, then the greater."""
    found = filter(None, (lost_by_force(slip), missed_combination(slip)))
    return sorted(found, key=lambda each: (_is_long(each), -each.pawns - bool(each.motifs)))


def _is_long(reason: Reason) -> bool:
    return len(reason.line) > MOST_QUOTED_PLIES + 2


def finer(proof: Proof) -> Proof:
    """For a cause that would be beside the point where a piece is at stake."""
    return lambda slip: None if slip.is_about_material else proof(slip)


PROOFS: list[Proof] = [
    draw_on_the_board,
    mate_and_more,
    piece_taken,
    allowed_draw,
    draw_missed,
    combination,
    near_mate,
    pawns.allowed_passed_pawn,
    trades.liquidation,
    pawn_taken,
    choices.punished_capture,
    initiative.sharp_blow,
    king_safety.opened_cover,
    finer(king_safety.lost_castling),
    finer(trades.bad_trade),
    pawn_won_slowly,
    initiative.moved_defender,
    initiative.telling_capture,
    pawns.missed_passed_pawn,
    finer(pawns.weakened_pawns),
    finer(activity.lost_time),
    initiative.quiet_blow,
    activity.piece_shut_out,
    activity.lost_opposition,
    activity.passive_king,
    pawns.mating_promotion,
    any_mate,
    finer(king_safety.uncastled_king),
    plans.missed_after_trade,
    finer(trades.missed_trade),
    pawns.allowed_break,
    pawns.missed_break,
    choices.wrong_capture,
    choices.wrong_escape,
    initiative.allowed_plan,
    finer(trades.needless_trade),
    finer(trades.pawn_tension),
    finer(activity.passive_retreat),
    finer(activity.idle_check),
    finer(activity.neglected_development),
    plans.wrong_order,
    initiative.last_capture,
    plans.broken_cover,
    plans.allowed_after_trade,
    plans.allowed_idea,
    plans.missed_idea,
    plans.invited_break,
]


def explain(choice: Choice, searcher: Searcher) -> Reason:
    if not choice.slip:
        played = choice.board.san(choice.move)
        sentence = f"{played} is {'the best' if choice.is_best else 'a good'} move."
        return with_lines(Reason(sentence, line=(choice.move,)), choice)
    slip = Inquiry(with_hidden_mates(choice, searcher), searcher)
    reason = next(filter(None, (proof(slip) for proof in PROOFS)), None)
    return with_lines(_with_ending(reason or unproved(slip), slip), slip.choice)


def _with_ending(reason: Reason, slip: Inquiry) -> Reason:
    """Names the kind of ending, if the move changed the result to be expected there."""
    was, now = map(standing_of, slip.choice.chances)
    if was == now or phase_of(slip.later) != "endgame":
        return reason
    return replace(reason, motifs=(*reason.motifs, ending_of(slip.later)[1]))
