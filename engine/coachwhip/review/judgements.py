"""Judges every move of a game: theory, a slip and its reason, or an only move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import chess

from coachwhip.pgn.games import Game, Ply, numbered
from coachwhip.review.causes.scores import fall_in_words
from coachwhip.review.findings import Finding
from coachwhip.review.material import is_obvious_capture
from coachwhip.review.odds import DEFAULT_RATING, Odds, lesson_worth, odds_of, rating_in
from coachwhip.review.opening_names import is_theory
from coachwhip.review.reasons import Reason
from coachwhip.review.variations import Step, with_recent_moves
from coachwhip.review.verdicts import Choice, Slip

LONGEST_THEORY_PLIES = 40
# An only move is one of at least so many, and keeps at least such chances.
LEAST_LEGAL_MOVES, LEAST_SAVED_CHANCES = 3, 30
ONLY_MOVE_LOSS = Slip.BLUNDER.least_loss


@dataclass(frozen=True)
class Judgement:
    ply: Ply
    choice: Choice
    is_theory: bool
    rating: int = DEFAULT_RATING
    """The mover's."""

    @property
    def label(self) -> str:
        return numbered(self.ply.number, self.ply.colour, self.ply.san)

    @property
    def slip(self) -> Slip | None:
        """A gambit with a name is no inaccuracy, but Fool's Mate has a name too."""
        slip = self.choice.slip
        return None if self.is_theory and slip is Slip.INACCURACY else slip

    @property
    def is_mistake(self) -> bool:
        """Or a blunder."""
        return self.slip in (Slip.MISTAKE, Slip.BLUNDER)

    @cached_property
    def reason(self) -> Reason:
        """Only for a slip."""
        return self.choice.before.reason or fall_in_words(self.choice)

    @property
    def better(self) -> tuple[chess.Move, ...]:
        return self.reason.better

    @property
    def refutation(self) -> tuple[chess.Move, ...]:
        return self.reason.refutation

    @cached_property
    def odds(self) -> Odds | None:
        """Only for a slip."""
        return odds_of(self.choice, self.rating) if self.choice.before.opinions else None

    @property
    def findable(self) -> float | None:
        return self.odds.findable if self.odds else None

    @property
    def worth(self) -> float:
        """As a lesson. To miss or allow a mate costs what its verdict says, at least."""
        cost = max(self.choice.loss, self.slip.least_loss) if self.slip else 0
        return lesson_worth(cost, self.findable)

    @property
    def could_be_only_move(self) -> bool:
        """Nobody is praised for theory, for a mate in one, or for taking what is there to take."""
        choice = self.choice
        if self.is_theory or choice.before.line[:1] != (choice.move,):
            return False
        return (
            min(choice.chances) >= LEAST_SAVED_CHANCES
            and choice.board.legal_moves.count() >= LEAST_LEGAL_MOVES
            and not choice.board_after.is_checkmate()
            and not is_obvious_capture(choice.board, choice.move)
        )

    @property
    def is_only_move(self) -> bool:
        others = self.choice.before.others
        return (
            bool(others)
            and self.could_be_only_move
            and self.choice.instead(others[0]).loss >= ONLY_MOVE_LOSS
        )

    @property
    def has_one_answer(self) -> bool:
        """For a slip: whether every move but the best would have been a mistake or worse."""
        others = [self.choice.instead(other).slip for other in self.choice.before.others]
        return bool(others) and all(slip in (Slip.MISTAKE, Slip.BLUNDER) for slip in others)


def positions_of(game: Game) -> Iterator[chess.Board]:
    """The start, and one after each move. Each holds its last moves, and all that could repeat."""
    board = game.start.copy()
    yield board.copy()
    for ply in game.plies:
        board.push(ply.move)
        if not ply.move:
            board.clear_stack()
        yield with_recent_moves(board)


def judge(
    game: Game, boards: Sequence[chess.Board], findings: Sequence[Finding], elo: int | None = None
) -> list[Judgement]:
    """`boards` are the game's positions, and there is a finding for each.

    `elo` stands in for the ratings in the game's tags.
    """
    return [
        Judgement(
            ply,
            Choice(boards[index], ply.move, findings[index], findings[index + 1]),
            index < LONGEST_THEORY_PLIES and is_theory(boards[index + 1]),
            elo or rating_in(game.tags, ply.colour),
        )
        for index, ply in enumerate(game.plies)
    ]


def judge_step(step: Step, findings: Sequence[Finding], rating: int = DEFAULT_RATING) -> Judgement:
    """A move of a variation, by the findings for the positions before and after it."""
    choice = Choice(step.board, step.ply.move, *findings)
    return Judgement(step.ply, choice, is_theory(choice.board_after), rating)
