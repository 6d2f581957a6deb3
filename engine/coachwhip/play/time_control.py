"""A time control, and a clock's reading as people and PGN write it."""

import math
import re
from dataclasses import dataclass
from typing import Self

_TAG = re.compile(r"([0-9]{1,5}(?:\.[0-9]{1,3})?)(?:\+([0-9]{1,3}(?:\.[0-9]{1,3})?))?")


@dataclass(frozen=True)
class TimeControl:
    """In seconds. The increment is added after each move."""

    start: float
    increment: float = 0

    @classmethod
    def read(cls, text: str, unit: float = 1) -> Self | None:
        """From `300+3` or `300`, where the first number counts so many seconds."""
        found = _TAG.fullmatch("".join(text.split()))
        if not found or not float(found[1]):
            return None
        return cls(round(float(found[1]) * unit, 1), float(found[2] or 0))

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
