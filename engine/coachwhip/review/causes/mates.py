"""A mate that was allowed or missed. The engine reports a mate only with a line that reaches it."""

from dataclasses import replace

import chess

from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.findings import Finding
from coachwhip.review.material import boards_along
from coachwhip.review.motifs import mate_themes
from coachwhip.review.phases import phase_of
from coachwhip.review.phrases import MOST_QUOTED_PLIES, quoted
from coachwhip.review.reasons import Cause, Reason
from coachwhip.review.searches import Searcher
from coachwhip.review.verdicts import VISIBLE_MATE, Choice

MATE_NAMES = {"backRankMate": "a back-rank mate", "smotheredMate": "a smothered mate"}
LONGEST_HIDDEN_MATE, LONGEST_ENDING_MATE = 12, 8
# With such chances and so many checks, a line may be a mate that is just beyond the search.
MATING_CHANCES, MATING_CHECKS = 92, 2


def with_hidden_mates(choice: Choice, searcher: Searcher) -> Choice:
    """Looks deeper at a crushing attack, so that it is not explained by what it wins on the way."""

    def deepened(board: chess.Board, finding: Finding) -> Finding:
        checks = sum(each.is_check() for each in boards_along(board, finding.line)[1::2])
        is_crushing = finding.chances_for(board.turn, board.turn) >= MATING_CHANCES
        if finding.score.mate is not None or not is_crushing or checks < MATING_CHECKS:
            return finding
        deeper = searcher.lines(board, searcher.deep)[0]
        is_mate = 0 < (deeper.score_for(board.turn).mate or 0) <= LONGEST_HIDDEN_MATE
        is_same_advice = board.turn != choice.side or deeper.line[0] == finding.line[0]
        return deeper if is_mate and is_same_advice else finding

    before, later = (
        deepened(choice.board, choice.before),
        deepened(choice.board_after, choice.after),
    )
    return replace(choice, before=before, after=later)


def plain_mate(slip: Inquiry) -> Reason | None:
    """A long mate in an ending gives way to the piece whose loss leads to it."""
    moves = slip.choice.allowed_mate or slip.choice.missed_mate or 0
    is_plain = moves <= VISIBLE_MATE or phase_of(slip.board) != "endgame"
    return any_mate(slip) if is_plain else None


def near_mate(slip: Inquiry) -> Reason | None:
    """Beyond this, a mate in an ending is only what follows from a pawn or a king let through."""
    moves = slip.choice.allowed_mate or slip.choice.missed_mate or 0
    return any_mate(slip) if moves <= LONGEST_ENDING_MATE else None


def any_mate(slip: Inquiry) -> Reason | None:
    if moves := slip.choice.allowed_mate:
        themes = mate_themes(slip.choice.board_after, slip.refutation, moves)
        sentence = f"{slip.played} allows {mate_in_words(slip.later, slip.refutation, themes)}."
        return Reason(sentence, Cause.ALLOWED_MATE, slip.played_line, "allowing mate", themes)
    if moves := slip.choice.missed_mate:
        themes = mate_themes(slip.board, slip.best_line, moves)
        sentence = f"{slip.played} misses {mate_in_words(slip.board, slip.best_line, themes)}."
        return Reason(sentence, Cause.MISSED_MATE, slip.best_line, "missing mate", themes)
    return None


def mate_in_words(
    board: chess.Board, line: tuple[chess.Move, ...], themes: tuple[str, ...] = ("mate",)
) -> str:
    """A long one is not counted, since the search may not have found the shortest."""
    moves = (len(line) + 1) // 2
    name = f"{MATE_NAMES.get(themes[-1], 'mate')} in {moves}"
    name = name if moves <= VISIBLE_MATE else "a forced mate"
    if len(line) <= MOST_QUOTED_PLIES:
        return f"{name} with {quoted(board, line)}"
    return f"{name}, starting with {board.san(line[0])}"
