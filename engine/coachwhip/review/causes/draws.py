"""A draw that was allowed or missed: on the board, by perpetual check, or by force."""

import chess

from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.findings import Finding
from coachwhip.review.material import is_forcing
from coachwhip.review.phrases import MOST_QUOTED_PLIES, quoted
from coachwhip.review.reasons import Cause, Moves, Reason
from coachwhip.review.searches import Searcher

# Chances this near to 50% may be a draw that the search has not quite followed to its end.
DRAWISH = 2
LONGEST_PERPETUAL_PLIES = 24


def draw_on_the_board(slip: Inquiry) -> Reason | None:
    if slip.choice.after.score.centipawns == 0 and (draw := _draw_on(slip.choice.board_after)):
        sentence = f"{slip.played} draws the game by {draw}."
        return Reason(sentence, Cause.ALLOWED_DRAW, (slip.move,), "allowing a draw")
    return None


def allowed_draw(slip: Inquiry) -> Reason | None:
    board, finding = slip.choice.board_after, slip.choice.after
    if line := perpetual_check(board, finding, slip.searcher):
        sentence = f"{slip.played} allows a perpetual check, starting with {slip.reply}."
        habit = "allowing a perpetual check"
        return Reason(sentence, Cause.ALLOWED_PERPETUAL, (slip.move, *line), habit)
    if forced := _forced_draw(board, finding):
        sentence = f"{slip.played} allows {forced[0]}."
        return Reason(sentence, Cause.ALLOWED_DRAW, (slip.move, *forced[1]), "allowing a draw")
    return None


def missed_draw(slip: Inquiry) -> Reason | None:
    board, finding = slip.choice.board, slip.choice.before
    if line := perpetual_check(board, finding, slip.searcher):
        sentence = f"{slip.played} misses a draw by perpetual check, starting with {slip.better}."
        return Reason(sentence, Cause.MISSED_PERPETUAL, line, "missing a perpetual check")
    if forced := _forced_draw(board, finding):
        sentence = f"{slip.played} misses {forced[0]}."
        return Reason(sentence, Cause.MISSED_DRAW, forced[1], "missing a draw")
    return None


def perpetual_check(board: chess.Board, finding: Finding, searcher: Searcher) -> Moves:
    """Plays checks against the best defence until a position repeats. Empty if the checks run
    out, or if either side finds better than a draw."""
    checker, board, line = board.turn, board.copy(), list(finding.line[:1])
    if not line or not _is_drawish(finding) or not is_forcing(board, line[0]):
        return ()
    board.push(line[0])
    seen = {board.epd()}
    while len(line) < LONGEST_PERPETUAL_PLIES:
        moves = [
            move for move in board.legal_moves if board.turn != checker or board.gives_check(move)
        ]
        if not moves:
            break
        step = searcher.lines(board, searcher.quick, among=moves)[0]
        if not _is_drawish(step):
            break
        line.append(step.line[0])
        board.push(line[-1])
        if board.epd() in seen:
            return tuple(line)
        seen.add(board.epd())
    return ()


def _is_drawish(finding: Finding) -> bool:
    return abs(finding.chances_for(chess.WHITE, chess.WHITE) - 50) <= DRAWISH


def _forced_draw(board: chess.Board, finding: Finding) -> tuple[str, Moves] | None:
    """One that the rules declare within the moves that can be quoted; in words, and its line."""
    if finding.score.centipawns != 0:
        return None
    end = board.copy()
    for plies, move in enumerate(finding.line[:MOST_QUOTED_PLIES], 1):
        end.push(move)
        if draw := _draw_on(end):
            line = finding.line[:plies]
            return f"a draw by {draw} with {quoted(board, line)}", line
    return None


def _draw_on(board: chess.Board) -> str | None:
    draws = {
        "stalemate": board.is_stalemate(),
        "lack of mating material": board.is_insufficient_material(),
        "repetition": board.is_repetition(),
        "the fifty-move rule": board.is_fifty_moves(),
    }
    return next((name for name, holds in draws.items() if holds), None)
