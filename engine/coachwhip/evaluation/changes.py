"""Which of the network's inputs differ between two positions, however far apart they are."""

from coachwhip.board.bitboards import Bitboard
from coachwhip.board.pieces import BLACK, NO_KIND
from coachwhip.board.position import Position, occupancy
from coachwhip.evaluation.threats import Relations, list_all_relations, list_relations
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import Bool, Record


class Inputs(Record):
    """Some of a position's men, by their squares, and some of its relations."""

    squares: Bitboard
    relations: Relations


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
def list_all_inputs(inputs: Inputs, position: Position, relates: Bool) -> None:
    inputs.squares, inputs.relations.count = occupancy(position), 0
    if relates:
        list_all_relations(inputs.relations, position)


@kernel
def list_inputs(inputs: Inputs, position: Position, changed: Bitboard, relates: Bool) -> None:
    """Those that depend on the changed squares."""
    inputs.squares = changed & occupancy(position)
    list_relations(inputs.relations, position, changed if relates else 0)


@inline_kernel
def list_changes(changes: Changes, before: Position, after: Position, relates: Bool) -> None:
    changed = changed_squares(before, after)
    list_inputs(changes.lost, before, changed, relates)
    list_inputs(changes.gained, after, changed, relates)
