"""A time control, and a clock's reading as people and PGN write it."""

import math
import re
from dataclasses import dataclass
from typing import Self

from coachwhip.errors import SettingError
from coachwhip.files.quotations import quoted

MOST_MINUTES, MOST_INCREMENT = 180, 180

NUMBER = r"[0-9]{1,5}(?:\.[0-9]{0,9})?|\.[0-9]{1,9}"
_CONTROL = re.compile(rf"({NUMBER})(?:\+({NUMBER}))?")


@dataclass(frozen=True)
class TimeControl:
    """In seconds. The increment is added after each move."""

    start: float
    increment: float = 0

    @classmethod
    def read(cls, text: str, unit: float = 1) -> Self | None:
        """From `300+3` or `300`, where the first number counts so many seconds."""
        if not (found := _CONTROL.fullmatch("".join(text.split()))):
            return None
        increment = float(found[2] or 0)
        start = round(float(found[1]) * unit, 3) or increment
        return cls(start, increment) if start else None

    @classmethod
    def typed(cls, text: str) -> Self:
        """From minutes and seconds, as people give them."""
        clock = cls.read(text, unit=60)
        if not clock or clock.start > 60 * MOST_MINUTES or clock.increment > MOST_INCREMENT:
            raise SettingError(
                f"{quoted(text)} is not up to {MOST_MINUTES} minutes"
                f" and up to {MOST_INCREMENT} seconds a move, as in 5+3"
            )
        return clock

    @property
    def tag(self) -> str:
        return f"{self.start:g}+{self.increment:g}"


def clock_face(seconds: float) -> str:
    """Rounded up, so that 0:00 is shown only when the time is gone."""
    minutes, rest = divmod(math.ceil(max(seconds, 0)), 60)
    return (
        f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
    )


def clock_comment(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{{ [%clk {minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}] }}"
