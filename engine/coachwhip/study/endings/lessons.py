"""The two endings, each with its heuristic's terms and the settings that it is played with."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice

import chess

from coachwhip.board.pieces import QUEEN, ROOK, Kind
from coachwhip.board.position import Position
from coachwhip.errors import PositionError
from coachwhip.study.endings import costs
from coachwhip.study.endings.placements import WHITE_PLACEMENTS, place
from coachwhip.study.program import STUDY


@dataclass(frozen=True)
class Lesson:
    name: str
    kind: Kind
    cost_name: str
    terms: Mapping[str, Callable[[Position], int]]
    """The kernels whose sum is the cost."""
    depth: int
    avoids_repeats: bool

    @property
    def piece_name(self) -> str:
        return chess.piece_name(self.kind + 1)

    def terms_of(self, position: Position) -> dict[str, int]:
        return {name: STUDY[term](position) for name, term in self.terms.items()}

    def check(self, board: chess.Board) -> None:
        """Raise PositionError unless the board holds this ending."""
        pieces = [piece for piece in board.piece_map().values() if piece.piece_type != chess.KING]
        needs = f"{self.name} needs a white king and {self.piece_name} against a bare black king"
        if pieces == [chess.Piece(self.kind + 1, chess.BLACK)]:
            raise PositionError(f"{needs}; with the colours swapped, it is {board.mirror().fen()}")
        if pieces != [chess.Piece(self.kind + 1, chess.WHITE)]:
            raise PositionError(f"{needs}, which {board.board_fen()} is not")

    def won_placements(self, sample: int | None, seed: int) -> list[int]:
        """All, or a sample. With White to move, every legal position is won."""
        candidates, position = list(range(WHITE_PLACEMENTS)), Position()
        if sample is not None:
            random.Random(seed).shuffle(candidates)
        legal = (each for each in candidates if STUDY[place](position, self.kind, each))
        return list(islice(legal, sample and min(sample, WHITE_PLACEMENTS)))

    def position_at(self, placement: int) -> Position:
        position = Position()
        STUDY[place](position, self.kind, placement)
        return position


# J alone often goes round in circles, at any depth that is quick enough.
KRK = Lesson(
    "krk",
    ROOK,
    "J",
    {"oxygen": costs.oxygen, "suffocation": costs.suffocation, "distance": costs.king_distance},
    depth=8,
    avoids_repeats=True,
)
# So does h, but this mate is short enough for a deep search to find.
KQK = Lesson(
    "kqk",
    QUEEN,
    "h",
    {"edge": costs.steps_to_edge, "mobility": costs.mobility, "distance": costs.queen_distance},
    depth=15,
    avoids_repeats=False,
)
LESSONS = {lesson.name: lesson for lesson in (KRK, KQK)}
