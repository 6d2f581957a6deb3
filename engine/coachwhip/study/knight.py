"""The knight's shortest path across an empty board."""

from collections.abc import Iterator

import chess

from coachwhip.board.attacks import KNIGHT_ATTACKS
from coachwhip.board.bitboards import Square
from coachwhip.study.astar import Route, a_star, breadth_first
from coachwhip.study.distances import manhattan_distance


def leaps_from(square: Square) -> Iterator[Square]:
    return chess.scan_forward(KNIGHT_ATTACKS[square])


def least_leaps(square: Square, goal: Square) -> float:
    """h = (|dx| + |dy|) / 3. A leap covers three squares, so h never overestimates."""
    return manhattan_distance(square, goal) / 3


def route_by_a_star(start: Square, goal: Square) -> Route[Square]:
    return a_star(start, lambda at: at == goal, leaps_from, lambda at: least_leaps(at, goal))


def route_by_breadth_first(start: Square, goal: Square) -> Route[Square]:
    return breadth_first(start, lambda at: at == goal, leaps_from)
