"""A mating path for the queen, by A*. It moves both sides, and so assumes that Black helps."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from coachwhip.board.moves import Move
from coachwhip.board.pieces import BLACK
from coachwhip.board.position import Position
from coachwhip.study.astar import a_star
from coachwhip.study.endings.costs import queen_cost
from coachwhip.study.endings.lessons import KQK
from coachwhip.study.endings.placements import (
    CHECKMATE,
    PLAYING,
    Placement,
    placement_of,
    state_on_board,
)
from coachwhip.study.endings.players import PerfectDefence
from coachwhip.study.endings.playouts import Playout
from coachwhip.study.program import STUDY
from coachwhip.study.steps import after, legal_moves


@dataclass(frozen=True)
class MatingPath:
    moves: list[Move]
    """Empty if the game is over, or if Black can do nothing but take the queen."""
    expanded: int


@dataclass(frozen=True)
class Departure:
    """The first place where a path needs a black move that is worse than the best."""

    ply: int
    """The moves of the path before that place."""
    defence: Move
    mate_after_defence: int | None
    """In White's moves, with perfect play. None is a draw."""
    mate_after_help: int | None


def find_mating_path(start: Position) -> MatingPath:
    """g counts the moves of both sides. h can overestimate, so a shorter path may exist."""
    route = a_star(
        STUDY[placement_of](start),
        lambda placement: STUDY[state_on_board](KQK.position_at(placement)) == CHECKMATE,
        lambda placement: (successor for successor, _ in _steps_from(placement)),
        lambda placement: STUDY[queen_cost](KQK.position_at(placement)),
    )
    moves = [dict(_steps_from(here))[there] for here, there in pairwise(route.path)]
    return MatingPath(moves, len(route.expanded))


def _steps_from(placement: Placement) -> Iterator[tuple[Placement, Move]]:
    """All but those that stalemate or lose the queen."""
    position = KQK.position_at(placement)
    for move in legal_moves(position):
        child = after(position, move)
        if STUDY[state_on_board](child) in (PLAYING, CHECKMATE):
            yield STUDY[placement_of](child), move


def find_departure(position: Position, path: MatingPath, black: PerfectDefence) -> Departure | None:
    for ply, move in enumerate(path.moves):
        if position.side == BLACK:
            defence = black(Playout(position))
            best, helpful = (black.moves_to_mate(after(position, each)) for each in (defence, move))
            if best != helpful:
                return Departure(ply, defence, best, helpful)
        position = after(position, move)
    return None
