"""The engine's one way to the tables, of either kind."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import chess

from coachwhip.board.conversion import castling_rooks
from coachwhip.native.program import Program
from coachwhip.settings import Settings
from coachwhip.tablebase.distances import shelve
from coachwhip.tablebase.folders import Notice, shipped_tables, tables_in
from coachwhip.tablebase.history import repeated_positions
from coachwhip.tablebase.mates import MATE_ENTRIES, MateJudge
from coachwhip.tablebase.outcomes import DRAWN
from coachwhip.tablebase.probing import TableSet
from coachwhip.tablebase.values import NO_VALUE
from coachwhip.tablebase.verdicts import RootVerdict

# The program of an `Endgames` lists these among its entry points, beside SETUP_ENTRIES.
ENTRIES = MATE_ENTRIES


class Endgames:
    def __init__(self, program: Program, notice: Notice) -> None:
        self._program = program
        self._notice = notice
        self._settings = Settings()
        self._shipped = shipped_tables(notice)
        self._load_own("")
        self.tables = self._table_set()
        """For a search whose root has no verdict. `configure` replaces it."""

    def configure(self, settings: Settings) -> None:
        if settings.tablebase_path != self._settings.tablebase_path:
            self._load_own(settings.tablebase_path)
        self._settings = settings
        self.tables = self._table_set()

    def judge_root(
        self,
        board: chess.Board,
        moves: Sequence[chess.Move],
        line_count: int,
        should_stop: Callable[[], bool],
    ) -> RootVerdict | None:
        """Judge these legal moves. None if the tables do not cover them all."""
        men = board.occupied.bit_count()
        if men > self.tables.most_men or not moves or castling_rooks(board):
            return None
        repeated = repeated_positions(board)
        verdict = MateJudge(self._program, self.tables, board, repeated).judge(moves, line_count)
        if verdict and verdict.outcome == DRAWN:
            # To a search that probed, giving a piece away would look as good as keeping it.
            return replace(verdict, tables=verdict.tables.changed(most_men=0))
        return verdict

    def _load_own(self, folders: str) -> None:
        found = tables_in(folders, self._notice)
        if folders:
            self._notice(f"found {len(found)} Coachwhip tables")
        own = found | self._shipped
        self._shelf = shelve(own)
        self._own_men = max((ending.men for ending in own), default=0)

    def _table_set(self) -> TableSet:
        return TableSet(most_men=self._own_men, shelf=self._shelf, safe_plies=NO_VALUE)
