"""A position as the page names it, and what is known of it without a search."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from threading import Lock

import chess

from coachwhip.board.conversion import check_playable, tidied
from coachwhip.board.notation import read_move, read_position
from coachwhip.board.situation import Situation
from coachwhip.book.book_moves import Book
from coachwhip.driver.program import ENGINE
from coachwhip.play.game_endings import on_the_board
from coachwhip.review.judgements import LONGEST_THEORY_PLIES
from coachwhip.review.opening_names import last_opening
from coachwhip.review.page_records import Record, line_texts
from coachwhip.settings import Settings
from coachwhip.tablebase.endgames import Endgames
from coachwhip.tablebase.outcomes import DRAWN, LOSING, WINNING

OUTCOMES = {WINNING: "win", DRAWN: "draw", LOSING: "loss"}
MOST_TABLE_PIECES = 7


def move_named(board: chess.Board, uci: str) -> chess.Move:
    """A game may have passed turns in it."""
    return chess.Move.null() if uci == "0000" else read_move(board, uci)


def board_at(fen: str, chess960: bool, path: Sequence[str]) -> chess.Board:
    board = read_position(fen, bool(chess960))
    for uci in path:
        board.push(move_named(board, uci))
        if not board.peek():
            board.clear_stack()
            check_playable(board)
    return board


def move_text(board: chess.Board, move: chess.Move) -> str:
    return line_texts(board, [move])[0]


def legal_moves(board: chess.Board) -> list[str]:
    return [f"{board.uci(move, chess960=True)} {board.san(move)}" for move in board.legal_moves]


def shares_record(board: chess.Board, weights: Mapping[chess.Move, float]) -> list[Record]:
    """The likeliest first."""
    total, moves = sum(weights.values()), sorted(weights, key=lambda move: -weights[move])
    return [
        {"move": move_text(board, move), "share": round(weights[move] / total, 3)}
        for move in moves
        if weights[move]
    ]


class Reference:
    """The book, the names of openings and the tablebases."""

    def __init__(self, settings: Settings, warn: Callable[[str], None]) -> None:
        self._book = Book(Path(settings.book_file) if settings.book_file else None, ENGINE)
        self._endgames, self._lock = Endgames(ENGINE, warn), Lock()
        self._endgames.configure(settings)

    def facts(self, board: chess.Board) -> Record:
        opening, ending = last_opening(_first_positions(board)), on_the_board(board)
        return {
            "fen": board.fen(),
            "legal": legal_moves(board),
            "ending": ending and vars(ending),
            "opening": opening and f"{opening.eco} {opening.name}",
            "book": shares_record(board, self._book.weights(board)),
            "tablebase": self._results(board),
        }

    def _results(self, board: chess.Board) -> list[Record]:
        """Each move's, best first, for the side that makes it. Empty if no table has them."""
        if board.occupied.bit_count() > MOST_TABLE_PIECES:
            return []
        board = tidied(board)
        moves = list(board.legal_moves)
        with self._lock:
            root = Situation(board, ENGINE)
            verdict = self._endgames.judge_root(root, moves, len(moves), lambda: False)
        if not verdict:
            return []
        mates = {mate.line[0]: (mate.plies + 1) // 2 for mate in verdict.mates}
        return [
            {
                "move": move_text(board, move),
                "outcome": OUTCOMES.get(verdict.outcomes[move], "unclear"),
                "mate": mates.get(move),
            }
            for move in (*verdict.moves, *verdict.other_moves)
        ]


def _first_positions(end: chess.Board) -> list[chess.Board]:
    board = end.root()
    boards = [board.copy()]
    for move in islice(end.move_stack, LONGEST_THEORY_PLIES):
        board.push(move)
        boards.append(board.copy(stack=False))
    return boards
