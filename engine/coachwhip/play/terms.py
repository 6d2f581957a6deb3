"""What is agreed before a game. Its tags hold all of it, so that the game can be resumed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import chess

from coachwhip.driver.limits import Limits
from coachwhip.driver.skill import level_for
from coachwhip.errors import FileError
from coachwhip.files.quotations import quoted
from coachwhip.play.time_control import TimeControl
from coachwhip.settings import Settings, implied_by

TERMS_TAG, VERSION = "CoachwhipTerms", "1"
DEFAULT_NAME, MAX_NAME_LENGTH = "Player", 100
SIDE_TAGS = {chess.WHITE: "White", chess.BLACK: "Black"}

_ENGINE_NAME = re.compile(r"Coachwhip(?: \((?:Elo ([0-9]{1,4})|level ([0-9]{1,2}))\))?")
_TERM = re.compile(
    rf"version={VERSION}|depth=[0-9]{{1,4}}|nodes=[0-9]{{1,19}}"
    r"|movetime=[0-9]{1,7}(?:\.[0-9]{1,9})?|tutor"
)
NO_CLOCK = ("", "-", "?")


@dataclass(frozen=True)
class Terms:
    colour: chess.Color
    """The person's."""
    name: str
    elo: int | None = None
    skill: int | None = None
    limits: Limits = Limits()  # noqa: RUF009 - It is frozen.
    """Of the engine's search, apart from the clock. Unbounded if none were asked for."""
    clock: TimeControl | None = None
    has_tutor: bool = False

    @classmethod
    def from_tags(cls, tags: Mapping[str, str]) -> Self:
        """Of a game that has an `engine_side`. One without the terms' tag has the defaults."""
        colour, terms = not engine_side(tags), _terms_in(tags.get(TERMS_TAG, ""))
        engine = _ENGINE_NAME.fullmatch(tags[SIDE_TAGS[not colour]])
        assert engine
        numbers = *engine.groups(), terms.get("depth"), terms.get("nodes")
        elo, skill, depth, nodes = (int(number) if number else None for number in numbers)
        movetime = float(terms["movetime"]) if "movetime" in terms else None
        limits = Limits(depth=depth, nodes=nodes, movetime=movetime)
        name, control = tags.get(SIDE_TAGS[colour], "?"), tags.get("TimeControl", "")
        if not (clock := TimeControl.read(control)) and control not in NO_CLOCK:
            raise FileError(f"its TimeControl, {quoted(control)}, is not in seconds, as in 300+3")
        return cls(colour, name, elo, skill, limits, clock, "tutor" in terms)

    def engine_settings(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The user's `options` outrank the terms. A weaker level has openings of its own, and at
        full strength the book gives variety."""
        strength = {"elo": self.elo, "skill_level": self.skill}
        agreed = {name: value for name, value in strength.items() if value is not None}
        settings = implied_by({**agreed, **options})
        settings.setdefault("own_book", not level_for(Settings().changed(settings)))
        if self.clock and not settings.get("move_overhead_ms"):  # Or it could lose on time.
            settings["move_overhead_ms"] = Settings.move_overhead_ms
        return settings

    def tags(self, settings: Settings) -> dict[str, str]:
        """The engine is named for the strength that it has, which a UCI option may have set."""
        person, engine, limits = SIDE_TAGS[self.colour], SIDE_TAGS[not self.colour], self.limits
        words = [
            f"version={VERSION}",
            limits.depth and f"depth={limits.depth}",
            limits.nodes and f"nodes={limits.nodes}",
            limits.movetime and f"movetime={limits.movetime:.3f}",
            self.has_tutor and "tutor",
        ]
        return {
            person: self.name,
            engine: _name_of(settings),
            f"{engine}Type": "program",
            **({"TimeControl": self.clock.tag} if self.clock else {}),
            TERMS_TAG: " ".join(str(word) for word in words if word),
        }


def engine_side(tags: Mapping[str, str]) -> chess.Color | None:
    """None unless the game is between a person and this engine."""
    sides = [side for side, tag in SIDE_TAGS.items() if _ENGINE_NAME.fullmatch(tags.get(tag, ""))]
    if len(sides) > 1:  # The person has taken the engine's name.
        sides = [side for side in sides if tags.get(f"{SIDE_TAGS[side]}Type") == "program"]
    return sides[0] if len(sides) == 1 else None


def _terms_in(tag: str) -> dict[str, str]:
    terms = {}
    for word in tag.split():
        if not _TERM.fullmatch(word):
            raise FileError(f"{quoted(word)} in its {TERMS_TAG} tag is not of version {VERSION}")
        name, _, value = word.partition("=")
        terms[name] = value
    return terms


def _name_of(settings: Settings) -> str:
    if settings.limit_strength:
        return f"Coachwhip (Elo {settings.elo})"
    if settings.skill_level != Settings.skill_level:
        return f"Coachwhip (level {settings.skill_level})"
    return "Coachwhip"
