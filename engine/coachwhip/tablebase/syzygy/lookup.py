"""What Syzygy's tables hold for a position and each of its moves, for a person to read."""

from dataclasses import dataclass

import chess
import chess.syzygy

from coachwhip.errors import FileError
from coachwhip.tablebase.folders import Notice, files_in
from coachwhip.tablebase.syzygy.dtz import ends_phase
from coachwhip.tablebase.syzygy.header import HeaderError
from coachwhip.tablebase.syzygy.table_files import DTZ_SUFFIX, WDL_SUFFIX, check_outside


@dataclass(frozen=True)
class Entry:
    result: int
    """2 for a win and -2 for a loss; 1 and -1 where the fifty-move rule would make it a draw."""
    distance: int | None
    """Plies to a capture, a pawn move or mate. None in a draw, or without the DTZ files."""


def look_up(
    board: chess.Board, folders: str, notice: Notice
) -> tuple[Entry, dict[chess.Move, Entry]] | None:
    """All for the side to move, with the best move first. None if a WDL file is missing."""
    with chess.syzygy.Tablebase() as prober:
        for path in files_in(folders, (WDL_SUFFIX, DTZ_SUFFIX), notice):
            try:
                check_outside(path)
                prober.add_file(str(path))
            except HeaderError as error:
                notice(f"{path} {error}; it is left out")
        try:
            result, distance = prober.probe_wdl(board), prober.get_dtz(board)
            moves = {
                move: _after(prober, board, move)
                for move in sorted(board.legal_moves, key=board.san)
            }
        except KeyError:  # A table is missing.
            return None
        except Exception as error:  # python-chess may raise anything at all on a damaged file.
            raise FileError(f"a Syzygy file in {folders} is damaged") from error
    ranked = sorted(moves.items(), key=lambda item: _rank(item[1]))
    return Entry(result, abs(distance) if distance else None), dict(ranked)


def _after(prober: chess.syzygy.Tablebase, board: chess.Board, move: chess.Move) -> Entry:
    child = board.copy()
    child.push(move)
    result = -prober.probe_wdl(child)
    rest = 0 if ends_phase(child) else prober.get_dtz(child)
    return Entry(result, abs(rest) + 1 if result and rest is not None else None)


def _rank(entry: Entry) -> tuple[int, int]:
    """The winner hurries, and the loser delays."""
    return -entry.result, entry.result * (entry.distance or 0)
