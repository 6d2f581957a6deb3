"""What the engine makes of a position, from White's side."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import chess

from coachwhip.driver.reporter import WON_CENTIPAWNS
from coachwhip.driver.reports import Line, Score
from coachwhip.opponent.cues import Opinion
from coachwhip.review.accuracy import capped_centipawns, chances_of
from coachwhip.review.reasons import Reason

KEPT_PLIES = 16
LEAST_TELLING_PLIES = 4
LEAST_WON_CENTIPAWNS = WON_CENTIPAWNS - 1000


@dataclass(frozen=True)
class Finding:
    score: Score
    depth: int = 0
    line: tuple[chess.Move, ...] = ()
    uses_tables: bool = False
    """Whether the search read a tablebase."""
    others: tuple["Finding", ...] = ()
    """Best first: every other move where a slip was played, or the next best for an only move."""
    opinions: tuple[Opinion, ...] = ()
    """Where a slip was played: how each move looks to the model of people."""
    reason: Reason | None = None
    """For the slip that was played here."""

    def score_for(self, side: chess.Color) -> Score:
        return self.score if side == chess.WHITE else -self.score

    def centipawns_for(self, side: chess.Color, turn: chess.Color) -> int:
        """Capped. `turn` is the side to move, which is all that tells who has been checkmated."""
        return capped_centipawns(self.score_for(turn)) * (1 if side == turn else -1)

    def chances_for(self, side: chess.Color, turn: chess.Color) -> float:
        chances = chances_of(self.score_for(turn))
        return chances if side == turn else 100 - chances

    @property
    def is_proved_win(self) -> bool:
        """For either side, with no mate to show."""
        return abs(self.score.centipawns or 0) >= LEAST_WON_CENTIPAWNS

    @property
    def score_text(self) -> str:
        if self.is_proved_win:
            sign = "+" if (self.score.centipawns or 0) > 0 else "-"
            return sign + ("tablebase win" if self.uses_tables else "forced win")
        return "checkmate" if self.score.mate == 0 else str(self.score)


def finding_from(line: Line, turn: chess.Color, uses_tables: bool = False) -> Finding:
    score = line.score if turn == chess.WHITE else -line.score
    moves = line.moves if score.mate else line.moves[:KEPT_PLIES]
    return Finding(score, line.depth, moves, uses_tables)


def lengthened(
    finding: Finding, board: chess.Board, search: Callable[[chess.Board], Finding]
) -> Finding:
    """A search that is stopped just as it changes its mind leaves a line too short to show what
    the move wins, so the line is continued. One that ends in a mate or a draw is whole."""
    if not finding.score.centipawns or not 0 < len(finding.line) < LEAST_TELLING_PLIES:
        return finding
    end = board.copy()
    for move in finding.line:
        end.push(move)
    return replace(finding, line=(*finding.line, *search(end).line)[:KEPT_PLIES])
