"""A slip, and the questions that more than one cause puts to the engine about it."""

from collections.abc import Sequence
from functools import cached_property

import chess

from coachwhip.review.accuracy import centipawns_for_chances
from coachwhip.review.findings import Finding
from coachwhip.review.material import (
    VALUES,
    after,
    boards_along,
    calm_plies,
    exchange_plies,
    is_en_prise,
    settled_gain,
    value_at,
    victim_of,
)
from coachwhip.review.phases import phase_of
from coachwhip.review.phrases import side_name
from coachwhip.review.reasons import Moves
from coachwhip.review.searches import Searcher
from coachwhip.review.verdicts import Choice

MOST_OF_THE_FALL = 0.5
FEW_MOVES = 2
PAWN_CENTIPAWNS, ENDING_PAWN_CENTIPAWNS = 160, 220
"""On the curve of chances, whose centipawns do not change with the network."""
MOST_OF_A_PAWN = 0.75
ROUT_CHANCES = 92
"""Beyond such chances, more material makes little difference to the score."""
NEAR_PLIES, FAR_PLIES = 6, 12


class Inquiry:
    """All chances are the mover's, in percent. Nothing is searched until it is asked for."""

    def __init__(self, choice: Choice, searcher: Searcher) -> None:
        self.choice, self.searcher = choice, searcher
        self.board, self.move, self.side = choice.board.copy(stack=False), choice.move, choice.side
        self.later = after(self.board, self.move)
        self.best_line, self.refutation = choice.before.line, choice.after.line
        self.played_line: Moves = (self.move, *self.refutation)
        self.played, self.better = self.board.san(self.move), self.board.san(self.best_line[0])
        self.reply = self.later.san(self.refutation[0]) if self.refutation else ""
        self.us, self.them = side_name(self.side), side_name(not self.side)

    def chances_in(self, board: chess.Board, among: Sequence[chess.Move] = ()) -> float:
        """By a quick search, of all the moves or of those in `among`."""
        finding = self.searcher.lines(board, self.searcher.quick, among=among)[0]
        return finding.chances_for(self.side, board.turn)

    def avoids_the_fall(self, chances: float) -> bool:
        """Whether such chances are nearer to the better move's than to the played one's."""
        was, now = self.choice.chances
        return chances - now >= MOST_OF_THE_FALL * (was - now)

    def is_worth_the_fall(self, pawns: int) -> bool:
        """Whether so much material accounts for most of what the move lost. Two pawns always do."""
        worth = ENDING_PAWN_CENTIPAWNS if phase_of(self.board) == "endgame" else PAWN_CENTIPAWNS
        return pawns > 1 or pawns * worth >= MOST_OF_THE_FALL * _gap(*self.choice.chances)

    @property
    def costs_a_pawn(self) -> bool:
        """Whether the fall is most of a pawn's worth. If not, a pawn that goes has its return."""
        return _gap(*self.choice.chances) >= MOST_OF_A_PAWN * PAWN_CENTIPAWNS

    def is_harmless_on(self, board: chess.Board) -> bool:
        """Whether, on an altered board, the move loses little beside the better one."""
        scores = (
            self.searcher.lines(board, self.searcher.quick, among=[move])[0]
            for move in (self.best_line[0], self.move)
        )
        was, now = (
            centipawns_for_chances(each.chances_for(self.side, self.side)) for each in scores
        )
        return was - now <= MOST_OF_THE_FALL * _gap(*self.choice.chances)

    def is_cured_by_undoing(self, move: chess.Move, line: Moves) -> bool:
        """Whether the fall is avoided if, after the line, that move's piece is put back."""
        board = after(self.board, *line)
        piece = board.remove_piece_at(move.to_square)
        if not piece or piece.color != self.side or board.piece_at(move.from_square):
            return False
        board.set_piece_at(move.from_square, piece)
        board.ep_square = None
        return board.is_valid() and self.avoids_the_fall(self.chances_in(board))

    @cached_property
    def material_cost(self) -> int:
        """How many pawns' worth the played line is behind the better one, both soon and later."""
        return min(
            settled_gain(self.board, self.best_line, self.side, plies)
            - settled_gain(self.board, self.played_line, self.side, plies)
            for plies in (NEAR_PLIES, FAR_PLIES)
        )

    @cached_property
    def is_about_material(self) -> bool:
        """Whether the lines end well apart in it, so that a finer point would only mislead."""
        lines = (self.best_line, self.played_line)
        better, played = (settled_gain(self.board, line, self.side, FAR_PLIES) for line in lines)
        return better - played > 1 and _gap(*self.choice.chances) > 2 * PAWN_CENTIPAWNS

    @cached_property
    def is_trade(self) -> bool:
        """Whether the move takes something, and the reply takes back or takes an equal piece."""
        taken = victim_of(self.board, self.move)
        if not taken or not self.refutation:
            return False
        is_equal = VALUES[taken] == value_at(self.later, self.refutation[0].to_square) > 1
        return is_equal or exchange_plies(self.played_line) > 1

    @cached_property
    def passed(self) -> Finding | None:
        """What the opponent would do if the turn were passed."""
        return self.searcher.if_passed(self.board)

    @cached_property
    def reply_was_threatened(self) -> bool:
        """Whether the opponent would have made the same reply, as strongly, after a pass."""
        is_same = self.passed and self.passed.line[:1] == self.refutation[:1]
        is_new_target = is_same and self.refutation[0].to_square == self.move.to_square
        return bool(is_same) and not is_new_target and not self.is_worse_than_passing

    @cached_property
    def stops_the_reply(self) -> bool:
        """Whether the reply is a safe, quiet move that the better move makes illegal or unsafe."""
        better = after(self.board, self.best_line[0])
        if not self.refutation or better.is_check() or self.later.is_check():
            return False
        reply = self.refutation[0]
        if self.later.is_capture(reply) or is_en_prise(after(self.later, reply), reply.to_square):
            return False
        if reply in self.best_line[1:2] or self.best_line[0].to_square in (
            reply.from_square,
            reply.to_square,
        ):
            return False
        return not better.is_legal(reply) or is_en_prise(after(better, reply), reply.to_square)

    @cached_property
    def is_worse_than_passing(self) -> bool:
        """Whether to do nothing at all would have avoided most of the fall."""
        passed = self.passed
        return bool(passed and self.avoids_the_fall(passed.chances_for(self.side, not self.side)))

    @cached_property
    def sound_moves(self) -> list[chess.Move]:
        """Those that avoid most of the fall, best first."""
        others = self.searcher.alternatives(self.choice)
        return [self.best_line[0]] + [
            each.line[0]
            for each in others
            if self.avoids_the_fall(each.chances_for(self.side, self.side))
        ]

    @property
    def is_own_fault(self) -> bool:
        """Whether the harm is in the move itself, and not in the want of one particular other."""
        return len(self.sound_moves) > FEW_MOVES or self.is_worse_than_passing

    @property
    def is_missed_chance(self) -> bool:
        """Whether it is the want of the better move, or of one of very few like it."""
        return not self.is_own_fault or (self.has_few_answers and not self.is_worse_than_passing)

    @cached_property
    def has_few_answers(self) -> bool:
        """Whether every other move, or all but one, would be a slip as well."""
        others = self.searcher.alternatives(self.choice)
        return sum(not self.choice.instead(each).slip for each in others) < FEW_MOVES

    @property
    def has_one_punishment(self) -> bool:
        """Whether the mover would escape most of the fall if the best reply were not played."""
        return self._punishments == 1

    @property
    def has_few_punishments(self) -> bool:
        return self._punishments <= FEW_MOVES

    @cached_property
    def _punishments(self) -> int:
        """How many replies bring about most of the fall, counted to one more than a few."""
        others = [move for move in self.later.legal_moves if move not in self.refutation[:1]]
        if not others:
            return FEW_MOVES + 1  # An only move was not chosen for its strength.
        lines = self.searcher.lines(self.later, self.searcher.quick, FEW_MOVES, others)
        chances = (each.chances_for(self.side, not self.side) for each in lines)
        return 1 + sum(not self.avoids_the_fall(each) for each in chances)

    @cached_property
    def settled_plies(self) -> int:
        """How many plies of the played line it takes for its first captures and checks to end."""
        calm = calm_plies(boards_along(self.board, self.played_line), self.played_line)
        return calm[0] if calm else len(self.played_line)


def _gap(was: float, now: float) -> float:
    """In centipawns, between two chances."""
    high, low = (max(100 - ROUT_CHANCES, min(each, ROUT_CHANCES)) for each in (was, now))
    return centipawns_for_chances(high) - centipawns_for_chances(low)
