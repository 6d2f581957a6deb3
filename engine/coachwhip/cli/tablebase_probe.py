"""`coachwhip tablebase probe`: each move with its result, by our tables or Syzygy's."""

import argparse
import json
from typing import Any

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


def result_of(value: int) -> dict[str, Any]:
    if value == DRAW:
        return {"result": "draw", "plies": None, "mate": None}
    plies = plies_to_mate(value)
    if is_win(value):
        return {"result": "win", "plies": plies, "mate": (plies + 1) // 2}
    return {"result": "loss", "plies": plies, "mate": -(plies // 2)}


def in_words(value: int) -> str:
    result = result_of(value)
    if value == DRAW:
        return "draw"
    if result["plies"] == 0:
        return "checkmated"
    return f"{result['result']}, mate in {abs(result['mate'])}"


def probe(options: argparse.Namespace) -> None:
    board = board_reached(" ".join(options.fen), warn=warn)
    if castling_rooks(board):
        raise PositionError(
            f"the position has {board.occupied.bit_count()} pieces and castling rights,"
            " and tables have no position in which castling is still possible"
        )
    try:
        show_mates(board, options)
    except MissingTableError:
        if not (found := look_up(board, options.folder, warn)):
            raise
        show_syzygy(board, *found, options.json)


def show_syzygy(
    board: chess.Board, entry: Entry, moves: dict[chess.Move, Entry], as_json: bool
) -> None:
    def record(entry: Entry) -> dict[str, object]:
        result = "win" if entry.result > 0 else "loss" if entry.result else "draw"
        return {
            "result": result,
            "plies": None,
            "mate": None,
            "wdl": entry.result,
            "dtz": entry.distance,
        }

    def words(entry: Entry) -> str:
        distance = f", DTZ {entry.distance}" if entry.distance else ""
        late = ", but drawn by the fifty-move rule" if abs(entry.result) == 1 else ""
        return f"{record(entry)['result']}{distance}{late}"

    if as_json:
        rows = [{"uci": m.uci(), "san": board.san(m), **record(moves[m])} for m in moves]
        print(json.dumps({"fen": board.fen(), **record(entry), "moves": rows}))
        return
    print(f"Syzygy, {'White' if board.turn else 'Black'} to move: {words(entry)}")
    for move in moves:
        print(f"{board.san(move):8} {words(moves[move])}")


def show_mates(board: chess.Board, options: argparse.Namespace) -> None:
    if (count := board.occupied.bit_count()) > MOST_PIECES:
        raise MissingTableError(
            f"the position has {count} pieces, and tables have {MOST_PIECES} at most:"
            " name a --folder with its Syzygy files"
        )
    shelf = shelve(load_tables(options.folder))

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
    if options.json:
        rows = [{"uci": m.uci(), "san": board.san(m), **result_of(moves[m])} for m in ordered]
        print(json.dumps({"fen": board.fen(), **result_of(value), "moves": rows}))
        return
    print(f"{ending_on(board)}, {'White' if board.turn else 'Black'} to move: {in_words(value)}")
    for move in ordered:
        print(f"{board.san(move):8} {in_words(moves[move])}")
