"""What can be said from the scores and the engine's lines alone."""

from dataclasses import replace

from coachwhip.review.phrases import side_name, standing_of
from coachwhip.review.reasons import Moves, Reason
from coachwhip.review.verdicts import Choice

LEAST_SHOWN_PLIES = 8


def standings(choice: Choice) -> str:
    """Such as "White goes from winning to better"."""
    side, (was, now) = side_name(choice.side), map(standing_of, choice.chances)
    if was == now:
        return f"{side}'s chances fall from {choice.chances[0]:.0f}% to {choice.chances[1]:.0f}%"
    return f"{side} goes from {was} to {now}"


def fall_in_words(choice: Choice) -> Reason:
    played, change = choice.board.san(choice.move), standings(choice)
    reply = choice.after.line[:1]
    answer = f" and the reply {choice.board_after.san(reply[0])}" if reply else ""
    reason = Reason(f"After {played}{answer}, {change}.", line=(choice.move, *reply))
    return with_lines(reason, choice)


def with_lines(reason: Reason, choice: Choice) -> Reason:
    """Each is long enough to hold the moves that the sentence rests on."""
    better, refutation = choice.before.line, choice.after.line
    better, refutation = better[:LEAST_SHOWN_PLIES], refutation[:LEAST_SHOWN_PLIES]
    if reason.line[0] == choice.move:
        refutation = _holding(reason.line[1:], refutation)
    else:
        better = _holding(reason.line, better)
    return replace(reason, better=better, refutation=refutation)


def _holding(moves: Moves, line: Moves) -> Moves:
    return line if line[: len(moves)] == moves else moves
