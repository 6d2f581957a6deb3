"""How an ending's positions turn out, and whether its table agrees with itself."""

from collections.abc import Mapping
from dataclasses import dataclass

import chess

from coachwhip.board.conversion import board_from
from coachwhip.board.pieces import Colour
from coachwhip.board.position import Position
from coachwhip.tablebase.dtm import shelve
from coachwhip.tablebase.endings import Ending
from coachwhip.tablebase.index import lineup_of, set_up
from coachwhip.tablebase.program import TABLEBASE
from coachwhip.tablebase.survey import ValueCounts, count_values, find_contradiction
from coachwhip.tablebase.values import DRAW, NO_VALUE, is_win, plies_to_mate


@dataclass(frozen=True)
class Results:
    """Of every legal position with one side to move, no castling and no capture en passant."""

    wins: int
    draws: int
    losses: int
    longest_mate: int | None
    """In moves, of those that this side gives."""
    longest_mate_fen: str | None


def board_at(ending: Ending, index: int) -> chess.Board | None:
    position = Position()
    return board_from(position) if TABLEBASE[set_up](lineup_of(ending), index, position) else None


def results_of(ending: Ending, side: Colour, tables: Mapping[Ending, bytes]) -> Results:
    found = ValueCounts()
    TABLEBASE[count_values](shelve(tables), lineup_of(ending), side, found)
    # Two pieces of a kind can change places, and leave the position as it was.
    orders = 2 if len(set(ending.white)) < len(ending.white) else 1
    counts = {value: found.placings[value] // orders for value in range(NO_VALUE)}
    wins = {value: count for value, count in counts.items() if count and is_win(value)}
    longest = max(wins, default=None)
    example = None if longest is None else board_at(ending, found.examples[longest])
    return Results(
        wins=sum(wins.values()),
        draws=counts[DRAW],
        losses=sum(counts.values()) - sum(wins.values()) - counts[DRAW],
        longest_mate=None if longest is None else (plies_to_mate(longest) + 1) // 2,
        longest_mate_fen=None if example is None else example.fen(),
    )


def contradiction_in(ending: Ending, tables: Mapping[Ending, bytes]) -> chess.Board | None:
    """A position whose value is not that of its best move. `tables` has the ending's successors."""
    lineup = lineup_of(ending)
    index = TABLEBASE[find_contradiction](shelve(tables), lineup, 0, 2 * lineup.side_size)
    return None if index < 0 else board_at(ending, index)
