import chess

from coachwhip.board.conversion import SETUP_ENTRIES, position_from
from coachwhip.board.position import Position
from coachwhip.board.situation import Situation, replay_moves
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int, Span
from coachwhip.native.program import Program
from coachwhip.settings import Settings
from coachwhip.tablebase.endgames import ENTRIES, Endgames
from coachwhip.tablebase.probe import TableSet, probe_tables
from coachwhip.tablebase.syzygy.wdl_probe import ResultTable, locate, material_of, slot_for


@kernel
def probe_as_one_number(tables: TableSet, position: Position) -> Int:
    outcome, plies = probe_tables(tables, position, 1)
    return 256 * outcome + plies


@kernel
def syzygy_index(tables: Span[ResultTable], position: Position) -> Int:
    return locate(tables[slot_for(tables, material_of(position))], position)[1]


PROBING = Program(
    "tablebase-tests", *SETUP_ENTRIES, *ENTRIES, replay_moves, probe_as_one_number, syzygy_index
)


def probed(tables, board):
    return divmod(PROBING[probe_as_one_number](tables, position_from(board, PROBING)), 256)


def endgames_with(notices=None, **settings):
    endgames = Endgames(PROBING, [].append if notices is None else notices.append)
    endgames.configure(Settings(**settings))
    return endgames


def verdict_of(endgames, board, line_count=1, should_stop=lambda: False):
    situation = Situation(board, PROBING)
    return endgames.judge_root(situation, list(board.legal_moves), line_count, should_stop)


def played(fen, moves):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    return board
