"""Which row of Stockfish's file holds the weights of each of our inputs."""

from itertools import product

from coachwhip.board.attacks import PAWN_ATTACKS
from coachwhip.board.bitboards import BACK_RANKS, contains, file_of, rank_of
from coachwhip.board.pieces import KING, PAWN, PIECES, colour_of, kind_of, piece_of
from coachwhip.evaluation.perspectives import piece_square_of
from coachwhip.evaluation.threats import REACH, TARGETS, all_threats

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
        if kind == PAWN:
            attacks = [0 if contains(BACK_RANKS, s) else PAWN_ATTACKS[colour][s] for s in range(64)]
        else:
            attacks = [REACH[piece_square_of(attacker, square)][False] for square in range(64)]
        lines = [(s, end) for s, end in product(range(64), repeat=2) if attacks[s] >> end & 1]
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
    return [
        _pair_row(*pair) if kind_of(max(pair) // 64) == PAWN else threats[pair]
        for pair in all_threats()
    ]
