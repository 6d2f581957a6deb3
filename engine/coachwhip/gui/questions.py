"""The coach's answers about one position, as the page shows them."""

from dataclasses import replace

import chess

from coachwhip.errors import PositionError
from coachwhip.gui.positions import shares_record
from coachwhip.review.coach import Coach
from coachwhip.review.odds import odds_of
from coachwhip.review.page_records import Record, line_texts
from coachwhip.review.searches import DRAW
from coachwhip.review.verdicts import Choice

LIKELIEST_MOVES, SHOWN_PLIES = 5, 8


def verdict_on(coach: Coach, choice: Choice) -> Record:
    reason = coach.reason(choice)
    return {
        "slip": choice.slip and choice.slip.name.lower(),
        "reason": reason.sentence,
        "cause": reason.cause,
        "score": choice.after.score_text,
        "better": [] if choice.is_best else line_texts(choice.board, reason.better[:SHOWN_PLIES]),
        "refutation": line_texts(choice.board_after, reason.refutation[:SHOWN_PLIES]),
    }


def why_not(coach: Coach, after: chess.Board, rating: int) -> Record:
    """Of the move that led to this position."""
    if not after.move_stack:
        raise PositionError("play the move on the board first, and then ask")
    before = after.copy()
    move = before.pop()
    choice = coach.choice(before, move)
    odds = (
        {"rating": rating, "findable": coach.odds(choice, rating).findable} if choice.slip else {}
    )
    return verdict_on(coach, choice) | odds


def threat_in(coach: Coach, board: chess.Board) -> Record:
    side, other = (chess.COLOR_NAMES[each].capitalize() for each in (board.turn, not board.turn))
    if board.is_check():
        return {"reason": f"{side} is in check, which comes before any threat.", "line": []}
    if not (threat := coach.threat(board)):
        return {"reason": f"{other} has no direct threat.", "line": []}
    passed = board.copy(stack=False)
    passed.push(chess.Move.null())
    return {"reason": threat.sentence, "line": line_texts(passed, threat.line)}


def likeliest_moves(coach: Coach, board: chess.Board, rating: int) -> list[Record]:
    """Of the players of that rating."""
    if not any(board.legal_moves):
        return []
    opinions = tuple(coach.searcher.survey(board).opinions)
    # The shares depend on the survey alone, so the long searches of a real choice are saved.
    choice = Choice(board, opinions[0].move, replace(DRAW, opinions=opinions), DRAW)
    return shares_record(board, odds_of(choice, rating).shares)[:LIKELIEST_MOVES]
