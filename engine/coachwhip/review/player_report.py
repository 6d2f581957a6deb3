"""One player's record across games. It keeps totals and a few moments, and never the games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import chess

from coachwhip.review.phases import PHASES, phase_of
from coachwhip.review.reasons import UNEXPLAINED
from coachwhip.review.records import lesson_record
from coachwhip.review.summary import SIDES, Summary
from coachwhip.review.verdicts import Slip

COSTLIEST_MOMENTS, EXAMPLES_OF_A_HABIT = 10, 3
OUTCOMES = {"1-0": ("wins", "losses"), "0-1": ("losses", "wins"), "1/2-1/2": ("draws", "draws")}
SLIP_PLURALS = dict(zip(Slip, ("inaccuracies", "mistakes", "blunders"), strict=True))

Record = dict[str, Any]


@dataclass
class _Tally:
    """Of some of the player's moves, and the games that they were in."""

    counts: Counter[str] = field(default_factory=Counter)
    accuracies: float = 0
    games_with_moves: int = 0

    def add(self, summary: Summary, side: chess.Color, moves: Sequence[int]) -> None:
        self.counts.update(games=1, moves=len(moves))
        if outcomes := OUTCOMES.get(summary.game.result):
            self.counts[outcomes[SIDES.index(side)]] += 1
        self.counts.update({SLIP_PLURALS[k]: n for k, n in summary.slips_among(moves).items()})
        if (accuracy := summary.accuracy_of(moves)) is not None:
            self.accuracies += accuracy
            self.games_with_moves += 1

    def record(self) -> Record:
        names = ("games", "wins", "draws", "losses", "moves", *SLIP_PLURALS.values())
        games = self.games_with_moves
        accuracy = round(self.accuracies / games, 1) if games else None
        return {name: self.counts[name] for name in names} | {"accuracy": accuracy}


@dataclass
class _Habit:
    count: int = 0
    examples: list[Record] = field(default_factory=list)


class PlayerReport:
    def __init__(self, name: str) -> None:
        self.name = name
        self._overall, self._time_trouble = _Tally(), _Tally()
        self._colours = {side: _Tally() for side in SIDES}
        self._phases = {phase: _Tally() for phase in PHASES}
        self._openings: dict[tuple[str, chess.Color], _Tally] = defaultdict(_Tally)
        self._habits: dict[str, _Habit] = defaultdict(_Habit)
        self._costliest: list[Record] = []

    def add(self, summary: Summary, number: int) -> None:
        for side in summary.sides_of(self.name):
            moves = summary.moves_of(side)
            family = opening_name(summary)
            for tally in (self._overall, self._colours[side], self._openings[family, side]):
                tally.add(summary, side, moves)
            phases = {index: phase_of(summary.moves[index].choice.board) for index in moves}
            for phase in set(phases.values()):
                self._phases[phase].add(summary, side, [i for i in moves if phases[i] == phase])
            if hurried := summary.hurried_moves_of(side):
                self._time_trouble.add(summary, side, hurried)
            for index in moves:
                if summary.moves[index].is_mistake:
                    self._add_mistake(summary, number, index)

    def record(self, page_address: str | None) -> Record:
        """If there is a page, each moment has a link to its position there."""

        def linked(moments: list[Record]) -> list[Record]:
            link = "{}#{game}/{ply}/{side}".format
            has_page = page_address is not None
            return [
                each | {"link": link(page_address, **each) if has_page else None}
                for each in moments
            ]

        openings = sorted(self._openings.items(), key=lambda item: -item[1].counts["games"])
        habits = sorted(
            self._habits.items(), key=lambda item: (item[0] == UNEXPLAINED, -item[1].count)
        )
        return {
            "name": self.name,
            "overall": self._overall.record(),
            "colours": {chess.COLOR_NAMES[side]: self._colours[side].record() for side in SIDES},
            "phases": {phase: tally.record() for phase, tally in self._phases.items()},
            "time_trouble": self._time_trouble.record(),
            "openings": [
                {"name": name, "side": chess.COLOR_NAMES[side], **tally.record()}
                for (name, side), tally in openings
            ],
            "habits": [
                {"name": name, "count": habit.count, "examples": linked(habit.examples)}
                for name, habit in habits
            ],
            "costliest": linked(self._costliest),
        }

    def _add_mistake(self, summary: Summary, number: int, index: int) -> None:
        each = summary.moves[index]
        side = chess.COLOR_NAMES[each.ply.colour]
        moment = {
            "game": number,
            "ply": index + 1,
            "side": side,
            "opponent": summary.name_of(not each.ply.colour),
            "move": each.label,
            "chances_lost": each.choice.loss,
            "reason": each.reason.sentence,
            **lesson_record(each),
            "fen": each.choice.board.fen(),
        }
        habit = self._habits[each.reason.habit]
        habit.count += 1
        habit.examples = _costliest([*habit.examples, moment], EXAMPLES_OF_A_HABIT)
        self._costliest = _costliest([*self._costliest, moment], COSTLIEST_MOMENTS)


def opening_name(summary: Summary) -> str:
    """The one that a report counts the game under."""
    return summary.opening.family if summary.opening else "No named opening"


def _costliest(moments: list[Record], count: int) -> list[Record]:
    return sorted(moments, key=lambda moment: -moment["chances_lost"])[:count]
