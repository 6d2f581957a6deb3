"""A side's limit in a game, written as cutechess-cli writes it, and the clock that keeps to it."""

import re
from dataclasses import dataclass, replace
from typing import Self

from coachwhip.play.time_control import NUMBER, TimeControl

TIME_CONTROL_HELP = "[MOVES/]SECONDS[+INCREMENT], st=SECONDS a move, nodes=N or depth=N"
MOVE_TIME_GRACE_SECONDS = 0.1  # `go movetime` asks for all of the time, so the answer comes after.


@dataclass(frozen=True)
class MatchControl(TimeControl):
    """A match may also have periods, or a limit for each move in place of a clock."""

    start: float = 0
    moves: int = 0
    """In each period, after which the starting time is added again."""
    seconds_a_move: float = 0
    work: str = ""
    """A limit that is not one of time, as `go` takes it."""

    @classmethod
    def parse(cls, text: str) -> Self:
        if re.fullmatch("(nodes|depth)=[1-9][0-9]*", text):
            return cls(work=text.replace("=", " "))
        if (found := re.fullmatch(f"st=({NUMBER})", text)) and float(found[1]):
            return cls(seconds_a_move=float(found[1]))
        in_seconds = re.sub("([0-9]+):([0-9]+)", lambda at: str(60 * int(at[1]) + int(at[2])), text)
        found = re.fullmatch("(?:([1-9][0-9]*)/)?(.*)", in_seconds)
        if found and (control := cls.read(found[2])):
            return replace(control, moves=int(found[1] or 0))
        raise ValueError(f"{text!r} is not {TIME_CONTROL_HELP}")


class Clock:
    def __init__(self, control: MatchControl) -> None:
        self.control = control
        self.seconds_left = control.start
        self.moves_left = control.moves

    @property
    def allowance(self) -> float | None:
        """The seconds after which the next move is too late."""
        if self.control.seconds_a_move:
            return self.control.seconds_a_move + MOVE_TIME_GRACE_SECONDS
        return None if self.control.work else self.seconds_left

    def charge(self, seconds: float) -> None:
        self.seconds_left += self.control.increment - seconds
        if self.control.moves:
            self.moves_left -= 1
            if not self.moves_left:
                self.moves_left = self.control.moves
                self.seconds_left += self.control.start


def go_command(mover: Clock, white: Clock, black: Clock) -> str:
    if mover.control.work:
        return f"go {mover.control.work}"
    if mover.control.seconds_a_move:
        return f"go movetime {_milliseconds(mover.control.seconds_a_move)}"
    words = ["go"]
    for letter, clock in (("w", white), ("b", black)):
        if clock.control.start:
            words.append(f"{letter}time {_milliseconds(clock.seconds_left)}")
        if clock.control.increment:
            words.append(f"{letter}inc {_milliseconds(clock.control.increment)}")
    if mover.moves_left:
        words.append(f"movestogo {mover.moves_left}")
    return " ".join(words)


def _milliseconds(seconds: float) -> int:
    """Never 0, which some engines take for no limit."""
    return max(1, round(seconds * 1000))
