"""Games of the engine against itself inside one process, with other tunables for each side.

At a few milliseconds a move, the threads and pipes of UCI would take as long as the search.
"""

import time
from collections.abc import Mapping
from functools import cache

import chess

from bench.matches.clocks import Clock, MatchControl, go_command
from bench.matches.games import Turn, ending_of
from bench.matches.results import POINTS_FOR_WHITE
from coachwhip.board.situation import Situation
from coachwhip.driver import time_manager
from coachwhip.driver.control import Control
from coachwhip.driver.iterations import Deepening
from coachwhip.driver.limits import Limits
from coachwhip.driver.problem import Problem
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reporter import MOVES, centipawns_of
from coachwhip.driver.supervisor import is_time_to_move, most_depth, most_nodes
from coachwhip.driver.thread_pool import ThreadPool
from coachwhip.driver.vote import first_move
from coachwhip.evaluation.network_file import BUILT_IN, load_network
from coachwhip.search.leads import value_to_show
from coachwhip.search.transposition_table import begin_search
from coachwhip.search.tunables import TUNABLES
from coachwhip.uci.commands import Go
from coachwhip.uci.parser import parse

HASH_MB = 4
Values = Mapping[str, int]


class CpuClock(time_manager.Clock):
    """Other work on the machine then costs neither side any time."""

    def __init__(self, limits: Limits, is_white: bool) -> None:
        super().__init__(limits, is_white, Control(), overhead=0, may_ponder=False)
        self._started = time.thread_time()

    def elapsed(self) -> float:
        return time.thread_time() - self._started


class Sparrer:
    def __init__(self) -> None:
        self._pool = ThreadPool(load_network(BUILT_IN), 1, HASH_MB)
        self._values: Values = {}
        # No thread watches the hard limit, so it is turned into nodes at the speed so far.
        self._nodes, self._seconds = 10_000, 0.01

    def start_game(self, values: Values) -> None:
        self._pool.forget()
        self._values = values

    def think(self, board: chess.Board, limits: Limits) -> Turn:
        for name, value in self._values.items():
            ENGINE.set_tunable(TUNABLES[name], value)
        worker, shared = self._pool.threads[0].worker, self._pool.shared
        problem = Problem(Situation(board, ENGINE), list(board.legal_moves), None, 1)
        search = Deepening(worker, shared)
        clock = CpuClock(limits, board.turn)
        ENGINE[begin_search](shared.table)
        problem.give_to(worker, shared)
        worker.node_limit = int(min(most_nodes(limits), clock.hard * self._nodes / self._seconds))
        for missed_window in search.passes(most_depth(limits)):
            if not missed_window and is_time_to_move(clock, problem, search):
                break
        best, seconds = search.lines[0], clock.elapsed()
        self._nodes, self._seconds = self._nodes + worker.nodes, self._seconds + seconds
        move = MOVES[board.chess960](first_move(best))
        score = centipawns_of(value_to_show(best.value), shared.network.even_chance)
        return Turn(move, score, best.depth, seconds)


def spar(opening: chess.Board, control: MatchControl, first: Values, second: Values) -> float:
    """The first side's points from a game with each colour. Both must name the same tunables."""
    return _play(opening, control, first, second) + 1 - _play(opening, control, second, first)


@cache
def _sparrer(_colour: chess.Color) -> Sparrer:
    return Sparrer()


def _play(opening: chess.Board, control: MatchControl, white: Values, black: Values) -> float:
    """Nobody loses on time: a side in debt hardly searches until its increments have paid."""
    _sparrer(chess.WHITE).start_game(white)
    _sparrer(chess.BLACK).start_game(black)
    board, clocks = opening.copy(), {colour: Clock(control) for colour in chess.COLORS}
    turns: list[Turn] = []
    while not (ending := ending_of(board, turns, adjudicate=True)):
        clock = clocks[board.turn]
        go = parse(go_command(clock, clocks[chess.WHITE], clocks[chess.BLACK]), print)
        assert isinstance(go, Go)
        turns.append(_sparrer(board.turn).think(board, go.limits))
        clock.charge(turns[-1].seconds)
        board.push(turns[-1].move)
    return POINTS_FOR_WHITE[ending.result]
