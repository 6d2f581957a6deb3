"""How good is a heuristic? The tablebase knows the best move and the shortest mate."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean

import chess

from coachwhip.errors import SettingError
from coachwhip.study.endings.lessons import LESSONS, Lesson
from coachwhip.study.endings.placements import CHECKMATE
from coachwhip.study.endings.players import (
    MAX_DEPTH,
    MinimaxPlayer,
    MonteCarloPlayer,
    OwnCost,
    PerfectDefence,
)
from coachwhip.study.endings.playouts import Player, Playout
from coachwhip.study.steps import after

DEPTHS = (1, 2, 3, 4, 5, 6)
SAMPLE, SEED = 200, 1


@dataclass(frozen=True)
class Grade:
    """One depth's results against perfect defence."""

    depth: int
    nodes: int
    """Searched for the first move from a position, on average."""
    optimal: float
    """The share of positions, from 0 to 1, in which the move chosen keeps the shortest mate."""
    won: float
    """The share of games that end in mate within fifty moves and before a threefold repetition."""
    wasted: float | None
    """White's moves beyond the shortest mate, averaged over the games won. None if none was."""


def grade(
    ending: str,
    cost: Callable[[chess.Board], float] | None = None,
    *,
    depths: Iterable[int] = DEPTHS,
    sample: int | None = SAMPLE,
    seed: int = SEED,
    avoid_repeats: bool = False,
) -> list[Grade]:
    """Grade minimax on `cost` in "krk" or "kqk", at each depth. White minimises the cost.

    `cost` is given a board without history, with either side to move, on which the game is not
    over. If it is None, the ending's own heuristic is graded. A `sample` of None takes every won
    position with White to move.
    """
    if not isinstance(ending, str) or ending.lower() not in LESSONS:
        raise SettingError(f"the ending is 'krk' or 'kqk', not {reprlib.repr(ending)}")
    if cost is not None and not callable(cost):
        raise SettingError(f"the cost is a function of a board, not {reprlib.repr(cost)}")
    chosen = list(depths) if isinstance(depths, Iterable) else []
    if not chosen or not all(isinstance(each, int) and 1 <= each <= MAX_DEPTH for each in chosen):
        raise SettingError(f"the depths are a list of whole numbers from 1 to {MAX_DEPTH}")
    if sample is not None and not (isinstance(sample, int) and sample >= 1):
        raise SettingError(f"the sample is None or at least 1, not {reprlib.repr(sample)}")
    lesson = LESSONS[ending.lower()]
    exam = Exam(lesson, sample, seed)
    own_cost = None if cost is None else OwnCost(cost, lesson.kind)
    return [exam.grade_minimax(depth, avoid_repeats, own_cost) for depth in chosen]


class Exam:
    """The same positions for every player."""

    def __init__(self, lesson: Lesson, sample: int | None, seed: int) -> None:
        self._lesson, self._seed = lesson, seed
        self._defence = PerfectDefence()
        self.placements = lesson.won_placements(sample, seed)
        self.on_position: Callable[[], None] = lambda: None
        """Called twice for each position and player: after the move, and after the game."""

    def grade_minimax(self, depth: int, avoids_repeats: bool, own_cost: OwnCost | None) -> Grade:
        player, nodes = MinimaxPlayer(depth, avoids_repeats, own_cost), []

        def afresh(game: Playout) -> int:
            player.forget()  # Or the nodes would depend on the positions that came before.
            move = player(game)
            nodes.append(player.search.nodes)
            return move

        optimal = self.share_optimal(afresh)
        return Grade(depth, round(fmean(nodes)), optimal, *self.play_games(player))

    def grade_monte_carlo(self, rival: Grade) -> Grade:
        """With the rival's number of nodes for each move."""
        player = MonteCarloPlayer(rival.nodes, self._seed)
        return Grade(rival.depth, rival.nodes, self.share_optimal(player), *self.play_games(player))

    def share_optimal(self, white: Player) -> float:
        optimal = 0
        for position in map(self._lesson.position_at, self.placements):
            left = self._defence.moves_to_mate(after(position, white(Playout(position))))
            optimal += left is not None and left + 1 == self._defence.moves_to_mate(position)
            self.on_position()
        return optimal / len(self.placements)

    def play_games(self, white: Player) -> tuple[float, float | None]:
        """The share won, and the moves wasted in those."""
        wasted = []
        for position in map(self._lesson.position_at, self.placements):
            game = Playout(position)
            plies = len(list(game.play(white, self._defence)))
            if game.state == CHECKMATE:
                wasted.append((plies + 1) // 2 - (self._defence.moves_to_mate(position) or 0))
            self.on_position()
        return len(wasted) / len(self.placements), fmean(wasted) if wasted else None
