"""One player's record across games. It keeps totals and a few moments, and never the games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import chess

from coachwhip.review.phases import PHASES, phase_of
from coachwhip.review.records import lesson_record
from coachwhip.review.repertoire import Repertoire, RepertoireReport
from coachwhip.review.summary import SIDES, Summary
from coachwhip.review.verdicts import Slip

LISTED_MOMENTS, EXAMPLES_OF_A_HABIT = 10, 3
OUTCOMES = {"1-0": ("wins", "losses"), "0-1": ("losses", "wins"), "1/2-1/2": ("draws", "draws")}
SLIP_PLURALS = dict(zip(Slip, ("inaccuracies", "mistakes", "blunders"), strict=True))

Record = dict[str, Any]


@dataclass
class _Tally:
    """Of some of the player's moves, and the games that they were in."""

    is_part_of_games: bool = False
    """Such as a phase. Where the game is decided every move is accurate, so those are left out."""
    counts: Counter[str] = field(default_factory=Counter)
    accuracies: float = 0
    weight: int = 0

    def add(self, summary: Summary, side: chess.Color, moves: Sequence[int]) -> None:
        self.counts.update(games=1, moves=len(moves))
        if outcomes := OUTCOMES.get(summary.game.result):
            self.counts[outcomes[SIDES.index(side)]] += 1
        self.counts.update({SLIP_PLURALS[k]: n for k, n in summary.slips_among(moves).items()})
        undecided = [index for index in moves if not summary.moves[index].choice.is_decided]
        self.counts.update(undecided_moves=len(undecided))
        counted, weight = (undecided, len(undecided)) if self.is_part_of_games else (moves, 1)
        if (accuracy := summary.accuracy_of(counted)) is not None:
            self.accuracies += weight * accuracy
            self.weight += weight

    def record(self) -> Record:
        names = ["games", "wins", "draws", "losses", "moves", "undecided_moves"]
        names += SLIP_PLURALS.values()
        accuracy = round(self.accuracies / self.weight, 1) if self.weight else None
        return {name: self.counts[name] for name in names} | {"accuracy": accuracy}


@dataclass
class _Habit:
    count: int = 0
    worth: float = 0
    examples: list[Record] = field(default_factory=list)


class PlayerReport:
    def __init__(self, name: str, repertoire: Repertoire | None = None) -> None:
        self.name = name
        self._overall, self._time_trouble = _Tally(), _Tally(is_part_of_games=True)
        self._colours = {side: _Tally() for side in SIDES}
        self._phases = {phase: _Tally(is_part_of_games=True) for phase in PHASES}
        self._openings: dict[tuple[str, chess.Color], _Tally] = defaultdict(_Tally)
        self._habits: dict[str, _Habit] = defaultdict(_Habit)
        self._costliest: list[Record] = []
        self._lessons: list[Record] = []
        self._repertoire = RepertoireReport(repertoire) if repertoire else None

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
            if self._repertoire:
                self._repertoire.add(summary, number, side)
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
        habits = sorted(self._habits.items(), key=lambda item: -item[1].worth)
        repertoire = self._repertoire and self._repertoire.record()
        if repertoire:
            repertoire["departures"] = linked(repertoire["departures"])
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
                {
                    "name": name,
                    "count": habit.count,
                    "worth": round(habit.worth, 2),
                    "examples": linked(habit.examples),
                }
                for name, habit in habits
            ],
            "costliest": linked(self._costliest),
            "lessons": linked(self._lessons),
            "repertoire": repertoire,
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
        habit.worth += each.worth
        habit.examples = _top([*habit.examples, moment], "worth", EXAMPLES_OF_A_HABIT)
        self._costliest = _top([*self._costliest, moment], "chances_lost", LISTED_MOMENTS)
        self._lessons = _top([*self._lessons, moment], "worth", LISTED_MOMENTS)


def opening_name(summary: Summary) -> str:
    """The one that a report counts the game under."""
    return summary.opening.family if summary.opening else "No named opening"


def _top(moments: list[Record], key: str, count: int) -> list[Record]:
    return sorted(moments, key=lambda moment: -moment[key])[:count]
