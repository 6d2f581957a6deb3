"""A reviewed game as a whole: how well each side played, the opening and the turning point."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import chess

from coachwhip.pgn.games import Game
from coachwhip.review.accuracy import move_accuracy, move_weights, overall_accuracy
from coachwhip.review.findings import Finding
from coachwhip.review.judgements import Judgement, judge, judge_step, positions_of
from coachwhip.review.odds import rating_in
from coachwhip.review.opening_names import Opening, last_opening
from coachwhip.review.player_names import is_same_player
from coachwhip.review.time_trouble import plies_in_time_trouble
from coachwhip.review.variations import Step, side_steps_of
from coachwhip.review.verdicts import Slip

SIDES = (chess.WHITE, chess.BLACK)
# With such chances a side is expected to win, and with the rest of 100 to lose.
WINNING_CHANCES = 70


@dataclass(frozen=True)
class Summary:
    """Moves are named by their index in `moves`."""

    game: Game
    moves: Sequence[Judgement]
    weights: Sequence[float]
    opening: Opening | None
    theory_plies: int
    """The moves up to the last position of a known opening."""
    time_trouble: set[int]
    sidelines: Sequence[tuple[Step, Judgement]] | None = None
    """The moves of the variations, each once. None if they were not reviewed."""

    def name_of(self, side: chess.Color) -> str:
        return self.game.tags.get(chess.COLOR_NAMES[side].capitalize(), "?")

    def sides_of(self, player: str) -> list[chess.Color]:
        return [side for side in SIDES if is_same_player(self.name_of(side), player)]

    def moves_of(self, side: chess.Color) -> list[int]:
        plies = enumerate(self.game.plies)
        return [index for index, ply in plies if ply.colour == side and ply.move]

    def by_position(self) -> dict[tuple[str, chess.Move], Judgement]:
        """Every move that was reviewed, by the EPD that it is played in and the move."""
        known = [*self.moves, *(each for _, each in self.sidelines or ())]
        return {(each.choice.board.epd(), each.ply.move): each for each in known}

    def slips_among(self, indices: Sequence[int]) -> dict[Slip, int]:
        return {slip: sum(self.moves[index].slip is slip for index in indices) for slip in Slip}

    def accuracy_of(self, indices: Sequence[int]) -> float | None:
        """In percent. None if there are no such moves."""
        accuracies = [move_accuracy(self.moves[index].choice.loss) for index in indices]
        weights = [self.weights[index] for index in indices]
        return round(overall_accuracy(accuracies, weights), 1) if indices else None

    def average_loss_of(self, indices: Sequence[int]) -> int | None:
        """In centipawns."""
        losses = [self.moves[index].choice.centipawn_loss for index in indices]
        return round(fmean(losses)) if losses else None

    def hurried_moves_of(self, side: chess.Color) -> list[int]:
        return [index for index in self.moves_of(side) if index in self.time_trouble]

    @property
    def departure(self) -> int | None:
        """The move that left the known openings for good."""
        return self.theory_plies if 0 < self.theory_plies < len(self.moves) else None

    @property
    def turning_point(self) -> int | None:
        """The last mistake that changed the result to be expected, or else the costliest."""
        mistakes = [index for index, each in enumerate(self.moves) if each.is_mistake]
        decisive = [index for index in mistakes if _changes_outlook(self.moves[index])]
        costliest = max(mistakes, key=lambda index: self.moves[index].choice.loss, default=None)
        return decisive[-1] if decisive else costliest


def summarise(
    game: Game,
    findings: Sequence[Finding],
    elo: int | None = None,
    side_findings: Sequence[Sequence[Finding]] | None = None,
) -> Summary:
    """`elo` stands in for the ratings in the tags. `side_findings` go with `side_steps_of`."""
    boards = list(positions_of(game))
    moves = judge(game, boards, findings, elo)
    chances = [
        finding.chances_for(chess.WHITE, board.turn)
        for finding, board in zip(findings, boards, strict=True)
    ]
    theory = max((index + 1 for index, each in enumerate(moves) if each.is_theory), default=0)
    opening = last_opening(boards[: theory + 1])
    sidelines = None
    if side_findings is not None:
        sidelines = [
            (step, judge_step(step, pair, elo or rating_in(game.tags, step.ply.colour)))
            for step, pair in zip(side_steps_of(game), side_findings, strict=True)
        ]
    hurried = plies_in_time_trouble(game)
    return Summary(game, moves, move_weights(chances), opening, theory, hurried, sidelines)


def _changes_outlook(judgement: Judgement) -> bool:
    was, now = judgement.choice.chances
    return any(now < level <= was for level in (WINNING_CHANCES, 100 - WINNING_CHANCES))
