"""Judges each move of a game by the winning chances that it gave away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

import chess

from coachwhip.driver.reports import Line, Score
from coachwhip.pgn.games import Game, Ply

SHOWN_PLIES = 8


@dataclass(frozen=True)
class Finding:
    """What the engine makes of a position, from White's side."""

    score: Score
    chances: float
    """White's expected share of the point, in percent: a draw counts as half a win."""
    depth: int
    line: tuple[chess.Move, ...]


class Slip(Enum):
    """The least loss of chances in percentage points, the symbol and the glyph's number."""

    INACCURACY = (10, "?!", 6)
    MISTAKE = (20, "?", 2)
    BLUNDER = (30, "??", 4)

    def __init__(self, least_loss: int, symbol: str, glyph: int) -> None:
        self.least_loss, self.symbol, self.glyph = least_loss, symbol, glyph


@dataclass(frozen=True)
class Judgement:
    ply: Ply
    before: Finding
    after: Finding

    @property
    def loss(self) -> float:
        """The engine's own choice loses nothing, whatever the next search thinks of it."""
        if not self.ply.move or self.before.line[:1] in ((), (self.ply.move,)):
            return 0
        fall = round(self.before.chances - self.after.chances, 2)
        return max(0, fall if self.ply.colour == chess.WHITE else -fall)

    @property
    def slip(self) -> Slip | None:
        return next((slip for slip in reversed(Slip) if self.loss >= slip.least_loss), None)


def finding_from(line: Line, turn: chess.Color, plies: int = SHOWN_PLIES) -> Finding:
    wins, draws, losses = line.wdl
    score = line.score
    if turn == chess.BLACK:
        wins = losses
        score = Score(score.centipawns and -score.centipawns, score.mate and -score.mate)
    return Finding(score, (wins + draws / 2) / 10, line.depth, line.moves[:plies])


def judge(game: Game, findings: Sequence[Finding]) -> Iterator[tuple[chess.Board, Judgement]]:
    """With the board before each move. It is one board, which moves on with the iterator."""
    board = game.start.copy()
    for ply, before, after in zip(game.plies, findings, findings[1:], strict=False):
        yield board, Judgement(ply, before, after)
        board.push(ply.move)


def count_slips(game: Game, findings: Sequence[Finding]) -> dict[chess.Color, dict[Slip, int]]:
    counts = {colour: dict.fromkeys(Slip, 0) for colour in (chess.WHITE, chess.BLACK)}
    for _, judgement in judge(game, findings):
        if judgement.slip:
            counts[judgement.ply.colour][judgement.slip] += 1
    return counts
