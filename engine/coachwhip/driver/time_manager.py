"""How long to think. Past the soft limit no new depth begins; the hard one stops the search."""

import math
import time
from typing import NamedTuple

from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.driver.program import ENGINE
from coachwhip.native.kernel import Tunable
from coachwhip.search import tunables as tune

setting = ENGINE.tuned

# The overhead of this many further moves is kept in hand, less what increments will pay.
RESERVED_MOVES = 40
# And this many overheads more, against a stall of the machine.
STALL_RESERVE = 16
# A fixed move time has no clock to absorb a stall. It keeps so many more, up to a share of itself.
MOVETIME_STALL_RESERVE, MOVETIME_STALL_SHARE = 2, 1 / 8
# The most of the usable time that one move may take.
LARGEST_SHARE = 0.6
# However low the clock, this share of it counts as usable, so that a move is still searched.
LEAST_USABLE_SHARE = 1 / 20
SUDDEN_DEATH_SPREAD = 1.5
# A period's time is divided as if it had this many moves more.
SPARE_MOVES = 3
# Time spent pondering is free, and about half of all guesses are right.
PONDER_BONUS = 1.25
LONGEST_WAIT = 1e6  # Seconds: within what every system's timers can hold.
# Beyond so many depths with one best move, or so many changes of it, more say nothing new.
MOST_STABLE, MOST_CHANGES = 13, 4
# How much a fall from the last depths' values counts, beside a fall from the last search's.
RECENT_DROP_WEIGHT = 0.6


class Iteration(NamedTuple):
    """What one finished depth says of how hard the move is."""

    best_move: int
    value: int
    former_value: int
    """That of the game's last search, for the side to move now."""
    node_share: float
    """The best move's."""
    changes_of_mind: int
    """How often another move took the lead within this depth."""


class Difficulty:
    """Judges a move's need for time from the depths so far."""

    def __init__(self) -> None:
        self._best_move = 0
        self._stability = 0
        self._changes = 0.0
        self._average_value: float | None = None

    def after(self, iteration: Iteration) -> float:
        """A factor on the soft limit: less when the best move is stable and takes most of the
        effort, and more when it keeps changing or the value is falling."""
        best_move, value, former_value, node_share, changes = iteration
        self._changes = self._changes / 2 + changes
        self._stability = self._stability + 1 if best_move == self._best_move else 0
        self._best_move = best_move
        average = value if self._average_value is None else self._average_value
        self._average_value = (2 * average + value) / 3

        by_effort = share(tune.TIME_NODE_SHARE_BASE_PERCENT)
        by_effort -= share(tune.TIME_NODE_SHARE_PERCENT) * node_share
        by_stability = share(tune.TIME_UNSTABLE_PERCENT)
        by_stability -= share(tune.TIME_STABLE_PERCENT) * min(self._stability / MOST_STABLE, 1)
        by_changes = 1 + share(tune.TIME_CHANGE_PERCENT) * min(self._changes, MOST_CHANGES)
        drop = RECENT_DROP_WEIGHT * (average - value) + former_value - value
        by_value = 1 + drop / setting(tune.TIME_SCORE_DROP)
        by_value = max(by_value, share(tune.TIME_RISING_SCORE_PERCENT))
        by_value = min(by_value, share(tune.TIME_FALLING_SCORE_PERCENT))
        return by_effort * by_stability * by_changes * by_value


def share(percent: Tunable) -> float:
    return setting(percent) / 100


def allot(
    clock: float, increment: float, moves_to_go: int | None, overhead: float
) -> tuple[float, float]:
    """The soft and the hard limit, in seconds."""
    clock, increment = min(clock, LONGEST_WAIT) - overhead, max(0, min(increment, LONGEST_WAIT))
    if clock <= 0:
        return 0, 0
    spread: float = setting(tune.SOFT_TIME_MOVES)
    moves, least_usable = RESERVED_MOVES, max(clock * LEAST_USABLE_SHARE, increment - overhead)
    if moves_to_go:
        moves = min(moves_to_go, RESERVED_MOVES)
        spread, least_usable = moves + SPARE_MOVES, max(least_usable, clock / (moves + 1))
    elif not increment:  # This clock must last however long the game does.
        moves, spread = 2 * RESERVED_MOVES, spread * SUDDEN_DEATH_SPREAD
    reserve = STALL_RESERVE * overhead + moves * max(overhead - increment, 0)
    usable = max(clock - reserve, min(least_usable, clock / 2))
    soft = usable / spread + increment * share(tune.SOFT_TIME_INCREMENT_PERCENT)
    hard = min(soft * setting(tune.HARD_TIME_FACTOR), usable * LARGEST_SHARE)
    return min(soft, hard), hard


class Clock:
    """The searching thread tells it of each depth, and the waiting thread asks for the deadline."""

    def __init__(
        self, limits: Limits, is_white: bool, control: Control, overhead: float, may_ponder: bool
    ) -> None:
        self._control = control
        self._starts_pondering = limits.ponder
        self.soft = self.hard = math.inf
        if limits.has_clock and not limits.infinite:
            clock = limits.white_clock if is_white else limits.black_clock
            increment = limits.white_increment if is_white else limits.black_increment
            moves_to_go = max(limits.moves_to_go or 0, 0)
            self.soft, self.hard = allot(clock or 0, increment, moves_to_go, overhead)
            self.soft *= PONDER_BONUS if may_ponder else 1
        if limits.movetime is not None and not limits.infinite:
            movetime = min(limits.movetime, LONGEST_WAIT)
            stall = min(MOVETIME_STALL_RESERVE * overhead, MOVETIME_STALL_SHARE * movetime)
            self.hard = min(self.hard, max(movetime - overhead - stall, movetime / 2))
        if limits.ponder and limits.is_unbounded and not limits.infinite:
            self.hard = 0  # Nothing says how long to go on after `ponderhit`.
        self._has_had_enough = False
        self._difficulty = Difficulty()

    @property
    def is_running(self) -> bool:
        """Whether time that is saved can be used later."""
        return self.soft < math.inf

    @property
    def is_pondering(self) -> bool:
        return self._starts_pondering and self._control.ponderhit_at is None

    def elapsed(self) -> float:
        return time.perf_counter() - self._control.started_at

    def time_left(self) -> float:
        """Until the search must stop. The hard limit runs from `ponderhit`."""
        if self.is_pondering:
            return math.inf
        if self._has_had_enough:
            return 0
        hit = self._control.ponderhit_at if self._starts_pondering else None
        pondered = hit - self._control.started_at if hit else 0
        return pondered + self.hard - self.elapsed()

    def note_doubt(self) -> None:
        """The best move has failed low, so a `ponderhit` should not play it at once."""
        if self.is_pondering:
            self._has_had_enough = False

    def note_depth(self, iteration: Iteration, is_obvious: bool) -> None:
        """Time spent pondering counts."""
        if self.is_running:
            limit = self.soft * self._difficulty.after(iteration)
            self._has_had_enough = is_obvious or self.elapsed() >= limit
