"""Small files in the format of Stockfish 19's networks."""

import struct

import numpy as np

WIDTH = 64
FIRST_LABEL, BUCKET_LABEL = 0xCB68_5B13 ^ 2 * WIDTH, 0x1234_5678


def packed(numbers):
    """Signed LEB128, in up to three bytes."""
    numbers = numbers.ravel()[:, np.newaxis]
    limits = 1 << np.array([6, 13, 20])
    goes_on = (numbers >= limits) | (numbers < -limits)
    septets = numbers >> np.array([0, 7, 14]) & 127 | goes_on << 7
    data = septets[np.hstack([np.ones_like(goes_on[:, :1]), goes_on[:, :2]])].astype("u1").tobytes()
    return b"COMPRESSED_LEB128" + struct.pack("<I", len(data)) + data


def made_up_arrays():
    random = np.random.default_rng(1)

    def within(limit, *dimensions):
        return random.integers(-limit, limit, dimensions, np.int32)

    # Material counts, so that there is something to learn.
    worth = np.repeat(np.outer([3, 9, 9, 15, 27], [4000, -4000]), 64)
    piece_shares = within(300, 32, 704, 8) + np.append(worth, [0] * 64)[:, np.newaxis].astype("i4")
    arrays = {"biases": within(200, WIDTH), "pieces": within(70, 32 * 704, WIDTH)}
    arrays |= {"piece shares": piece_shares.reshape(-1, 8)}
    arrays |= {"threats": within(9, 59_808, WIDTH), "threat shares": within(99, 59_808, 8)}
    arrays |= {"pairs": within(9, 4560, WIDTH), "pair shares": within(99, 4560, 8)}
    for name, size in {"first": (32, WIDTH), "second": (32, 64), "last": (1, 128)}.items():
        arrays |= {f"{name} biases": within(2000, 8, size[0]), name: within(20, 8, *size)}
    return arrays


def write_file(path, arrays):
    data = struct.pack("<3I4sI", 0x6A44_8AFA, FIRST_LABEL ^ BUCKET_LABEL, 4, b"test", FIRST_LABEL)
    data += packed(arrays["biases"])
    for name in "threat", "pair":
        data += arrays[f"{name}s"].astype("i1").tobytes() + packed(arrays[f"{name} shares"])
    data += packed(arrays["pieces"]) + packed(arrays["piece shares"])
    for stack in range(8):
        data += struct.pack("<I", BUCKET_LABEL)
        for name in "first", "second", "last":
            data += arrays[f"{name} biases"][stack].astype("<i4").tobytes()
            data += arrays[name][stack].astype("i1").tobytes()
    path.write_bytes(data)
    return path
