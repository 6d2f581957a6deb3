"""Which row of Stockfish's file holds the weights of each of our inputs."""

from itertools import product

from coachwhip.board.bitboards import file_of, rank_of
from coachwhip.board.pieces import KING, PAWN, PIECES, colour_of, kind_of, piece_of
from coachwhip.evaluation.perspectives import piece_square_of
from coachwhip.evaluation.threat_rows import INPUT_OF_ROW, all_threats, reach
from coachwhip.evaluation.threats import TARGETS

BUCKETS = 32
# Both kings share one set of squares.
PIECE_ROWS_PER_BUCKET = (PIECES - 1) * 64
THREAT_ROWS = 59_808
PAWNS = 2 * 48
PAIR_ROWS = PAWNS * (PAWNS - 1) // 2

# A bucket for each of the king's places, the last rank first. We mirror it onto files a to d.
KING_BUCKETS = bytes(4 * (7 - rank_of(s)) + min(file_of(s), 7 - file_of(s)) for s in range(64))


def rows_of_pieces() -> list[int]:
    """For pieces, but not for threats, Stockfish mirrors the king onto the other side."""
    return [
        bucket * PIECE_ROWS_PER_BUCKET + 64 * min(piece, PIECES - 2) + (square ^ 7)
        for bucket, piece, square in product(range(BUCKETS), range(PIECES), range(64))
    ]


def _threats() -> dict[tuple[int, int], int]:
    """By attacker, target's piece, attacker's square and target's square; White's pieces first."""
    rows: dict[tuple[int, int], int] = {}
    for colour, kind in product(range(2), range(KING)):
        attacker = piece_of(colour, kind)
        lines = [(s, end) for s in range(64) for end in reach(piece_square_of(attacker, s), False)]
        kinds = [target for target in TARGETS[kind] if (kind, target) != (PAWN, PAWN)]
        for target_colour, target_kind, (square, end) in product(range(2), kinds, lines):
            target = piece_square_of(piece_of(target_colour, target_kind), end)
            rows[piece_square_of(attacker, square), target] = len(rows)
    return rows


def _pair_row(*pawns: int) -> int:
    low, high = sorted(48 * colour_of(pawn // 64) + pawn % 64 - 8 for pawn in pawns)
    return THREAT_ROWS + high * (high - 1) // 2 + low


def rows_of_threats() -> list[int]:
    """The pairs of pawns are numbered after the threats."""
    threats = _threats()
    by_input = [
        _pair_row(*pair) if kind_of(max(pair) // 64) == PAWN else threats[pair]
        for pair in all_threats()
    ]
    return [by_input[number] for number in INPUT_OF_ROW]
