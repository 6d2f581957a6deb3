"""What the tables say of the root of a search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import chess

from coachwhip.tablebase.probe import TableSet


class Mate(NamedTuple):
    plies: int
    """Odd if the side to move gives the mate, and even if it suffers it."""
    line: tuple[chess.Move, ...]


@dataclass(frozen=True)
class RatedMove:
    move: chess.Move
    outcome: int
    """For the side that makes the move."""
    rank: tuple[int, int]
    """Higher is better. The search chooses among the moves of the highest rank."""


@dataclass(frozen=True, kw_only=True)
class RootVerdict:
    moves: tuple[chess.Move, ...]
    """Those that keep the best result."""
    other_moves: tuple[chess.Move, ...]
    """The rest, best first."""
    outcomes: Mapping[chess.Move, int]
    """WINNING, DRAWN or LOSING. UNKNOWN if a draw by rule may or may not come before the mate."""
    mates: tuple[Mate, ...]
    """For the best moves, in order. Empty unless the mate is certain."""
    hits: int
    tables: TableSet
    """What the search of this root should probe."""

    @property
    def outcome(self) -> int:
        return self.outcomes[self.moves[0]]


def best_first(rated: Sequence[RatedMove]) -> list[RatedMove]:
    return sorted(rated, key=lambda each: each.rank, reverse=True)


def verdict_on(
    rated: Sequence[RatedMove], hits: int, tables: TableSet, mates: Sequence[Mate] = ()
) -> RootVerdict:
    ordered = best_first(rated)
    return RootVerdict(
        moves=tuple(each.move for each in ordered if each.rank == ordered[0].rank),
        other_moves=tuple(each.move for each in ordered if each.rank != ordered[0].rank),
        outcomes={each.move: each.outcome for each in ordered},
        mates=tuple(mates),
        hits=hits,
        tables=tables,
    )
