"""Which of the network's inputs differ between two positions, however far apart they are."""

from coachwhip.board.bitboards import Bitboard
from coachwhip.board.pieces import BLACK, NO_KIND
from coachwhip.board.position import Position, occupancy
from coachwhip.evaluation.threats import Threats, list_all_threats, list_threats
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Record


class Inputs(Record):
    """Some of a position's pieces, by their squares, and some of its threats."""

    squares: Bitboard
    threats: Threats


class Changes(Record):
    lost: Inputs
    gained: Inputs


@inline_kernel
def changed_squares(before: Position, after: Position) -> Bitboard:
    changed = before.by_colour[BLACK] ^ after.by_colour[BLACK]
    for kind in range(NO_KIND):
        changed |= before.by_kind[kind] ^ after.by_kind[kind]
    return changed


@kernel
def list_all_inputs(inputs: Inputs, position: Position, has_threats: Bool) -> None:
    inputs.squares, inputs.threats.count = occupancy(position), 0
    if has_threats:
        list_all_threats(inputs.threats, position)


@kernel
def list_inputs(inputs: Inputs, position: Position, changed: Bitboard, has_threats: Bool) -> None:
    """Those that depend on the changed squares."""
    inputs.squares = changed & occupancy(position)
    list_threats(inputs.threats, position, changed if has_threats else 0)


@inline_kernel
def list_changes(changes: Changes, before: Position, after: Position, has_threats: Bool) -> None:
    changed = changed_squares(before, after)
    list_inputs(changes.lost, before, changed, has_threats)
    list_inputs(changes.gained, after, changed, has_threats)
