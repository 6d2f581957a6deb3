"""Material that the move loses by force, and how it came to lose it."""

from dataclasses import replace

import chess

from coachwhip.review.causes.confirmation import confirmed
from coachwhip.review.causes.gains import Gain, capture_in, forced_gain, is_kept
from coachwhip.review.causes.inquiry import NEAR_PLIES, Inquiry
from coachwhip.review.material import (
    after,
    exchange_plies,
    haul_of,
    is_en_prise,
    is_threatened,
    itemised,
    most_of,
    prizes_in,
    settled_gain,
    value_at,
    victim_of,
)
from coachwhip.review.phrases import BETTER_CHANCES, MOST_QUOTED_PLIES, listed, piece_on, quoted
from coachwhip.review.reasons import Cause, Reason

HANGING = "leaving a piece hanging"

Account = tuple[str, Cause, str]
"""The sentence, the cause and the habit."""


def unsound_sacrifice(slip: Inquiry) -> Reason | None:
    """A capture with a piece that is best simply taken, and is not won back."""
    board, line, them = slip.board, slip.played_line, not slip.side
    plies = exchange_plies(line)
    if not 1 < plies <= MOST_QUOTED_PLIES or slip.move.promotion or not board.is_capture(slip.move):
        return None
    offered, price = itemised(board, line[:2], them), itemised(board, line[:plies], them)
    if price.value <= 0 or offered.value <= 0:
        return None
    if settled_gain(board, slip.best_line, them) >= price.value and slip.material_cost < 1:
        return None
    is_final = is_kept(board, line, plies, 1, slip.searcher)
    if not is_final and not _stays_a_piece_down(slip):
        return None
    kept = confirmed(slip, Gain(slip.later, line[1:plies], offered, price.value))
    is_kept_whole = kept and kept.is_certain and kept.is_clear
    if not is_kept_whole and (is_final or slip.choice.chances[1] > 100 - BETTER_CHANCES):
        return None
    moves = quoted(slip.later, line[1:plies])
    gives = f"{slip.played} gives up {listed(offered.taken)} for {listed(offered.given)}"
    if is_final and price.value < offered.value and price.taken == offered.taken:
        outcome = f"after {moves} {slip.us} has only {listed(price.given)} for it"
    else:
        outcome = f"after {moves} {slip.us} does not get enough in return"
    is_loose = not slip.later.is_attacked_by(slip.side, slip.move.to_square)
    sentence, habit = f"{gives}, and {outcome}.", "a sacrifice that does not work"
    motifs = ("hangingPiece",) * is_loose
    return Reason(sentence, Cause.UNSOUND_SACRIFICE, line[:plies], habit, motifs, price.value)


def lost_at_once(slip: Inquiry) -> Reason | None:
    """The reply takes something that the better line keeps, and the mover stays behind."""
    gain, them = capture_in(slip.later, slip.refutation), not slip.side
    is_taken_back = victim_of(slip.board, slip.move) and exchange_plies(slip.played_line) > 1
    if not gain or is_taken_back or not slip.is_worth_the_fall(gain.pawns):
        return None
    line = (slip.move, *gain.line)
    if gain.pawns == 1 and (slip.material_cost < 1 or is_lost_anyway(slip, gain)):
        return None
    if slip.material_cost < gain.pawns and is_lost_anyway(slip, gain):
        return None
    net = itemised(slip.board, line, them)
    if put_off := itemised(slip.later, gain.line, them).value - gain.pawns:
        net = replace(net, value=net.value - put_off, given=gain.haul.given + net.given)
    if net.value > 0 and is_kept(slip.board, slip.played_line, len(line), net.value, slip.searcher):
        return _reason_for(slip, replace(gain, haul=net, pawns=net.value))
    # The move may take or promote something, but the better one gets as much without the loss.
    is_dearer = slip.material_cost >= gain.pawns > 1 and _takes_loose_piece(gain)
    return _reason_for(slip, gain) if is_dearer else None


def lost_by_force(slip: Inquiry) -> Reason | None:
    """It must be forced, be avoided by the better move, and be worth most of the fall."""
    them = not slip.side
    outcomes = [settled_gain(slip.board, each, them) for each in (slip.played_line, slip.best_line)]
    if outcomes[0] <= outcomes[1]:
        return None
    gain = forced_gain(slip.board, slip.played_line, them, slip.searcher)
    if not gain and victim_of(slip.board, slip.move):
        # The move took something, as the better one may too, and loses something else.
        is_separate = exchange_plies(slip.played_line) == 1
        gain = (
            forced_gain(slip.later, slip.refutation, them, slip.searcher) if is_separate else None
        )
        if gain and slip.move.from_square in _origins(slip, gain) and not gain.tactics:
            return None
        if gain and outcomes[0] - outcomes[1] < most_of(gain.haul.value):
            return None  # What it took makes up for that, so it is a trade.
    if not gain:
        return None
    lost_anyway = prizes_in(slip.board, slip.best_line, them) if outcomes[1] > 0 else set()
    if lost_anyway and _origins(slip, gain) <= lost_anyway:
        return None
    if not gain.is_short and (gain.pawns <= outcomes[1] or gain.haul.value == 1):
        return None
    stake = gain.haul.value - min(outcomes[1], 0)
    return _reason_for(slip, gain) if slip.is_worth_the_fall(stake) else None


def deserted_square(slip: Inquiry) -> chess.Square | None:
    """Where the reply lands, if the piece that moved had guarded it, and had so kept it out."""
    blow, passed = slip.refutation[0], after(slip.board, chess.Move.null())
    post = blow.to_square
    was_guard = slip.move.from_square in slip.board.attackers(slip.side, post)
    is_guard = slip.move.to_square in slip.later.attackers(slip.side, post)
    if not was_guard or is_guard or post == slip.move.to_square:
        return None
    if slip.board.is_castling(slip.move) or slip.board.is_check() or not passed.is_legal(blow):
        return None
    return post if slip.avoids_the_fall(slip.chances_in(passed, [blow])) else None


def is_lost_anyway(slip: Inquiry, gain: Gain) -> bool:
    """Soon, in the better line. A piece that chooses to give itself up later does not count."""
    line = slip.best_line[:NEAR_PLIES]
    given_up = {move.from_square for move in line[2::2]}
    return bool(_origins(slip, gain) & prizes_in(slip.board, line, not slip.side) - given_up)


def _origins(slip: Inquiry, gain: Gain) -> set[chess.Square]:
    """Where the lost pieces stood before the move."""
    prizes = prizes_in(slip.later, gain.line, not slip.side)
    return {slip.move.from_square if each == slip.move.to_square else each for each in prizes}


def _reason_for(slip: Inquiry, found: Gain) -> Reason | None:
    if not (gain := confirmed(slip, found)):
        return None
    sentence, cause, habit = (
        _overload(slip, gain)
        or _standing_threat(slip, gain)
        or _deserted_post(slip, gain)
        or _plain_loss(slip, gain)
    )
    motifs = gain.motifs + ("hangingPiece",) * _takes_undefended_piece(slip, gain)
    return Reason(sentence, cause, (slip.move, *gain.line), habit, motifs, gain.haul.value)


def _overload(slip: Inquiry, gain: Gain) -> Account | None:
    if not gain.tactics or gain.tactics[0].theme != "deflection":
        return None
    sentence = f"{slip.played} allows {gain.story()}."
    return sentence, Cause.OVERLOADED_DEFENDER, "overloading a defender"


def _standing_threat(slip: Inquiry, gain: Gain) -> Account | None:
    """The same blow would have won as much if the turn had been passed."""
    if not gain.is_quotable or not slip.passed or slip.move.from_square in _origins(slip, gain):
        return None
    blow, passed = slip.passed.line[0], after(slip.board, chess.Move.null())
    if 2 * haul_of(passed, slip.passed.line, not slip.side).value < gain.pawns:
        return None
    piece = piece_on(slip.board, blow.to_square)
    if blow == gain.line[0] and _takes_loose_piece(gain):
        story = f"ignores the threat, and leaves {piece} hanging to {slip.reply}{_price(gain)}"
        return f"{slip.played} {story}.", Cause.IGNORED_THREAT, _hanging(gain)
    if blow == gain.line[0]:
        story = f"does not meet the threat of {gain.story()}"
    elif _origins(slip, gain) == {blow.to_square} and is_en_prise(slip.board, blow.to_square):
        story = f"leaves {piece} under attack, and allows {gain.story()}"
    else:
        return None
    return f"{slip.played} {story}.", Cause.IGNORED_THREAT, "ignoring a threat"


def _deserted_post(slip: Inquiry, gain: Gain) -> Account | None:
    if (post := deserted_square(slip)) is None:
        return None
    guard = chess.piece_name(slip.board.piece_type_at(slip.move.from_square) or chess.PAWN)
    place = piece_on(slip.later, post) if slip.later.piece_at(post) else chess.square_name(post)
    if _takes_loose_piece(gain):
        outcome = f"which now hangs to {slip.reply}{_price(gain)}"
    elif gain.is_capture and not gain.is_clear and slip.later.piece_at(post):
        outcome = f"and allows {slip.reply}"
    elif gain.tactics or slip.later.piece_at(post):
        outcome = f"and allows {gain.story()}"
    else:
        return None
    sentence = f"{slip.played} takes the {guard} away from the defence of {place}, {outcome}."
    return sentence, Cause.DEFENDER_MOVED, "moving a defender away"


def _plain_loss(slip: Inquiry, gain: Gain) -> Account:
    piece = piece_on(slip.later, gain.line[0].to_square)
    if gain.is_capture and not gain.is_clear:
        sentence = f"{slip.played} lets {slip.them} capture {piece} with {slip.reply}."
        return sentence, Cause.LOST_MATERIAL, f"losing {gain.kind}"
    if _takes_loose_piece(gain):
        sentence = f"{slip.played} leaves {piece} hanging to {slip.reply}{_price(gain)}."
        return sentence, Cause.HANGING_PIECE, _hanging(gain)
    sentence = f"{slip.played} allows {gain.story()}."
    if gain.tactics:
        return sentence, Cause.ALLOWED_TACTIC, f"allowing {gain.kind}"
    return sentence, Cause.LOST_MATERIAL, f"losing {gain.kind}"


def _hanging(gain: Gain) -> str:
    return "losing a pawn" if gain.haul.taken == (chess.PAWN,) else HANGING


def _takes_loose_piece(gain: Gain) -> bool:
    """At once: one that has no defender or is dearer than its taker, and is the whole gain."""
    board, blow = gain.board, gain.line[0]
    if gain.haul.taken != (board.piece_type_at(blow.to_square),) or len(gain.line) > 2:
        return False
    is_loose = is_threatened(board, blow.from_square, blow.to_square)
    is_loose &= gain.is_certain and gain.is_clear
    return is_loose and not gain.tactics and not gain.haul.promotes


def _price(gain: Gain) -> str:
    return f", for only {listed(gain.haul.given)} in return" if gain.haul.given else ""


def _takes_undefended_piece(slip: Inquiry, gain: Gain) -> bool:
    blow = gain.line[0]
    is_piece = victim_of(slip.later, blow) not in (None, chess.PAWN)
    is_trade = (
        value_at(slip.board, slip.move.to_square) > 1 and blow.to_square == slip.move.to_square
    )
    is_defended = after(slip.later, blow).is_attacked_by(slip.side, blow.to_square)
    return is_piece and not is_defended and not is_trade and not gain.tactics


def _stays_a_piece_down(slip: Inquiry) -> bool:
    """Pawns, or a rook for a second piece, may level the count and still not be enough."""
    haul = itemised(slip.board, slip.played_line[: slip.settled_plies], not slip.side)
    won, lost = (sum(kind != chess.PAWN for kind in each) for each in (haul.taken, haul.given))
    return haul.value >= 0 and won > lost
