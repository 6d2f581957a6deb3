"""Reads a move as a person types it."""

import re
from contextlib import suppress

import chess

from coachwhip.board.notation import move_words, read_move
from coachwhip.errors import PositionError
from coachwhip.files.quotations import quoted

# In lower case these would be read as moves of the b-pawn.
BISHOP_MOVE = re.compile(r"B[x:-]?[a-hA-H]|b[x:-]?b")


def understand(board: chess.Board, text: str) -> chess.Move:
    """Forgives a wrong case, and takes a promotion with no piece named as one to a queen."""
    text = " ".join(move_words(text)) or text
    spellings = [text, text.lower(), text.capitalize(), text.upper()]
    if BISHOP_MOVE.match(text):
        spellings = [text.capitalize()]
    for spelling in spellings:
        for promotion in ("", "=Q"):
            with suppress(PositionError):
                return read_move(board, spelling + promotion)
    ending = text.rstrip("+#!?").lower()
    meant = [
        san
        for san in map(board.san, board.legal_moves)
        if san[0].lower() == ending[:1] and san.rstrip("+#")[-2:] == ending[-2:]
    ]
    if len(meant) > 1:
        raise PositionError(f"{quoted(text)} could be {' or '.join(sorted(meant))}")
    check = ": you are in check" if board.is_check() else ""
    raise PositionError(f"{quoted(text)} is not a legal move{check}")
