"""What a host can ask for. Positions and moves stay text until their turn comes."""

from dataclasses import dataclass
from enum import StrEnum

from coachwhip.driver.limits import Limits
from coachwhip.settings import Settings


class Word(StrEnum):
    """The commands that take no arguments."""

    UCI = "uci"
    IS_READY = "isready"
    NEW_GAME = "ucinewgame"
    STOP = "stop"
    PONDERHIT = "ponderhit"
    QUIT = "quit"
    DIAGRAM = "d"
    EVALUATE = "eval"


@dataclass(frozen=True)
class Debug:
    is_on: bool


@dataclass(frozen=True)
class SetOption:
    name: str
    value: str


@dataclass(frozen=True)
class SetPosition:
    start: str | None
    """A FEN, `startpos`, or None if the line was refused."""
    moves: tuple[str, ...] = ()


@dataclass(frozen=True)
class Go:
    limits: Limits
    root_moves: tuple[str, ...] = ()


@dataclass(frozen=True)
class Perft:
    depth: int


@dataclass(frozen=True)
class Bench:
    depth: int | None = None
    hash_mb: int = Settings.hash_mb
    threads: int = Settings.threads


@dataclass(frozen=True)
class GenerateOpenings:
    count: int
    seed: int
    book: str | None
    plies: int | None


# The commands that take time, and that `stop` ends.
Work = Go | Perft | Bench | GenerateOpenings
Command = Word | Debug | SetOption | SetPosition | Work
