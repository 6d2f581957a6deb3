"""Material that the better move would have won by force."""

import chess

from coachwhip.review.causes.confirmation import confirmed
from coachwhip.review.causes.gains import Gain, capture_in, forced_gain, is_kept
from coachwhip.review.causes.inquiry import NEAR_PLIES, Inquiry
from coachwhip.review.material import (
    VALUES,
    after,
    exchange_plies,
    haul_of,
    is_threatened,
    prizes_in,
    settled_gain,
    victim_of,
)
from coachwhip.review.phrases import listed, piece_on
from coachwhip.review.reasons import Cause, Reason


def missed_capture(slip: Inquiry) -> Reason | None:
    """The better move takes something that the played line does not get, and stays ahead."""
    board, line = slip.board, slip.best_line
    gain = capture_in(board, line)
    if not gain or not board.piece_at(square := line[0].to_square) or gain.haul.promotes:
        return None
    if square == slip.move.to_square or not slip.is_worth_the_fall(gain.pawns):
        return None
    if square in prizes_in(board, slip.played_line[:NEAR_PLIES], slip.side):
        return None
    if _takes_more(slip, gain):
        return None
    is_loose = is_threatened(board, line[0].from_square, square)
    if gain.pawns == 1 and (slip.material_cost < 1 or slip.is_worse_than_passing):
        return None
    if gain.pawns == 1 and len(gain.line) == 1 and not is_loose:
        return None  # It could be taken back, so it is a trade that has been put off.
    is_ahead = is_kept(board, line, len(gain.line), gain.pawns, slip.searcher)
    if not is_ahead and not slip.material_cost >= gain.pawns > 1:
        return None
    if not (gain := confirmed(slip, gain)):
        return None
    if not gain.is_clear or not gain.is_certain:
        piece = piece_on(board, square)
        sentence = f"{slip.played} misses the chance to capture {piece} with {slip.better}."
    elif gain.haul.taken == (board.piece_type_at(square),):
        price = f" for {listed(gain.haul.given)}" if gain.haul.given else ""
        sentence = (
            f"{slip.played} misses {slip.better}, which takes {piece_on(board, square)}{price}."
        )
    elif is_ahead:
        sentence = f"{slip.played} misses {gain.story()}."
    else:
        return None
    is_defended = after(board, line[0]).is_attacked_by(not slip.side, square)
    is_piece = board.piece_type_at(square) != chess.PAWN
    motifs = ("hangingPiece",) * (is_piece and not is_defended and not board.is_capture(slip.move))
    habit = "missing a hanging piece" if is_piece else "not winning a pawn"
    return Reason(sentence, Cause.MISSED_CAPTURE, gain.line, habit, motifs, gain.pawns)


def missed_combination(slip: Inquiry) -> Reason | None:
    if not (gain := _proved_miss(slip)):
        return None
    sentence = f"{slip.played} misses {gain.story()}."
    cause = Cause.MISSED_TACTIC if gain.tactics else Cause.MISSED_MATERIAL
    habit = f"missing {gain.kind}" if gain.tactics else f"not winning {gain.kind}"
    return Reason(sentence, cause, gain.line, habit, gain.motifs, gain.haul.value)


def _proved_miss(slip: Inquiry) -> Gain | None:
    """It must be forced, not come after the played move too, and be worth most of the fall."""
    board, side = slip.board, slip.side
    haul = haul_of(board, slip.best_line, side)
    stake = haul.value - max(settled_gain(board, slip.played_line, side), 0)
    if stake <= 0 or not slip.is_worth_the_fall(stake):
        return None
    prizes = prizes_in(board, slip.best_line[: haul.plies], side)
    taken = prizes_in(board, slip.played_line[:NEAR_PLIES], side) | {slip.move.to_square}
    if prizes and prizes <= taken:
        return None
    if (haul.promotes and slip.move.promotion) or (stake == 1 and slip.is_worse_than_passing):
        return None
    gain = forced_gain(board, slip.best_line, side, slip.searcher)
    return confirmed(slip, gain) if gain and not _takes_more(slip, gain) else None


def _takes_more(slip: Inquiry, gain: Gain) -> bool:
    """Whether the played move makes a better capture on the face of it, so its fault is another."""
    is_free = gain.is_capture and exchange_plies(slip.played_line) == 1
    return is_free and VALUES.get(victim_of(slip.board, slip.move) or 0, 0) > gain.haul.value
