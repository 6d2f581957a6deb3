"""Scores lie in bands: evaluations, then tablebase wins, then mates."""

from typing import TypeAlias

from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Int

Value: TypeAlias = Int

MAX_PLY = 200
MAX_DEPTH = 160

DRAW = 0
# Less the plies from the root. Each band has room for the deepest ply and the longest table mate.
MATE, TABLEBASE_WIN = 32_000, 30_000
LEAST_MATE, LEAST_WIN = MATE - 1000, TABLEBASE_WIN - 1000
INFINITY = MATE + 1
NO_VALUE = -INFINITY - 1


@kernel
def is_win(value: Value) -> Bool:
    return value >= LEAST_WIN


@kernel
def is_loss(value: Value) -> Bool:
    return value <= -LEAST_WIN


@kernel
def is_decisive(value: Value) -> Bool:
    return abs(value) >= LEAST_WIN
