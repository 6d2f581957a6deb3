"""What a person may notice about a move, as numbers of about unit size for the model to weigh."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import chess

DEPTHS = (1, 3, 6)
"""A glance, a short look and a calculation."""
PAWNS_FOR = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
CENTIPAWNS_PER_LOGIT = 340
SLIGHT_LOSS = 35


@dataclass(frozen=True)
class Opinion:
    """What the search thinks of one move."""

    move: chess.Move
    centipawns: tuple[int, ...]
    """At each of DEPTHS, and last at the greatest depth that was searched."""
    reply: chess.Move | None


def chances(centipawns: int) -> float:
    return 1 / (1 + math.exp(-centipawns / CENTIPAWNS_PER_LOGIT))


def cues_of(board: chess.Board, opinions: Sequence[Opinion]) -> list[list[float]]:
    """A row for each move."""
    scene = Scene(board)
    rankings = [sorted(each.centipawns[at] for each in opinions) for at in range(len(DEPTHS))]
    shared = [
        2 * chances(rankings[-1][-1]) - 1,
        board.occupied.bit_count() / 16 - 1,
        min(board.fullmove_number, 20) / 10 - 1,
        math.log(len(opinions)) - 3,
        board.is_check(),
        bool(scene.loose),
        not board.move_stack,
    ]
    return [
        [*shared, *_searched(opinion, rankings), *scene.cues_of(opinion.move, opinion.reply)]
        for opinion in opinions
    ]


def places_of(board: chess.Board, move: chess.Move) -> tuple[int, int]:
    """The piece on its origin and on its target, as its own side sees the board: 0 to 767."""
    first = 64 * ((board.piece_type_at(move.from_square) or chess.PAWN) - 1)
    flip = 0 if board.turn else 56
    return first + (move.from_square ^ flip), 384 + first + (move.to_square ^ flip)


def _searched(opinion: Opinion, rankings: list[list[int]]) -> list[float]:
    cues = []
    for value, ranking in zip(opinion.centipawns, rankings, strict=False):
        cues += [
            4 * (chances(ranking[-1]) - chances(value)),
            math.log1p((ranking[-1] - value) / SLIGHT_LOSS) / 2,
            1 / (len(ranking) - ranking.index(value)),
        ]
    return cues


def _worth(board: chess.Board, square: chess.Square) -> int:
    return PAWNS_FOR.get(board.piece_type_at(square) or chess.KING, 0)


def _peril(board: chess.Board, square: chess.Square, owner: chess.Color) -> int:
    """The pawns that the piece there seems about to lose: it is unguarded, or the greater."""
    if not (attackers := board.attackers_mask(not owner, square)):
        return 0
    if not board.attackers_mask(owner, square):
        return _worth(board, square)
    others = chess.scan_forward(attackers & ~board.kings)
    return max([0, *(_worth(board, square) - _worth(board, other) for other in others)])


def _most_peril(board: chess.Board, pieces: chess.Bitboard, owner: chess.Color) -> float:
    return math.sqrt(
        max([0, *(_peril(board, square, owner) for square in chess.scan_forward(pieces))])
    )


class Scene:
    """The position as the side to move finds it, with the last two moves fresh in mind."""

    def __init__(self, board: chess.Board) -> None:
        self._board = board = board.copy(stack=2)
        self._us = us = board.turn
        own, last = [chess.Move.null(), chess.Move.null(), *board.move_stack][-2:]
        self._own, self._last = own, last
        self._was_capture = False
        if last:
            board.pop()
            self._was_capture = board.is_capture(last)
            board.push(last)
        self._latest = chess.BB_SQUARES[last.to_square] if last else 0
        self._threatened = board.attacks_mask(last.to_square) if last else 0
        pieces = chess.scan_forward(board.occupied_co[us])
        self.loose = sum(chess.BB_SQUARES[square] for square in pieces if _peril(board, square, us))
        self._kings = [board.king(side) or 0 for side in (us, not us)]

    def cues_of(self, move: chess.Move, reply: chess.Move | None) -> list[float]:
        cues = [*self._shape(move), *self._attention(move), *self._stakes(move)]
        self._board.push(move)
        cues += [*self._threats(move), *self._refutation(move, reply)]
        self._board.pop()
        return cues

    def _shape(self, move: chess.Move) -> list[float]:
        board, origin, target = self._board, move.from_square, move.to_square
        kind, file = board.piece_type_at(origin), chess.BB_FILES[chess.square_file(target)]
        advance = (chess.square_rank(target) - chess.square_rank(origin)) * (1 if self._us else -1)
        nearness = [chess.square_distance(target, king) for king in self._kings]
        return [
            *(kind == each for each in chess.PIECE_TYPES),
            advance / 3,
            advance < 0,
            chess.square_distance(origin, target) / 3,
            board.is_castling(move),
            kind == chess.KING and board.has_castling_rights(self._us),
            move.promotion == chess.QUEEN,
            move.promotion not in (None, chess.QUEEN),
            not file & board.pawns & board.occupied_co[self._us],
            not file & board.pawns & board.occupied_co[not self._us],
            *(distance / 4 - 1 for distance in nearness),
            (chess.square_distance(origin, self._kings[1]) - nearness[1]) / 2,
        ]

    def _attention(self, move: chess.Move) -> list[float]:
        origin, target, own, last = move.from_square, move.to_square, self._own, self._last
        takes_latest = bool(chess.BB_SQUARES[target] & self._latest)
        moves_again = bool(own) and origin == own.to_square
        return [
            takes_latest,
            takes_latest and self._was_capture,
            bool(chess.BB_SQUARES[origin] & self._threatened),
            chess.square_distance(target, last.to_square) / 4 - 1 if last else 0,
            moves_again,
            moves_again and target == own.from_square,
            bool(own) and target == own.from_square,
            chess.square_distance(target, own.to_square) / 4 - 1 if own else 0,
        ]

    def _stakes(self, move: chess.Move) -> list[float]:
        board, origin, target = self._board, move.from_square, move.to_square
        is_capture = board.is_capture(move)
        return [
            is_capture,
            is_capture and math.sqrt(_worth(board, target)),
            is_capture and math.sqrt(_peril(board, target, not self._us)),
            is_capture and _worth(board, target) == _worth(board, origin),
            board.is_attacked_by(not self._us, origin),
            math.sqrt(_peril(board, origin, self._us)),
        ]

    def _threats(self, move: chess.Move) -> list[float]:
        board, us, target = self._board, self._us, move.to_square
        seen = board.attacks_mask(target)
        victims = seen & board.occupied_co[not us]
        return [
            board.is_check(),
            board.is_attacked_by(not us, target),
            board.is_attacked_by(us, target),
            math.sqrt(_peril(board, target, us)),
            _most_peril(board, self.loose & board.occupied_co[us], us),
            _most_peril(board, victims, not us),
            victims.bit_count() / 2,
            bool(victims & self._latest),
            bool(victims & board.queens),
            bool(seen & self.loose & board.occupied_co[us]),
            (seen & chess.BB_KING_ATTACKS[self._kings[1]]).bit_count() / 2,
            seen.bit_count() / 8,
        ]

    def _refutation(self, move: chess.Move, reply: chess.Move | None) -> list[float]:
        """A loss is easier to foresee if the answer is a plain capture of the piece that moved."""
        board = self._board
        if not reply:
            return [0, 0, 0, 0]
        return [
            reply.to_square == move.to_square,
            math.sqrt(_worth(board, reply.to_square)) if board.is_capture(reply) else 0,
            bool(chess.BB_SQUARES[reply.from_square] & self._latest),
            chess.square_distance(reply.from_square, reply.to_square) / 3,
        ]
