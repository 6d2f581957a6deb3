"""A reviewed game as JSON. The keys are promised to users' programs."""

from collections.abc import Callable

import chess

from coachwhip.review.annotations import numbered_line
from coachwhip.review.judgements import Judgement
from coachwhip.review.reviewer import Review
from coachwhip.review.summary import SIDES, Summary
from coachwhip.review.variations import count_variations
from coachwhip.review.verdicts import Slip


def game_record(review: Review) -> dict[str, object]:
    if (summary := review.summary) is None:
        return {"number": review.number, "error": review.fault}
    moves = list(enumerate(summary.moves))
    return {
        "number": review.number,
        **{side.lower(): summary.game.tags.get(side) for side in ("White", "Black")},
        "result": summary.game.result,
        **summary_record(summary),
        "slips": [_slip(each, index, each.slip) for index, each in moves if each.slip],
        "only_moves": [_place(summary, index) for index, each in moves if each.is_only_move],
        "variations": _variations(summary),
    }


def summary_record(summary: Summary) -> dict[str, object]:
    opening = summary.opening and {
        **vars(summary.opening),
        "left_at": _place(summary, summary.departure),
    }
    return {
        "accuracy": _by_side(lambda side: summary.accuracy_of(summary.moves_of(side))),
        "average_loss": _by_side(lambda side: summary.average_loss_of(summary.moves_of(side))),
        "opening": opening,
        "turning_point": _place(summary, summary.turning_point),
        "time_trouble": _by_side(lambda side: _time_trouble(summary, side)),
    }


def lesson_record(each: Judgement) -> dict[str, object]:
    """For a slip: its cause, what players of that rating choose, and its worth as a lesson."""
    return {
        "cause": each.reason.cause,
        "rating": each.rating,
        "findable": each.findable,
        "played_share": each.odds and each.odds.played,
        "worth": each.worth,
    }


def _by_side(value_for: Callable[[chess.Color], object]) -> dict[str, object]:
    return {chess.COLOR_NAMES[side]: value_for(side) for side in SIDES}


def _place(summary: Summary, index: int | None) -> dict[str, object] | None:
    return None if index is None else _move(summary.moves[index], index)


def _move(each: Judgement, index: int) -> dict[str, object]:
    return {"move": each.label, "side": chess.COLOR_NAMES[each.ply.colour], "ply": index + 1}


def _time_trouble(summary: Summary, side: chess.Color) -> dict[str, object] | None:
    if not (hurried := summary.hurried_moves_of(side)):
        return None
    slips = sum(summary.slips_among(hurried).values())
    return {"from": _place(summary, hurried[0]), "moves": len(hurried), "slips": slips}


def _variations(summary: Summary) -> dict[str, object] | None:
    if not (count := count_variations(summary.game)):
        return None
    slips = []
    for step, each in summary.sidelines or ():
        if each.slip:
            moves = [ply.move for ply in step.path()]
            line = " ".join(numbered_line(summary.game.start, moves[:-1]))
            slips.append(_slip(each, len(moves) - 1, each.slip) | {"after": line})
    return {"count": count, "reviewed": summary.sidelines is not None, "slips": slips}


def _slip(each: Judgement, index: int, slip: Slip) -> dict[str, object]:
    board = each.choice.board
    return {
        **_move(each, index),
        "kind": slip.name.lower(),
        "chances_lost": each.choice.loss,
        "fen": board.fen(),
        "better": board.variation_san(each.better),
        "refutation": each.choice.board_after.variation_san(each.refutation),
        "reason": each.reason.sentence,
        **lesson_record(each),
        "motifs": list(each.reason.motifs),
        "seconds_left": each.ply.clock,
    }
