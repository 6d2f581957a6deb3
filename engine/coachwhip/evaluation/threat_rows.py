"""Which row of weights belongs to each threat.

Files and the trainer have one row for each input, in the order of `all_threats`. The engine has
them in another. A side sees the board in one of four orientations, so one threat on the board is
any of four inputs, its quartet. With those rows together, one look-up finds both sides' rows, and
they are mostly in one page of memory.
"""

from functools import cache
from itertools import accumulate, product

from coachwhip.board.attacks import OPEN_ATTACKS
from coachwhip.board.bitboards import BACK_RANKS, Bitboard, Square, contains
from coachwhip.board.pieces import PAWN, PIECES, Piece, colour_of, kind_of
from coachwhip.evaluation.perspectives import (
    PIECE_SQUARES,
    PieceSquare,
    View,
    orientation,
    piece_square_of,
    seen_in,
)
from coachwhip.evaluation.threats import NEAR_FILES, TARGETS, Threats
from coachwhip.native.intrinsics import part
from coachwhip.native.kernel import inline_kernel, kernel, table
from coachwhip.native.layout import I8, U8, U16, Int, Span
from coachwhip.native.program import Program
from coachwhip.native.vectors import VECTOR_BYTES, load_vector, store_vector

# Counted by the lists below, which are too slow for the engine's start.
THREAT_INPUTS, THREAT_ROWS = 54_800, 62_840
TURNS = 4

Threat = tuple[PieceSquare, PieceSquare]


def _listed(squares: Bitboard) -> list[Square]:
    return [square for square in range(64) if contains(squares, square)]


@cache
def reach(source: PieceSquare, is_own_kind: bool) -> list[Square]:
    """Where its targets may stand. The squares that only its own kind uses come last."""
    piece, square = divmod(source, 64)
    attacked = OPEN_ATTACKS[piece][square]
    if kind_of(piece) != PAWN:
        return _listed(attacked)
    others = NEAR_FILES[square] & ~attacked & ~BACK_RANKS if is_own_kind else 0
    return [] if contains(BACK_RANKS, square) else _listed(attacked) + _listed(others)


def _threats_on(source: PieceSquare, piece: Piece) -> list[Threat]:
    kind, other = kind_of(source // 64), kind_of(piece)
    squares = reach(source, kind == other) if other in TARGETS[kind] else []
    return [(source, piece_square_of(piece, square)) for square in squares]


def all_threats() -> list[Threat]:
    """Each source and target. Pieces of one kind pair both ways: the higher one is the source."""
    return sorted(
        (source, target)
        for source, piece in product(range(PIECE_SQUARES), range(PIECES))
        for _, target in _threats_on(source, piece)
        if kind_of(source // 64) != kind_of(piece)
        or (source % 64 > target % 64 and (kind_of(piece) != PAWN or target % 64 >= 8))
    )


@kernel
def turn_of(view: View) -> Int:
    """Whether it flips the files, and the ranks. Two turns in a row make their XOR."""
    return view >> 2 & TURNS - 1


def _home_view(source: PieceSquare) -> View:
    """The one in which this piece is White's, and on the queen's side."""
    return orientation(colour_of(source // 64), source % 64)


@cache
def _quartets() -> list[list[Threat]]:
    """Each as its home view sees it, by its source and its target's piece."""
    pairs = product(range(PIECE_SQUARES), range(PIECES))
    return [[] if _home_view(source) else _threats_on(source, piece) for source, piece in pairs]


@cache
def _first_quartets() -> list[int]:
    return [0, *accumulate(map(len, _quartets()))]


def _first_row(source: PieceSquare, piece: Piece) -> int:
    home = _home_view(source)
    quartet = _first_quartets()[seen_in(home, source) * PIECES + (piece ^ home // 64)]
    return quartet * TURNS + turn_of(home)


def _offset(source: PieceSquare, square: Square) -> int:
    home = _home_view(source)
    squares, seen = reach(seen_in(home, source), True), square ^ home % 64
    return squares.index(seen) * TURNS if seen in squares else 0


@cache
def _inputs() -> list[int]:
    """By row. A pawn on a back rank has rows that are no input's, and are never read."""
    numbers = {threat: number for number, threat in enumerate(all_threats())}
    views = [orientation(colour, king) for colour in range(2) for king in (0, 7)]
    seen = [(s ^ view, t ^ view) for threats in _quartets() for s, t in threats for view in views]
    return [numbers.get(threat, numbers.get(threat[::-1], 0)) for threat in seen]


FIRST_ROWS = table(U16, (PIECE_SQUARES, PIECES), _first_row)
OFFSETS = table(U8, (PIECE_SQUARES, 64), _offset)
INPUT_OF_ROW = table(U16, THREAT_ROWS, lambda row: _inputs()[row])


@inline_kernel
def row_of_threat(threats: Threats, index: Int) -> Int:
    """As the board stands. In a view, it is this XOR the view's turn."""
    source, target = threats.sources[index], threats.targets[index]
    return FIRST_ROWS[source][target >> 6] + OFFSETS[source][target & 63]


@inline_kernel
def input_of_threat(view: View, threats: Threats, index: Int) -> Int:
    return INPUT_OF_ROW[row_of_threat(threats, index) ^ turn_of(view)]


@kernel
def arrange_threats(by_row: Span[I8], by_input: Span[I8], width: Int) -> None:
    for row in range(THREAT_ROWS):
        weights = part(by_input, INPUT_OF_ROW[row] * width, width)
        for at in range(0, width, VECTOR_BYTES):
            store_vector(by_row, row * width + at, load_vector(weights, at))


ARRANGING = Program("arranging", arrange_threats)
