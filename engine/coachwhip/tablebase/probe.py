"""What the search asks of the tables."""

from typing import Any

from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.pieces import PAWN, QUEEN, ROOK
from coachwhip.board.position import Position, count_pieces, pieces
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Bool, Int, Record, Span
from coachwhip.tablebase.dtm import DistanceTable, value_of
from coachwhip.tablebase.outcomes import DRAWN, LOSING, MATED, MATING, UNKNOWN, WINNING
from coachwhip.tablebase.syzygy.wdl_probe import CURSED_WIN, NO_RESULT, WIN, ResultTable, result_of
from coachwhip.tablebase.values import DRAW, NO_VALUE, is_win, plies_to_mate

__all__ = ["DRAWN", "LOSING", "MATED", "MATING", "UNKNOWN", "WINNING", "TableSet", "probe_tables"]

# In plies, against a bare king.
LONGEST_QUEEN_MATE, LONGEST_ROOK_MATE = 20, 32


class TableSet(Record):
    most_pieces: Int  # Zero turns probing off.
    shelf: Span[DistanceTable]
    # A mate that is longer might pass through a position that the game has had twice.
    safe_plies: Int
    syzygy: Span[ResultTable]
    syzygy_pieces: Int
    # With this many pieces, Syzygy is probed only where the search has this much depth left.
    rationed_pieces: Int
    least_depth: Int
    obeys_fifty_moves: Bool  # For Syzygy. Our own mates always do.

    def changed(self, **fields: Any) -> "TableSet":
        kept = {name: getattr(self, name) for name in TableSet.__annotations__}
        return TableSet(**kept | fields)


@kernel
def surely_fits(position: Position, plies: Int, safe_plies: Int) -> Bool:
    """Whether no draw by rule can come before a mate in `plies`, however the play goes."""
    return position.halfmove_clock + plies <= FIFTY_MOVES and (
        plies < safe_plies or position.halfmove_clock == 0
    )


@kernel
def surely_runs_out(position: Position, plies: Int) -> Bool:
    """Whether the fifty-move rule comes before a mate in `plies`, against the best defence.

    With no pawns only a capture resets the count, and a win that is left then is a short one. So a
    mate that is far longer than the count allows cannot begin with a capture in time either.
    """
    if position.by_kind[PAWN] or plies == 0:
        return False
    winner, after_capture = position.side ^ (plies & 1) ^ 1, 0
    if count_pieces(position) > 3 and pieces(position, winner, ROOK):
        after_capture = LONGEST_ROOK_MATE
    elif count_pieces(position) > 3 and pieces(position, winner, QUEEN):
        after_capture = LONGEST_QUEEN_MATE
    return position.halfmove_clock + plies - after_capture > FIFTY_MOVES


@kernel
def probe_syzygy(tables: TableSet, position: Position, depth: Int) -> Int:
    """Its results hold only while the count is zero."""
    count = count_pieces(position)
    if position.halfmove_clock != 0 or count > tables.syzygy_pieces:
        return UNKNOWN
    if count == tables.rationed_pieces and depth < tables.least_depth:
        return UNKNOWN
    result = result_of(tables.syzygy, position)
    if result == NO_RESULT:
        return UNKNOWN
    if abs(result) < (WIN if tables.obeys_fifty_moves else CURSED_WIN):
        return DRAWN
    return WINNING if result > 0 else LOSING


@kernel
def probe_tables(tables: TableSet, position: Position, depth: Int) -> tuple[Int, Int]:
    """The outcome and the plies to mate. Call it within `most_pieces`, with no castling rights."""
    value = value_of(tables.shelf, position)
    if value == DRAW:
        return DRAWN, 0
    if value != NO_VALUE:
        plies = plies_to_mate(value)
        if surely_fits(position, plies, tables.safe_plies):
            return MATING if is_win(value) else MATED, plies
        if surely_runs_out(position, plies):
            return DRAWN, 0
    return probe_syzygy(tables, position, depth), 0
