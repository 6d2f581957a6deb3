"""Judging the moves of a root position by our own tables."""

from array import array
from collections.abc import Sequence

import chess

from coachwhip.board.conversion import decode_move, encode_move
from coachwhip.board.moves import MoveList
from coachwhip.board.position import Position
from coachwhip.board.situation import Situation
from coachwhip.native.memory import span_of
from coachwhip.native.program import Program
from coachwhip.tablebase.dtm import value_of
from coachwhip.tablebase.outcomes import DRAWN, LOSING, UNKNOWN, WINNING
from coachwhip.tablebase.probe import TableSet, surely_runs_out
from coachwhip.tablebase.proofs import Proof, is_drawn_by_rule, is_forced, trace_mate, value_after
from coachwhip.tablebase.root_verdicts import Mate, RatedMove, RootVerdict, best_first, verdict_on
from coachwhip.tablebase.values import DRAW, NO_VALUE, a_ply_earlier, is_win, merit, plies_to_mate

MATE_ENTRIES = (value_of, value_after, is_drawn_by_rule, surely_runs_out, is_forced, trace_mate)

PROOF_NODES = 4000  # A few milliseconds, and spent only when a draw by rule is near.
HURRIED_PROOF_NODES = 400

# An unforced mate is one that the fifty-move rule or a repetition may spoil. A late one is
# sure to come after the fifty moves.
FORCED_LOSS, UNFORCED_LOSS, LATE_LOSS, LEVEL, LATE_WIN, UNFORCED_WIN, FORCED_WIN = range(-3, 4)


class MateJudge:
    """Serves one root position."""

    def __init__(
        self, program: Program, tables: TableSet, root: Situation, repeated: list[Position]
    ) -> None:
        self._program = program
        self._board, self._root = root.board, root.position
        values = [program[value_of](tables.shelf, position) for position in repeated]
        decided = [plies_to_mate(value) for value in values if DRAW < value < NO_VALUE]
        self.tables = tables.changed(safe_plies=min(decided, default=NO_VALUE))
        self._proof = Proof(
            shelf=tables.shelf,
            repeated=span_of(array("Q", [position.key for position in repeated])),
            safe_plies=self.tables.safe_plies,
        )
        self._children: dict[chess.Move, tuple[Position, int]] = {}

    def judge(
        self, moves: Sequence[chess.Move], line_count: int, is_hurried: bool
    ) -> RootVerdict | None:
        """None if a table is missing."""
        self._proof.nodes_left = HURRIED_PROOF_NODES if is_hurried else PROOF_NODES
        for move in moves:
            child, code = Position(), encode_move(self._board, move)
            value = self._program[value_after](self._proof, self._root, code, child)
            if value == NO_VALUE:
                return None
            self._children[move] = child, value
        # The proofs share their nodes, so the moves that matter most go first.
        by_table = sorted(moves, key=lambda move: merit(self._children[move][1]))
        rated = best_first([self._rate(move) for move in by_table])
        mates = []
        for each in rated[:line_count]:
            is_mate = each.outcome == rated[0].outcome and each.outcome in (WINNING, LOSING)
            if not (is_mate and (mate := self._mate_after(each.move))):
                break
            mates.append(mate)
        return verdict_on(rated, self._proof.hits, self.tables, mates)

    def _rate(self, move: chess.Move) -> RatedMove:
        child, value = self._children[move]
        if value == DRAW:
            return RatedMove(move, DRAWN, (LEVEL, 0))
        ours = a_ply_earlier(value)
        if self._program[is_forced](self._proof, child, value):
            if is_win(ours):
                return RatedMove(move, WINNING, (FORCED_WIN, merit(ours)))
            return RatedMove(move, LOSING, (FORCED_LOSS, merit(ours)))
        if self._program[is_drawn_by_rule](self._proof, child, value):
            # Nobody has to claim the draw, so the better position is still worth having.
            return RatedMove(move, DRAWN, (LEVEL, 1 if is_win(ours) else -1))
        if not self._program[surely_runs_out](child, plies_to_mate(value)):
            return RatedMove(move, UNKNOWN, (UNFORCED_WIN if is_win(ours) else UNFORCED_LOSS, 0))
        # The loser may yet slip, so the quickest attack and the longest defence still count.
        return RatedMove(move, DRAWN, (LATE_WIN if is_win(ours) else LATE_LOSS, merit(ours)))

    def _mate_after(self, move: chess.Move) -> Mate | None:
        child, value = self._children[move]
        rest = MoveList()
        self._proof.nodes_left = PROOF_NODES
        if not self._program[trace_mate](self._proof, child, value, rest):
            return None
        line = (move, *(decode_move(rest.moves[ply], False) for ply in range(rest.count)))
        return Mate(len(line), line)
