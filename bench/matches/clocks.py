"""A side's limit in a game, written as cutechess-cli writes it, and the clock that keeps to it."""

import re
from dataclasses import dataclass

TIME_CONTROL_HELP = "[MOVES/]SECONDS[+INCREMENT], st=SECONDS a move, nodes=N or depth=N"
MOVE_TIME_GRACE_SECONDS = 0.1  # `go movetime` asks for all of the time, so the answer comes after.

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+"
_CLOCK = re.compile(
    rf"(?:(?P<moves>[1-9][0-9]*)/)?(?:(?P<minutes>[0-9]+):)?(?P<seconds>{_NUMBER})"
    rf"(?:\+(?P<increment>{_NUMBER}))?"
)


@dataclass(frozen=True)
class TimeControl:
    seconds: float = 0
    increment: float = 0
    moves: int = 0
    """In each period, after which `seconds` are added."""
    seconds_a_move: float = 0
    work: str = ""
    """A limit that is not one of time, as `go` takes it."""

    @staticmethod
    def parse(text: str) -> "TimeControl":
        if re.fullmatch("(nodes|depth)=[1-9][0-9]*", text):
            return TimeControl(work=text.replace("=", " "))
        if (found := re.fullmatch(f"st=({_NUMBER})", text)) and float(found[1]):
            return TimeControl(seconds_a_move=float(found[1]))
        if found := _CLOCK.fullmatch(text):
            moves, minutes, seconds, increment = map(float, found.groups("0"))
            if seconds := (60 * minutes + seconds) or increment:
                return TimeControl(seconds, increment, int(moves))
        raise ValueError(f"{text!r} is not {TIME_CONTROL_HELP}")


class Clock:
    def __init__(self, control: TimeControl) -> None:
        self.control = control
        self.seconds_left = control.seconds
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
                self.seconds_left += self.control.seconds


def go_command(mover: Clock, white: Clock, black: Clock) -> str:
    if mover.control.work:
        return f"go {mover.control.work}"
    if mover.control.seconds_a_move:
        return f"go movetime {_milliseconds(mover.control.seconds_a_move)}"
    words = ["go"]
    for letter, clock in (("w", white), ("b", black)):
        if clock.control.seconds:
            words.append(f"{letter}time {_milliseconds(clock.seconds_left)}")
        if clock.control.increment:
            words.append(f"{letter}inc {_milliseconds(clock.control.increment)}")
    if mover.moves_left:
        words.append(f"movestogo {mover.moves_left}")
    return " ".join(words)


def _milliseconds(seconds: float) -> int:
    """Never 0, which some engines take for no limit."""
    return max(1, round(seconds * 1000))
