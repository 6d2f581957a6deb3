"""The root of one search, as the kernels need it."""

from array import array
from collections.abc import Sequence
from itertools import groupby

import chess

from coachwhip.board.conversion import encode_move
from coachwhip.board.situation import Situation
from coachwhip.driver.program import ENGINE
from coachwhip.native.memory import span_of
from coachwhip.search.history_updates import fade_histories
from coachwhip.search.root import order_root_moves, set_root
from coachwhip.search.state import Shared, Worker
from coachwhip.tablebase.root_verdicts import RootVerdict


class Problem:
    def __init__(
        self,
        situation: Situation,
        moves: list[chess.Move],
        verdict: RootVerdict | None,
        lines: int,
    ) -> None:
        groups = _groups_of(verdict) if verdict else [moves]
        self.group_ends: list[int] = []
        """For each line wanted, the end of the run of root moves that it is chosen from."""
        self._moves = array("H")
        for group in groups:
            if len(self._moves) < lines:
                self._moves.extend(encode_move(situation.board, move) for move in group)
                self.group_ends += [len(self._moves)] * len(group)
        del self.group_ends[lines:]
        self.lines_after: dict[int, int] = {}
        """Depths after which fewer lines are wanted, with how many."""
        self.is_forced = len(groups[0]) == 1
        self._situation = situation

    def give_to(self, worker: Worker, shared: Shared) -> None:
        keys, moves = span_of(self._situation.earlier_keys), span_of(self._moves)
        ENGINE[fade_histories](worker)
        ENGINE[set_root](worker, shared, self._situation.position, keys, moves)
        worker.line_count = len(self.group_ends)
        for line, end in enumerate(self.group_ends):
            worker.group_ends[line] = end
        ends = sorted(set(self.group_ends))
        for first, end in zip([0, *ends], ends, strict=False):
            ENGINE[order_root_moves](worker, first, end)


def _groups_of(verdict: RootVerdict) -> list[Sequence[chess.Move]]:
    """The search may reorder moves only among those that the tablebases rate alike."""
    mating = [mate.line[0] for mate in verdict.mates]
    best = [move for move in verdict.moves if move not in mating]
    others = [move for move in verdict.other_moves if move not in mating]
    runs = [list(run) for _, run in groupby(others, verdict.outcomes.get)]
    return [group for group in [*([move] for move in mating), best, *runs] if group]
