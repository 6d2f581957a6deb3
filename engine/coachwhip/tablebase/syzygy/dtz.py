"""Judging the moves of a root position by Syzygy's distance to zeroing.

A zeroing move is a capture or a pawn move. A winner who always reaches the next one before the
count runs out wins the game. The kernels give each move's result, and python-chess the distances.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import chess
import chess.syzygy

from coachwhip.board.conversion import position_from
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.position import Position
from coachwhip.native.program import Program
from coachwhip.tablebase.folders import Notice
from coachwhip.tablebase.outcomes import DRAWN, LOSING, UNKNOWN, WINNING
from coachwhip.tablebase.probe import TableSet
from coachwhip.tablebase.root_verdicts import RatedMove, RootVerdict, verdict_on
from coachwhip.tablebase.syzygy.table_files import DTZ_SUFFIX, SyzygyFiles
from coachwhip.tablebase.syzygy.wdl_probe import (
    LEVEL,
    LOSS,
    NO_RESULT,
    WIN,
    result_of,
)

# Until the count reaches this, the search may choose any move that wins in time, which makes
# for natural play. From then on, or once it repeats itself, it must take the shortest way.
PATIENCE = 20
# A stored distance may be a ply short, and a move chosen by it may waste one more.
ROUNDING = 2


class SyzygyJudge:
    def __init__(self, files: SyzygyFiles, program: Program, notice: Notice) -> None:
        self.files = files
        self._program = program
        self._notice = notice
        self._paths = [*files.wdl.values(), *files.dtz.values()]
        self._open()

    def _open(self) -> None:
        self._prober = chess.syzygy.Tablebase()
        for path in self._paths:
            self._prober.add_file(str(path))

    def judge(
        self,
        tables: TableSet,
        board: chess.Board,
        moves: Sequence[chess.Move],
        repeated: list[Position],
        should_stop: Callable[[], bool],
        line_count: int = 1,
    ) -> RootVerdict | None:
        """None if a WDL file is missing. Without every distance, results alone rank the moves."""
        drawn_again = {each.key for each in repeated}
        children, results = {}, {}
        for move in moves:
            child = children[move] = board.copy(stack=False)
            child.push(move)
            position = position_from(child, self._program)
            reply = self._program[result_of](tables.syzygy, position)
            if reply == NO_RESULT:
                return None
            results[move] = LEVEL if position.key in drawn_again else -reply
            if not tables.obeys_fifty_moves:
                results[move] = max(LOSS, min(2 * results[move], WIN))

        is_fresh = board.halfmove_clock == 0 or not tables.obeys_fifty_moves
        by_result = {
            move: rate_by_result(move, results[move], is_fresh or ends_phase(children[move]))
            for move in moves
        }
        # Distances are slow to read, so only the results that a line will show get them.
        shown = set(sorted(results.values())[-line_count:]) - {LEVEL}
        is_patient = board.halfmove_clock < PATIENCE and not repeated
        by_distance = {}
        for result in sorted(shown, reverse=True):
            alike = {move: children[move] for move in moves if results[move] == result}
            counts = self._counts(alike, should_stop)
            if not counts and result == max(results.values()):
                return verdict_on([*by_result.values()], len(moves), tables)
            for move, count in counts.items():
                is_late = tables.obeys_fifty_moves and count > FIFTY_MOVES
                by_distance[move] = rate_by_count(move, result, count, is_patient, is_late)
        rated = [*(by_result | by_distance).values()]
        # Every zeroing move would look alike to a search that probed, a sacrifice included.
        return verdict_on(rated, len(moves), tables.changed(syzygy_pieces=0))

    def _counts(
        self, children: dict[chess.Move, chess.Board], should_stop: Callable[[], bool]
    ) -> dict[chess.Move, int]:
        """What the fifty-move count reaches by the end of the phase, for all moves or none."""
        counts = {}
        for move, child in children.items():
            if (distance := self._distance(child, should_stop)) is None:
                return {}
            counts[move] = child.halfmove_clock + distance if distance else 0
        return counts

    def _distance(self, child: chess.Board, should_stop: Callable[[], bool]) -> int | None:
        """The plies from this child to the end of the phase, or None if they cannot be had."""
        if ends_phase(child):
            return 0
        if should_stop():
            return None
        try:
            return abs(self._prober.probe_dtz(child.copy(stack=False)))
        except chess.syzygy.MissingTableError:
            return None
        except Exception:  # python-chess may raise anything at all on a damaged file.
            self._leave_out(chess.syzygy.normalize_tablename(chess.syzygy.calc_key(child)))
            return None

    def _leave_out(self, ending: str) -> None:
        def is_damaged(path: Path) -> bool:
            return path.name == ending + DTZ_SUFFIX

        for path in filter(is_damaged, self._paths):
            self._notice(
                f"{path} cannot be read, or a file that it leads to cannot; it is left out"
            )
        self._paths = [path for path in self._paths if not is_damaged(path)]
        self._prober.close()
        self._open()


def ends_phase(child: chess.Board) -> bool:
    return child.halfmove_clock == 0 or child.is_checkmate()


def rate_by_result(move: chess.Move, result: int, is_sure: bool) -> RatedMove:
    """A win that is sure ranks above one for which the count may be too far gone."""
    if abs(result) < WIN:
        return RatedMove(move, DRAWN, (result, 0))
    outcome = (WINNING if result == WIN else LOSING) if is_sure else UNKNOWN
    return RatedMove(move, outcome, (result, int(is_sure == (result == WIN))))


def rate_by_count(
    move: chess.Move, result: int, count: int, is_patient: bool, is_late: bool
) -> RatedMove:
    """`count` is what the fifty-move count reaches by the end of the phase."""
    urge = -count if result > LEVEL else count
    if abs(result) < WIN or is_late:
        return RatedMove(move, DRAWN, (result, urge))
    has_room = is_patient and count + ROUNDING < FIFTY_MOVES
    return RatedMove(move, WINNING if result == WIN else LOSING, (result, 0 if has_room else urge))
