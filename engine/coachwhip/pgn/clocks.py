"""The clock readings in a game's comments, and the time that its TimeControl tag gives."""

import math
import re
from collections.abc import Mapping, Sequence

MINUTE, HOUR, DAY = 60, 3600, 86_400
# What a reading such as 1:30 is compared with, in a game that gives no other time.
USUAL_START = 10 * MINUTE

_READING = re.compile(r"\[%clk\s+(?:(\d{1,4}):)?(\d{1,3}):(\d{1,2}(?:\.\d{1,9})?)\s*\]")
_FIRST_PERIOD = re.compile(r"(?:\d{1,3}/)?(\d{1,7})(?:\+(\d{1,4}))?(?:[+:.].*)?")
_DAYS = re.compile(r"(\d{1,3}) ?d(ays?)?\b", re.IGNORECASE)


def starting_seconds(tags: Mapping[str, str]) -> int | None:
    """Those of the first period, or None if the tags do not say."""
    control = tags.get("TimeControl", "").strip()
    if days := _DAYS.match(control):
        return int(days[1]) * DAY
    if not (period := _FIRST_PERIOD.fullmatch(control)):
        return None
    base, increment = int(period[1]), int(period[2] or 0)
    is_in_minutes = 0 < base <= 150 and increment >= 30  # As organisers write 90+30.
    return base * MINUTE if is_in_minutes else base


def clock_readings(comments: Sequence[str], start: int | None) -> list[float | None]:
    """The seconds that the comment on each move gives, if it has a `[%clk]`.

    Some programs write 1:30 for an hour and a half, and some for ninety seconds. The first such
    reading settles it for the game: the meaning nearer to the time before it is taken.
    """
    readings: list[float | None] = []
    latest, is_in_hours = float(start or USUAL_START), None
    for comment in comments:
        if not (found := _READING.search(comment)):
            readings.append(None)
            continue
        seconds = HOUR * int(found[1] or 0) + MINUTE * int(found[2]) + float(found[3])
        if found[1] is None and "." not in found[3]:
            if is_in_hours is None:
                is_in_hours = _ratio(seconds * MINUTE, latest) < _ratio(seconds, latest)
            seconds *= MINUTE if is_in_hours else 1
        readings.append(latest := seconds)
    return readings


def _ratio(one: float, other: float) -> float:
    return abs(math.log((one + 1) / (other + 1)))
