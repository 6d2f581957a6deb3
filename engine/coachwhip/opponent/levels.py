"""From a rating to a move. Effort is counted in plies, so a level plays the same on any machine."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import chess

from coachwhip.opponent.cues import DEPTHS, Opinion, chances
from coachwhip.opponent.model import OPENING_PLIES, people

# Rating, depth, focus and care. 1250 and 1800 rest on people's games, and the rest on matches.
LEVELS = [
    (400, 6, 0.4, 0.0),
    (800, 6, 0.62, 0.0),
    (1250, 6, 1.0, 0.0),
    (1800, 6, 1.0, 0.1),
    (2000, 6, 1.0, 0.28),
    (2200, 7, 1.0, 0.5),
    (2400, 8, 1.0, 0.87),
    (2600, 9, 1.0, 1.15),
    (2800, 10, 1.0, 1.8),
]
# The ratings from which the easiest, the harder and the hardest mates are known.
BASIC_MATES, HARDER_MATES, HARDEST_MATES = 1200, 1400, 2200
# The chances lost that make an inaccuracy, a mistake and a blunder.
SLIPS = (0.05, 0.1, 0.15)
# Among moves that are about as good as each other, the likelier are favoured by this power.
TYPICALITY = 2.0
# So far ahead, care grows with each ply past so many that has had no capture or pawn move.
WON_CENTIPAWNS, IDLE_PLIES, CARE_PER_IDLE_PLY = 450, 6, 0.35


@dataclass(frozen=True)
class Level:
    rating: float
    depth: int
    focus: float
    """Below 1, it strays further from what people would play."""
    care: float
    """Each 1.00 that a move loses makes it e to this power less likely than with people."""

    @classmethod
    def at(cls, rating: float) -> Self:
        above = max(1, bisect.bisect_left([level[0] for level in LEVELS], rating))
        (low, *weaker), (high, *stronger) = LEVELS[above - 1], LEVELS[above]
        share = (rating - low) / (high - low)
        depth, focus, care = (a + (b - a) * share for a, b in zip(weaker, stronger, strict=True))
        return cls(rating, max(round(depth), DEPTHS[-1]), focus, care)

    def knows_the_mate(self, board: chess.Board) -> bool:
        """Such a mate is learnt by rote, and lies far beyond a level's depth."""
        return self.rating >= _rating_for_the_mate(board)

    def weights(self, board: chess.Board, opinions: Sequence[Opinion]) -> list[float]:
        """The chance that it plays each move."""
        known = usual_moves(board)
        counts = [known.get(opinion.move.uci(), 0) for opinion in opinions]
        appeals = [math.log(count) if count else -math.inf for count in counts]
        if not any(counts):
            appeals = [self.focus * each for each in people().appeals(board, opinions, self.rating)]

        values = [opinion.centipawns[-1] for opinion in opinions]
        best, care = max(values), self.care
        if best >= WON_CENTIPAWNS:
            care += CARE_PER_IDLE_PLY * max(board.halfmove_clock - IDLE_PLIES, 0)
        appeals = [
            a - care * (best - value) / 100 for a, value in zip(appeals, values, strict=True)
        ]
        weights = [math.exp(appeal - max(appeals)) for appeal in appeals]
        if board.ply() >= OPENING_PLIES:  # Until then, variety matters more.
            weights = _typical(weights, [chances(best) - chances(value) for value in values])
        return [weight / sum(weights) for weight in weights]


def usual_moves(board: chess.Board) -> dict[str, int]:
    """How often people played each, if this is a common opening."""
    return {} if board.chess960 else people().openings.get(board.epd(), {})


def _rating_for_the_mate(board: chess.Board) -> float:
    defenders = board.occupied_co[not board.turn] & ~board.kings
    if not defenders:
        if board.queens | board.rooks:
            return BASIC_MATES
        if board.bishops & chess.BB_LIGHT_SQUARES and board.bishops & chess.BB_DARK_SQUARES:
            return HARDER_MATES
        if board.bishops and board.knights:
            return HARDEST_MATES
    elif defenders.bit_count() == 1 and board.pieces_mask(chess.QUEEN, board.turn):
        if defenders & (board.knights | board.bishops):
            return HARDER_MATES
        if defenders & board.rooks:
            return HARDEST_MATES
    return math.inf


def _typical(weights: list[float], losses: list[float]) -> list[float]:
    """One person is steadier than the crowd that the model describes, but errs as often."""
    kinds = [bisect.bisect(SLIPS, loss) for loss in losses]
    plain, raised = ([0.0] * (len(SLIPS) + 1) for _ in range(2))
    for kind, weight in zip(kinds, weights, strict=True):
        plain[kind] += weight
        raised[kind] += weight**TYPICALITY
    return [
        weight**TYPICALITY * plain[kind] / (raised[kind] or 1)
        for kind, weight in zip(kinds, weights, strict=True)
    ]
