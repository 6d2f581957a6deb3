"""Answers a player's questions about one position: why not this move, and what is the threat?

    coach = Coach(Analyst(engine))
    choice = coach.choice(board, move)    # its slip, loss and scores
    coach.reason(choice).sentence
    coach.odds(choice, rating=1400).findable
    coach.threat(board)

The engine must be at full strength, with no book. Its table is cleared before each search.
"""

from dataclasses import replace

import chess

from coachwhip.driver.limits import Limits
from coachwhip.pool import Analyst
from coachwhip.review.causes.order import explain
from coachwhip.review.causes.threats import threat_in
from coachwhip.review.findings import Finding
from coachwhip.review.judgements import ONLY_MOVE_LOSS
from coachwhip.review.odds import Odds, odds_of
from coachwhip.review.reasons import Reason, Threat
from coachwhip.review.searches import DEFAULT_LIMITS, DRAW, Memory, Searcher
from coachwhip.review.verdicts import Choice

OTHER_MOVE_PLIES = 2


class Coach:
    """It remembers every search, so make a new one for each question or game, which is cheap."""

    def __init__(
        self, analyst: Analyst, limits: Limits = DEFAULT_LIMITS, memory: Memory | None = None
    ) -> None:
        self.searcher = Searcher(analyst, limits, memory)

    def choice(self, board: chess.Board, move: chess.Move) -> Choice:
        """Grades any legal move. The board's earlier moves count for repetition."""
        later = board.copy()
        later.push(move)
        choice = Choice(board, move, self.searcher.finding(board), self._finding_after(later))
        return replace(choice, before=self._second_thought(choice)) if choice.is_refuted else choice

    def reason(self, choice: Choice) -> Reason:
        """Why the move is a slip, or that it is none."""
        return explain(choice, self.searcher)

    def threat(self, board: chess.Board) -> Threat | None:
        """What the side that is not to move threatens. None in check, or if there is no threat."""
        return threat_in(board, self.searcher)

    def odds(self, choice: Choice, rating: int) -> Odds:
        return odds_of(choice if choice.before.opinions else self.surveyed(choice), rating)

    def surveyed(self, choice: Choice) -> Choice:
        """With a score for every move but the best in `before.others`."""
        others = self.searcher.alternatives(choice)
        if choice.move != choice.before.line[0]:
            others.append(choice.as_line())
        opinions = tuple(self.searcher.survey(choice.board).opinions)
        before = replace(choice.before, others=_ranked(choice, others), opinions=opinions)
        return replace(choice, before=before)

    def with_runner_up(self, choice: Choice) -> Choice:
        """For the best move: with the next best in `before.others`."""
        searcher, board = self.searcher, choice.board
        moves = [move for move in board.legal_moves if move != choice.move]
        found = searcher.lines(board, searcher.quick, among=moves)
        if choice.instead(found[0]).loss >= ONLY_MOVE_LOSS:
            found = searcher.lines(board, searcher.long, among=moves)
        return replace(choice, before=replace(choice.before, others=_ranked(choice, found)))

    def _finding_after(self, board: chess.Board) -> Finding:
        """The opponent claims a draw, if it can and stands worse."""
        finding = self.searcher.finding(board)
        can_claim = board.is_repetition() or board.is_fifty_moves()
        is_worse = finding.centipawns_for(board.turn, board.turn) < 0
        return DRAW if board.is_insufficient_material() or (can_claim and is_worse) else finding

    def _second_thought(self, choice: Choice) -> Finding:
        """The search after the engine's own move has refuted it, so the others get their turn."""
        searcher, board, own = self.searcher, choice.board, choice.as_line()
        if not (moves := [move for move in board.legal_moves if move != choice.move]):
            return own
        rival = searcher.with_line(board, searcher.lines(board, searcher.long, among=moves)[0])
        return max(own, rival, key=lambda each: each.score_for(choice.side))


def _ranked(choice: Choice, others: list[Finding]) -> tuple[Finding, ...]:
    """Best first. Their searches were shorter, so none is believed to beat the best move."""
    side, best = choice.side, choice.before
    capped = [
        replace(each, score=best.score)
        if each.score_for(side) > best.score_for(side) and each.score.mate is None
        else each
        for each in others
    ]
    capped.sort(key=lambda each: each.score_for(side), reverse=True)
    return tuple(replace(each, line=each.line[:OTHER_MOVE_PLIES]) for each in capped)
