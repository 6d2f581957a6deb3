"""Lets compiled code use a cost that is written in plain Python.

A kernel cannot call Python. So it reads costs from a sheet, takes a missing one as zero and asks
for it. Python fills those in, and the search is run again until it asks for nothing.
"""

from coachwhip.board.position import Position
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import I32, Bool, Float, Int, Record, Span
from coachwhip.study.endings.placements import placement_of


class CostSheet(Record):
    costs: Span[Float]  # By placement, as is the next.
    was_asked: Span[Bool]
    wanted: Span[I32]
    wanted_count: Int


@kernel
def look_up_cost(sheet: CostSheet, position: Position) -> Float:
    placement = placement_of(position)
    if not sheet.was_asked[placement]:
        sheet.was_asked[placement] = True
        sheet.wanted[sheet.wanted_count] = placement
        sheet.wanted_count += 1
    return sheet.costs[placement]
