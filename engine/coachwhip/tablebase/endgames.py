"""The engine's one way to the tables, of either kind."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import chess

from coachwhip.board.conversion import castling_rooks
from coachwhip.board.situation import Situation
from coachwhip.native.layout import Span
from coachwhip.native.program import Program
from coachwhip.settings import Settings
from coachwhip.tablebase.dtm import DistanceTable, shelve
from coachwhip.tablebase.endings import MOST_PIECES, Ending, ending_on
from coachwhip.tablebase.folders import ON_DEMAND, Notice, shipped_tables, stamps_in, tables_in
from coachwhip.tablebase.mates import MATE_ENTRIES, MateJudge
from coachwhip.tablebase.outcomes import DRAWN, UNKNOWN
from coachwhip.tablebase.probe import TableSet
from coachwhip.tablebase.root_verdicts import RootVerdict
from coachwhip.tablebase.syzygy.decoder import measure_symbols
from coachwhip.tablebase.syzygy.wdl_probe import result_of, slot_for
from coachwhip.tablebase.values import NO_VALUE

if TYPE_CHECKING:
    from coachwhip.tablebase.syzygy.dtz import SyzygyJudge

# The program of an `Endgames` lists these among its entry points, beside SETUP_ENTRIES.
ENTRIES = (*MATE_ENTRIES, measure_symbols, slot_for, result_of)


class Endgames:
    def __init__(self, program: Program, notice: Notice) -> None:
        self._program = program
        self._notice = notice
        self._settings = Settings()
        self._shipped = shipped_tables(notice)
        self._load_own("")
        self._syzygy: SyzygyJudge | None = None
        self.tables = self._table_set()
        """For a search whose root has no verdict. `configure` replaces it."""

    def configure(self, settings: Settings, rereads_syzygy: bool = False) -> None:
        folders = settings.tablebase_path
        if folders != self._settings.tablebase_path or stamps_in(folders) != self._stamps:
            self._load_own(folders)
        if rereads_syzygy or settings.syzygy_path != self._settings.syzygy_path:
            self._load_syzygy(settings.syzygy_path)
        self._settings = settings
        self.tables = self._table_set()

    def judge_root(
        self,
        situation: Situation,
        moves: Sequence[chess.Move],
        line_count: int,
        should_stop: Callable[[], bool],
    ) -> RootVerdict | None:
        """Judge these legal moves. None if the tables do not cover them all."""
        board = situation.board
        count = board.occupied.bit_count()
        if count > max(self.tables.most_pieces, MOST_PIECES) or not moves or castling_rooks(board):
            return None
        if count > (tables := self._tables_for(board)).most_pieces:
            return None
        repeated = [each for each in situation.repeated() if not each.castling_rooks]
        mate_judge = MateJudge(self._program, tables, situation, repeated)
        verdict = mate_judge.judge(moves, line_count, is_hurried=should_stop())
        is_open = not verdict or verdict.outcome == UNKNOWN
        if is_open and self._syzygy and count <= self.tables.syzygy_pieces:
            tables = verdict.tables if verdict else tables
            judged = self._syzygy.judge(tables, board, moves, repeated, should_stop, line_count)
            verdict = judged or verdict
        if verdict and verdict.outcome == DRAWN:
            # To a search that probed, giving a piece away would look as good as keeping it.
            return replace(verdict, tables=verdict.tables.changed(most_pieces=0))
        return verdict

    def _tables_for(self, board: chess.Board) -> TableSet:
        """Only this root gains the table, so that no search depends on which came before it."""
        ending = ending_on(board)
        if str(ending) not in ON_DEMAND or ending in self._own:
            return self.tables
        if ending not in self._demanded:
            self._demanded[ending] = shelve(self._own | shipped_tables(self._notice, [str(ending)]))
        shelf = self._demanded[ending]
        return self.tables.changed(
            shelf=shelf, most_pieces=max(self.tables.most_pieces, MOST_PIECES)
        )

    def _load_own(self, folders: str) -> None:
        self._stamps = stamps_in(folders)
        found = tables_in(folders, self._notice)
        if folders:
            self._notice(f"found {len(found)} Coachwhip tables")
        self._own = found | self._shipped
        self._shelf = shelve(self._own)
        self._demanded: dict[Ending, Span[DistanceTable]] = {}
        self._own_pieces = max((ending.piece_count for ending in self._own), default=0)

    def _load_syzygy(self, folders: str) -> None:
        self._syzygy = None
        if folders:
            from coachwhip.tablebase.syzygy.dtz import SyzygyJudge  # Imports chess.syzygy.
            from coachwhip.tablebase.syzygy.table_files import SyzygyFiles

            files = SyzygyFiles(folders, self._program, self._notice)
            self._syzygy = SyzygyJudge(files, self._program, self._notice)

    def _table_set(self) -> TableSet:
        tables = TableSet(most_pieces=self._own_pieces, shelf=self._shelf, safe_plies=NO_VALUE)
        if self._syzygy:
            tables.syzygy = self._syzygy.files.tables
            tables.syzygy_pieces = min(
                self._syzygy.files.most_pieces, self._settings.syzygy_probe_limit
            )
            tables.rationed_pieces = self._settings.syzygy_probe_limit
            tables.least_depth = self._settings.syzygy_probe_depth
            tables.obeys_fifty_moves = self._settings.syzygy_fifty_move_rule
            tables.most_pieces = max(tables.most_pieces, tables.syzygy_pieces)
        return tables
