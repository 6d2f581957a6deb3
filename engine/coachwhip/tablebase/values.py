"""What a table says of a position, in one byte: a draw, or the plies to mate plus one.

The side to move gives the mate if the plies are odd, and suffers it if they are even.
"""

from typing import TypeAlias

from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Int

Value: TypeAlias = Int

DRAW, CHECKMATED = 0, 1
NO_VALUE = 255  # The position is illegal, or its table is missing.


@kernel
def plies_to_mate(value: Value) -> Int:
    return value - CHECKMATED


@kernel
def is_win(value: Value) -> Bool:
    return value != DRAW and value & 1 == 0


@kernel
def a_ply_earlier(value: Value) -> Value:
    """The value of a move, from the value of the position that it leads to."""
    return value + 1 if DRAW < value < NO_VALUE else value


@kernel
def merit(value: Value) -> Int:
    """Quick wins, slow wins, draws at zero, slow losses, quick losses."""
    if value == DRAW:
        return 0
    return NO_VALUE - value if is_win(value) else value - NO_VALUE


@kernel
def better_of(one: Value, other: Value) -> Value:
    """Unknown if either is."""
    if max(one, other) == NO_VALUE:
        return NO_VALUE
    return one if merit(one) >= merit(other) else other
