"""The network written out again in numpy and python-chess, from its description in the manual."""

import struct
from dataclasses import dataclass
from functools import cache
from itertools import product

import chess
import numpy as np

TARGETS = {"P": "PNR", "N": "PNBRQ", "B": "PNBR", "R": "PNBR", "Q": "PNBRQ", "K": ""}


def number_of(piece, square):
    return 128 * (piece.piece_type - 1) + 64 * (not piece.color) + square


def threats_on(board):
    """As pairs of pieces' numbers."""
    pieces = board.piece_map()
    for (square, piece), (other, target) in product(pieces.items(), repeat=2):
        if piece.piece_type == target.piece_type == chess.PAWN:
            is_related = abs(chess.square_file(square) - chess.square_file(other)) <= 1
        else:
            is_related = board.attacks_mask(square) >> other & 1
        is_counted = piece.piece_type != target.piece_type or other < square
        if is_related and is_counted and target.symbol().upper() in TARGETS[piece.symbol().upper()]:
            yield number_of(piece, square), number_of(target, other)


@cache
def threat_rows():
    pairs = []
    pieces = [chess.Piece(kind, colour) for kind in range(1, 6) for colour in (True, False)]
    for piece, square in product(pieces, chess.SQUARES):
        board = chess.BaseBoard.empty()
        board.set_piece_at(square, piece)
        is_pawn = piece.piece_type == chess.PAWN
        for target in pieces if not is_pawn or 8 <= square < 56 else []:
            others = list(board.attacks(square))
            if is_pawn and target.piece_type == chess.PAWN:
                others = [s for s in range(8, 56) if abs(s % 8 - square % 8) <= 1]
            if target.piece_type == piece.piece_type:
                others = [other for other in others if other < square]
            if target.symbol().upper() in TARGETS[piece.symbol().upper()]:
                pairs += [(number_of(piece, square), number_of(target, s)) for s in others]
    return {pair: row for row, pair in enumerate(sorted(pairs))}


def active_rows(board, colour, king_buckets):
    """Those of the pieces, and those of the threats."""
    seen = board if colour else board.mirror()
    if chess.square_file(seen.king(chess.WHITE)) >= 4:
        seen = seen.transform(chess.flip_horizontal)
    first = 768 * king_buckets[seen.king(chess.WHITE)]
    pieces = [first + number_of(piece, square) for square, piece in seen.piece_map().items()]
    return pieces, [threat_rows()[pair] for pair in threats_on(seen)]


def first_sums(arrays, rows):
    pieces, threats = rows
    sums = arrays["first_biases"][0] + arrays["piece_weights"][pieces].sum(0)
    has_threats = len(arrays["threat_weights"])
    return sums + (arrays["threat_weights"][threats].sum(0) if has_threats else 0)


@dataclass
class Stored:
    version: int
    divisor: int
    king_buckets: bytes
    layers: list
    arrays: dict


def read_file(path):
    data = path.read_bytes()
    version, _, width, divisor = struct.unpack_from("<4I", data, 8)
    king_buckets, offset = data[24:88], {1: 88, 2: 92, 3: 96, 4: 96}[version]
    has_threats, *layers = data[88:92] if version > 1 else [0]
    layers, arrays = [size for size in layers if size], {}

    def take(name, element, *dimensions):
        nonlocal offset
        array = np.frombuffer(data, element, np.prod(dimensions), offset)
        arrays[name], offset = array.reshape(dimensions), offset + array.nbytes

    take("output_biases", "<i4", 8)
    take("first_biases", "<i2", 1, width)
    take("piece_weights", "<i2", 768 * (max(king_buckets) + 1), width)
    take("threat_weights", "i1", len(threat_rows()) * has_threats, width)
    for index, (inputs, size) in enumerate(
        zip([width, *(2 * n for n in layers)], layers, strict=False)
    ):
        take(f"biases_{index}", "<i4", 8, size)
        element, run = ("i1", 4) if version >= 4 and index == 0 else ("<i2", 2)
        take(f"weights_{index}", element, 8, inputs // run, size, run)
    take("output_weights", "<i2", 8, 2 * (sum(layers) or width))
    assert offset == len(data)
    return Stored(version, divisor, king_buckets, layers, arrays)


def score_of(board, stored):
    arrays, stack = stored.arrays, (len(board.piece_map()) - 1) // 4
    views = [active_rows(board, side, stored.king_buckets) for side in (board.turn, not board.turn)]
    sums = np.array([first_sums(arrays, rows) for rows in views]).clip(0, 255)
    inputs, read, direct = sums.reshape(2, 2, -1).prod(1).ravel() >> 4, [], 0
    for index in range(len(stored.layers)):
        weights, reads_bytes = arrays[f"weights_{index}"][stack], stored.version >= 4 and index == 0
        runs = (inputs >> 5).reshape(-1, 4) if reads_bytes else inputs.reshape(-1, 2)
        weighed = np.einsum("pi,pni->n", runs, weights) + arrays[f"biases_{index}"][stack]
        direct += 2048 * weighed[-1] * reads_bytes
        value = (weighed >> (1 if reads_bytes else 12)).clip(-4096, 4096)
        inputs = np.concatenate([value.clip(0), value**2 >> 12])
        read.append(inputs)
    read = np.concatenate(read) if read else sums.ravel() ** 2
    output = read @ arrays["output_weights"][stack] + arrays["output_biases"][stack] + direct
    return int(output / stored.divisor)
