"""Positions and moves as people and programs really write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile

import chess

from coachwhip.board.conversion import check_playable, passed_square
from coachwhip.board.fen import MAX_COUNTER_DIGITS
from coachwhip.errors import PositionError
from coachwhip.files.quotations import quoted

_COUNTER = re.compile(r"[+-]?[0-9]+")
_CASTLING = re.compile(r"-|[KQA-Hkqa-h-]{1,4}")
_COORDINATES = re.compile(r"([a-h][1-8])[-x:]?([a-h][1-8])[=/(]?([nbrq])?", re.IGNORECASE)
_ALGEBRAIC = re.compile(r"([KQRBNPkqrnp]?)([a-h]?[1-8]?)[xX:-]?([a-h][1-8])[=/(]?([QRBNqrbn]?)")
_RINGS = re.compile(r"[Oo0](-*[Oo0]){1,2}")
_NUMBER_OR_EN_PASSANT = re.compile(r"(?<![\w-])[0-9]+ ?\.+|\.\.+|\(?\be\.?p\b\.?\)?")
_MARKS = " +#!?†‡.()"
_EMPTY_SQUARES = str.maketrans({str(count): "1" * count for count in range(1, 10)})
# Undoes what a word processor makes of hyphens and quotes, and drops a byte-order mark.
_AS_TYPED = str.maketrans("\u2011\u2013\u2014\u2018\u2019\u201c\u201d", "---''\"\"", "\ufeff")
_STANDARD_ROOKS = {"k": chess.BB_FILE_H, "q": chess.BB_FILE_A}

# What word processors and figurine notation put in place of ASCII. One letter stands for one, so
# that a word keeps its place in the text.
PLAIN_LETTERS = {
    ord(fancy): plain
    for letters, plain in [
        ("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
        ("\u00a0\u2009\u200b\u202f", " "),
        ("\u041e", "O"),  # Cyrillic, as castling is typed on a Russian keyboard.
        ("\u2026", "."),
        ("\u00d7", "x"),
        *zip(("♔♚", "♕♛", "♖♜", "♗♝", "♘♞", "♙♟"), "KQRBNP", strict=True),
    ]
    for fancy in letters
}


def read_position(
    text: str, chess960: bool | None = None, warn: Callable[[str], None] | None = None
) -> chess.Board:
    """A playable board from `startpos`, a FEN, an X-FEN, a Shredder-FEN or a line of EPD.

    Fields may be left off the end. Castling rights and an en passant square that the pieces on the
    board rule out are dropped. If `chess960` is None, the castling rights decide it. `warn` is told
    of dropped rights that would hold in Chess960.
    """
    first, *operations = text.translate(_AS_TYPED).strip().strip("\"'").split(";")
    fields = first.split()
    if not fields:
        raise PositionError("the FEN is empty")
    if [field.lower() for field in fields] == ["startpos"]:
        return chess.Board(chess960=bool(chess960))
    placement, side, castling, passed, *tail = fields + ["w", "-", "-"][len(fields) - 1 :]

    board = chess.Board(None)
    board.set_board_fen(_plain_placement(placement))
    if side.lower() not in ("w", "b"):
        raise PositionError(f"the side to move in a FEN is w or b, not {quoted(side)}")
    board.turn = side.lower() == "w"
    check_playable(board)

    if _set_castling(board, castling, chess960) and warn:
        warn("castling rights that would hold only in Chess960 are dropped")
    if passed != "-":
        if passed.lower() not in chess.SQUARE_NAMES:
            raise PositionError(f"{quoted(passed)} in the FEN is not an en passant square")
        board.ep_square = chess.parse_square(passed.lower())
        board.ep_square = passed_square(board)
    _set_counters(board, tail, operations)
    return board


def board_for(position: chess.Board | str) -> chess.Board:
    """A board is returned as it is, and text is read."""
    if isinstance(position, chess.Board):
        return position
    if isinstance(position, str):
        return read_position(position)
    raise PositionError(f"a position is a FEN or a chess.Board, not {type(position).__name__}")


def move_words(text: str) -> list[str]:
    """Each move of a list, less the numbers, and the marks that have come loose, as in `Qd8 +`."""
    plain = _NUMBER_OR_EN_PASSANT.sub(" ", text.translate(PLAIN_LETTERS))
    return [word for word in re.findall(r'[^\s,"]+', plain) if word.strip(_MARKS)]


def read_move(board: chess.Board, text: str) -> chess.Move:
    """A legal move from UCI, SAN or a dialect, with castling written as the board writes it."""
    word = text.translate(PLAIN_LETTERS).strip().rstrip(_MARKS)
    san = word = word.removesuffix("e.p").removesuffix("ep").rstrip(_MARKS)
    piece = ""
    if _RINGS.fullmatch(word):
        san = "-".join("O" * len(word.replace("-", "")))
    elif parts := _ALGEBRAIC.fullmatch(word):
        piece, origin, target, promotion = parts.groups()
        san = piece.upper().replace("P", "") + origin + target + promotion.upper()
    if piece:  # `B1d2` is also b1d2 in a capital, but SAN comes first.
        with suppress(ValueError):
            return board.parse_san(san)
    if (found := _COORDINATES.fullmatch(word)) and (move := _by_coordinates(board, found)):
        return move
    try:
        if move := board.parse_san(san):
            return move
    except chess.AmbiguousMoveError:
        raise PositionError(f"{quoted(text)} could be several moves in {board.fen()}") from None
    except ValueError:
        pass
    raise PositionError(f"{quoted(text)} is not a legal move in {board.fen()}")


def _plain_placement(placement: str) -> str:
    ranks = placement.removesuffix("/").split("/")
    if len(ranks) != 8:
        raise PositionError(f"a FEN has 8 ranks, and {quoted(placement)} has {len(ranks)}")
    for number, rank in zip(range(8, 0, -1), ranks, strict=True):
        squares = rank.translate(_EMPTY_SQUARES)
        if strange := squares.strip("1pnbrqkPNBRQK"):
            raise PositionError(f"{quoted(strange[0])} on rank {number} of the FEN is not a piece")
        if len(squares) != 8:
            raise PositionError(f"rank {number} of the FEN has {len(squares)} squares, not 8")
    return re.sub("1+", lambda run: str(len(run[0])), "/".join(ranks).translate(_EMPTY_SQUARES))


def _set_castling(board: chess.Board, field: str, chess960: bool | None) -> bool:
    """Returns whether Chess960 would have kept more."""
    if not _CASTLING.fullmatch(field):
        raise PositionError(f"{quoted(field)} in the FEN is not a set of castling rights")
    letters = field.replace("-", "")
    standard = _castling_rooks(board, letters, chess960=False)
    shuffled = _castling_rooks(board, letters, chess960=True)
    if chess960 is None:
        chess960 = shuffled != standard and _is_meant_as_chess960(board, letters, shuffled)
    board.chess960 = chess960
    board.castling_rights = shuffled if chess960 else standard
    return bool(shuffled & ~board.castling_rights)


def _castling_rooks(board: chess.Board, letters: str, chess960: bool) -> int:
    """python-chess's own reading would pass a missing rook's right to another rook."""
    trial = board.copy()
    trial.chess960 = chess960
    for letter in letters:
        colour, name = letter.isupper(), letter.lower()
        rooks = board.pieces_mask(chess.ROOK, colour) & _back_rank(colour)
        king = board.pieces_mask(chess.KING, colour)
        if name in chess.FILE_NAMES:
            rooks &= chess.BB_FILES[chess.FILE_NAMES.index(name)]
        elif not chess960:
            rooks &= _STANDARD_ROOKS[name]
        elif rooks := rooks & (-king if name == "k" else king - 1):
            rooks = chess.BB_SQUARES[chess.msb(rooks) if name == "k" else chess.lsb(rooks)]
        trial.castling_rights |= rooks
    return trial.clean_castling_rights()


def _is_meant_as_chess960(board: chess.Board, letters: str, rooks: int) -> bool:
    """`KQkq` may be X-FEN, or stale rights in standard chess. It is X-FEN if it all adds up.

    The kings may be on different files only before any piece has left its back rank.
    """
    if letters.lower().strip("kq"):
        return True
    colours = [colour for colour in chess.COLORS if rooks & _back_rank(colour)]
    king_files = {chess.square_file(board.king(colour) or 0) for colour in colours}
    if rooks.bit_count() != len(letters):
        return False
    if len(colours) == 2:
        return len(king_files) == 1 or board.occupied & chess.BB_BACKRANKS == chess.BB_BACKRANKS
    return king_files != {chess.square_file(chess.E1)}


def _back_rank(colour: chess.Color) -> int:
    return chess.BB_RANK_1 if colour else chess.BB_RANK_8


def _set_counters(board: chess.Board, tail: list[str], operations: list[str]) -> None:
    """A FEN has them as numbers, and EPD as the operations `hmvc` and `fmvn`."""
    numbers = list(zip(["hmvc", "fmvn"], takewhile(_COUNTER.fullmatch, tail), strict=False))
    named = [
        (words[0].lower(), words[1]) for words in [tail, *map(str.split, operations)] if words[1:]
    ]
    counters = {"hmvc": 0, "fmvn": 1}
    for name, field in numbers + named:
        if name in counters and _COUNTER.fullmatch(field):
            if len(field) > MAX_COUNTER_DIGITS:
                raise PositionError(f"the counter {quoted(field)} in the FEN is too large")
            counters[name] = int(field)
    board.halfmove_clock, board.fullmove_number = max(counters["hmvc"], 0), max(counters["fmvn"], 1)


def _by_coordinates(board: chess.Board, found: re.Match[str]) -> chess.Move | None:
    origin, target = chess.parse_square(found[1].lower()), chess.parse_square(found[2].lower())
    promotion = chess.PIECE_SYMBOLS.index(found[3].lower()) if found[3] else None
    move = chess.Move(origin, target, promotion)
    is_king = bool(board.kings & chess.BB_SQUARES[origin])
    if board.is_legal(move) and not (is_king and board.is_castling(move)):
        return move
    if is_king and not promotion:
        for castling in board.generate_castling_moves():
            is_short = board.is_kingside_castling(castling)
            landing = chess.square(6 if is_short else 2, chess.square_rank(origin))
            corner = chess.square(7 if is_short else 0, chess.square_rank(origin))
            rook = castling.to_square if board.chess960 else corner
            if castling.from_square == origin != target and target in (landing, rook):
                return castling
    return None
