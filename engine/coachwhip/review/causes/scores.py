"""What can be said from the scores and the engine's lines alone."""

from dataclasses import replace

import chess

from coachwhip.review.reasons import Reason
from coachwhip.review.verdicts import Choice

LEAST_SHOWN_PLIES = 8
BETTER_CHANCES, WINNING_CHANCES = 58, 74
STANDINGS = ("lost", "worse", "about level", "better", "winning")


def fall_in_words(choice: Choice) -> Reason:
    side, played = chess.COLOR_NAMES[choice.side].capitalize(), choice.board.san(choice.move)
    was, now = map(standing_of, choice.chances)
    if was == now:
        change = f"{side}'s chances fall from {choice.chances[0]:.0f}% to {choice.chances[1]:.0f}%"
    else:
        change = f"{side} goes from {was} to {now}"
    reply = choice.after.line[:1]
    answer = f" and the reply {choice.board_after.san(reply[0])}" if reply else ""
    reason = Reason(f"After {played}{answer}, {change}.", line=(choice.move, *reply))
    return with_lines(reason, choice)


def with_lines(reason: Reason, choice: Choice) -> Reason:
    """Each is long enough to hold the moves that the sentence rests on."""
    better_plies = refutation_plies = LEAST_SHOWN_PLIES
    if reason.line[:1] == (choice.move,):
        refutation_plies = max(len(reason.line) - 1, refutation_plies)
    else:
        better_plies = max(len(reason.line), better_plies)
    better, refutation = choice.before.line[:better_plies], choice.after.line[:refutation_plies]
    return replace(reason, better=better, refutation=refutation)


def standing_of(chances: float) -> str:
    lead = max(chances, 100 - chances)
    steps = (lead >= BETTER_CHANCES) + (lead >= WINNING_CHANCES)
    return STANDINGS[2 + (steps if chances > 100 - chances else -steps)]
