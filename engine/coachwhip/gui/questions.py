"""The coach's answers about one position, as the page shows them."""

from dataclasses import replace

import chess

from coachwhip.errors import PositionError
from coachwhip.gui.positions import shares_record
from coachwhip.pgn.games import Ply
from coachwhip.review.coach import Coach
from coachwhip.review.judgements import Judgement
from coachwhip.review.odds import odds_of
from coachwhip.review.opening_names import is_theory
from coachwhip.review.page_records import Record, line_texts
from coachwhip.review.reasons import Reason
from coachwhip.review.searches import DRAW
from coachwhip.review.verdicts import Choice, Slip

LIKELIEST_MOVES, SHOWN_PLIES = 5, 8


def slip_of(choice: Choice) -> Slip | None:
    """As the review marks it, which forgives a known opening."""
    board, move = choice.board, choice.move
    ply = Ply(move, board.fullmove_number, board.turn, board.san(move))
    return Judgement(ply, choice, is_theory(choice.board_after)).slip


def verdict_on(coach: Coach, choice: Choice) -> Record:
    slip = slip_of(choice)
    if choice.slip and not slip:
        sentence = f"{choice.board.san(choice.move)} is a known opening, though not the best move."
        reason = Reason(sentence, better=choice.before.line)
    else:
        reason = coach.reason(choice)
    return {
        "slip": slip and slip.name.lower(),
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
    verdict = verdict_on(coach, choice)
    if verdict["slip"]:
        verdict |= {"rating": rating, "findable": coach.odds(choice, rating).findable}
    return verdict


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
