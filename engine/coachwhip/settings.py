"""Everything that can be set on an engine. Imports nothing slow: `uci` is answered from this."""

import os
from dataclasses import dataclass, fields
from typing import Literal

from coachwhip.errors import SettingError

BOOK_SELECTIONS = ("weighted", "best")

# The least and the most that each number may be.
RANGES = {
    "hash_mb": (1, 1 << 25),
    "threads": (1, 256),
    "multipv": (1, 256),
    "move_overhead_ms": (0, 5000),
    "book_depth": (1, 1000),
    "syzygy_probe_limit": (0, 7),
    "syzygy_probe_depth": (1, 100),
    "skill_level": (0, 20),
    "elo": (400, 2800),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """An empty path means what is built in, or none."""

    hash_mb: int = 16
    threads: int = 1
    multipv: int = 1
    move_overhead_ms: int = 10
    ponder: bool = False
    """Whether the host will let the engine ponder, which lets it plan to use more time."""
    eval_file: str = ""
    own_book: bool = False
    book_file: str = ""
    book_depth: int = 40
    """The book is used for this many plies from the start of the game."""
    book_selection: Literal["weighted", "best"] = "weighted"
    tablebase_path: str = ""
    syzygy_path: str = ""
    syzygy_probe_limit: int = 7
    syzygy_probe_depth: int = 1
    syzygy_fifty_move_rule: bool = True
    skill_level: int = 20
    limit_strength: bool = False
    elo: int = 1500

    def __post_init__(self) -> None:
        for field in fields(self):
            name = field.name
            value, kind = getattr(self, name), type(getattr(Settings, name))
            if isinstance(value, os.PathLike) and kind is str:
                object.__setattr__(self, name, os.fspath(value))
            elif type(value) is not kind:
                raise SettingError(f"{name} must be of type {kind.__name__}, not {value!r}")
            elif name in RANGES and not RANGES[name][0] <= value <= RANGES[name][1]:
                least, most = RANGES[name]
                raise SettingError(f"{name} must be from {least} to {most}, not {value}")
        if self.book_selection not in BOOK_SELECTIONS:
            raise SettingError(
                f"book_selection must be weighted or best, not {self.book_selection}"
            )
