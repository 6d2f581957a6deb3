"""The network written out again in numpy, from its description in docs/training.md."""

import struct

import chess
import numpy as np


def read_arrays(path):
    data = path.read_bytes()
    width, divisor = struct.unpack_from("<II", data, 16)
    king_buckets, biases = data[24:88], np.frombuffer(data, "<i4", 8, 88)
    rows = np.frombuffer(data, "<i2", offset=120).reshape(-1, width).astype(int)
    return divisor, king_buckets, biases, rows[0], rows[1:-16], rows[-16:].reshape(8, -1)


def active_rows(board, colour, king_buckets):
    def seen(square):
        file, rank = chess.square_file(square), chess.square_rank(square)
        is_mirrored = chess.square_file(board.king(colour)) >= 4
        return chess.square(7 - file if is_mirrored else file, rank if colour else 7 - rank)

    first = 768 * king_buckets[seen(board.king(colour))]
    return [
        first + 128 * (piece.piece_type - 1) + 64 * (piece.color != colour) + seen(square)
        for square, piece in board.piece_map().items()
    ]


def output_of(board, king_buckets, hidden_biases, inputs, outputs, output_biases, ceiling):
    sides = [board.turn, not board.turn]
    sums = [hidden_biases + inputs[active_rows(board, side, king_buckets)].sum(0) for side in sides]
    bucket = (len(board.piece_map()) - 1) // 4
    return np.concatenate(sums).clip(0, ceiling) ** 2 @ outputs[bucket] + output_biases[bucket]


def score_of(board, arrays):
    divisor, king_buckets, biases, hidden_biases, inputs, outputs = arrays
    return int(
        output_of(board, king_buckets, hidden_biases, inputs, outputs, biases, 255) / divisor
    )
