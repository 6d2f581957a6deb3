"""`coachwhip tablebase probe`: each move with its result, by our tables or Syzygy's."""

import argparse
import json

import chess

from coachwhip.board.continuation import board_reached
from coachwhip.board.conversion import castling_rooks, position_from
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.cli.progress import warn
from coachwhip.errors import FileError, PositionError
from coachwhip.tablebase.dtm import shelve, value_of
from coachwhip.tablebase.endings import (
    MOST_PIECES,
    Ending,
    ending_on,
)
from coachwhip.tablebase.folders import files_in, shipped_tables, tables_in
from coachwhip.tablebase.program import TABLEBASE
from coachwhip.tablebase.storage import SUFFIX
from coachwhip.tablebase.syzygy.lookup import Entry, look_up
from coachwhip.tablebase.values import (
    CHECKMATED,
    DRAW,
    NO_VALUE,
    a_ply_earlier,
    is_win,
    merit,
    plies_to_mate,
)

Verdict = tuple[str, dict[str, object]]
"""In words, and for JSON."""


def refuse(message: str) -> None:
    raise FileError(message)


def load_tables(folders: str) -> dict[Ending, bytes]:
    list(files_in(folders, (SUFFIX,), refuse))
    return tables_in(folders, warn) | shipped_tables(warn)


class MissingTableError(FileError):
    """Ours, that is. Syzygy may have it."""


def missing_table(ending: Ending) -> MissingTableError:
    remedy = f"name its --folder, or run `coachwhip tablebase generate {ending}`"
    return MissingTableError(f"there is no table for {ending}: {remedy}")


def mate_verdict(value: int) -> Verdict:
    if value == DRAW:
        return "draw", {"result": "draw", "plies": None, "mate": None}
    plies = plies_to_mate(value)
    result, mate = ("win", (plies + 1) // 2) if is_win(value) else ("loss", -(plies // 2))
    words = f"{result}, mate in {abs(mate)}" if plies else "checkmated"
    return words, {"result": result, "plies": plies, "mate": mate}


def syzygy_verdict(entry: Entry) -> Verdict:
    result = "win" if entry.result > 0 else "loss" if entry.result else "draw"
    distance = f", DTZ {entry.distance}" if entry.distance else ""
    late = ", but drawn by the fifty-move rule" if abs(entry.result) == 1 else ""
    numbers = {"plies": None, "mate": None, "wdl": entry.result, "dtz": entry.distance}
    return result + distance + late, {"result": result, **numbers}


def probe(options: argparse.Namespace) -> None:
    board = board_reached(" ".join(options.fen), warn=warn)
    if castling_rooks(board):
        raise PositionError(
            f"the position has {board.occupied.bit_count()} pieces and castling rights,"
            " and tables have no position in which castling is still possible"
        )
    try:
        value, values = mates_in(board, options.folder)
        source, (words, record) = str(ending_on(board)), mate_verdict(value)
        moves = {move: mate_verdict(values[move]) for move in values}
    except MissingTableError:
        if not (found := look_up(board, options.folder, warn)):
            raise
        source, (words, record) = "Syzygy", syzygy_verdict(found[0])
        moves = {move: syzygy_verdict(entry) for move, entry in found[1].items()}
    if options.json:
        rows = [{"uci": move.uci(), "san": board.san(move), **moves[move][1]} for move in moves]
        print(json.dumps({"fen": board.fen(), **record, "moves": rows}))
        return
    print(f"{source}, {'White' if board.turn else 'Black'} to move: {words}")
    for move, (words, _) in moves.items():
        print(f"{board.san(move):8} {words}")


def mates_in(board: chess.Board, folders: str) -> tuple[int, dict[chess.Move, int]]:
    """Its value in our tables, and that of each move, with the best first."""
    if (count := board.occupied.bit_count()) > MOST_PIECES:
        raise MissingTableError(
            f"the position has {count} pieces, and tables have {MOST_PIECES} at most:"
            " name a --folder with its Syzygy files"
        )
    shelf = shelve(load_tables(folders))

    def value_at(position: chess.Board) -> int:
        value = TABLEBASE[value_of](shelf, position_from(position, TABLEBASE))
        if value == NO_VALUE:
            raise missing_table(ending_on(position))
        return value

    value, moves = value_at(board), {}
    for move in list(board.legal_moves):
        board.push(move)
        moves[move] = a_ply_earlier(value_at(board))
        board.pop()
    if (
        value not in (DRAW, CHECKMATED)
        and board.halfmove_clock + plies_to_mate(value) > FIFTY_MOVES
    ):
        warn("the tables ignore the fifty-move rule, which may end this game before the mate")
    ordered = sorted(moves, key=lambda move: (-merit(moves[move]), board.san(move)))
    return value, {move: moves[move] for move in ordered}
