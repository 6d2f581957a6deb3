"""Seeded random numbers for kernels, the same on every machine."""

from coachwhip.board.zobrist import scramble
from coachwhip.native.intrinsics import multiply_high
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U64, Int, Record


class Dice(Record):
    state: U64


@kernel
def roll(dice: Dice, sides: Int) -> Int:
    """From 0 to `sides - 1`."""
    dice.state += 1
    return multiply_high(scramble(dice.state), sides)
