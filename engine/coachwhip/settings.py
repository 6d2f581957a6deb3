"""Everything that can be set on an engine. Imports nothing slow: `uci` is answered from this."""

import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self, TypedDict, TypeVar, get_args

from coachwhip.errors import SettingError

F = TypeVar("F", bound=Callable[..., Any])

BookSelection = Literal["weighted", "best"]
BOOK_SELECTIONS: tuple[str, ...] = get_args(BookSelection)


def _number(default: int, least: int, most: int) -> int:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """UCI's options take their defaults and ranges from here, and a test holds the docs to them.

    An empty path means what is built in, or none.
    """

    hash_mb: int = _number(16, 1, 1 << 25)
    threads: int = _number(1, 1, 256)
    multipv: int = _number(1, 1, 256)
    move_overhead_ms: int = _number(10, 0, 5000)
    ponder: bool = False
    """Whether the host will let the engine ponder, which lets it plan to use more time."""
    eval_file: str = ""
    own_book: bool = False
    book_file: str = ""
    book_depth: int = _number(40, 1, 1000)
    """The book is used for this many plies from the start of the game."""
    book_selection: BookSelection = "weighted"
    analyse_mode: bool = False
    """Whether searches are for analysis, in which the book is not used."""
    tablebase_path: str = ""
    syzygy_path: str = ""
    syzygy_probe_limit: int = _number(7, 0, 7)
    syzygy_probe_depth: int = _number(1, 1, 100)
    syzygy_fifty_move_rule: bool = True
    skill_level: int = _number(20, 0, 20)
    limit_strength: bool = False
    elo: int = _number(1500, 400, 2800)
    human_timing: bool = False
    """Whether a weaker level takes as long over a move as a person might, under a clock."""

    def __post_init__(self) -> None:
        for name, given in list(vars(self).items()):
            value, kind = plain(given), type(getattr(Settings, name))
            if type(value) is not kind:
                raise SettingError(f"{name} must be of type {kind.__name__}, not {given!r}")
            if name in RANGES and not RANGES[name][0] <= value <= RANGES[name][1]:
                least, most = RANGES[name]
                raise SettingError(f"{name} must be from {least} to {most}, not {value}")
            object.__setattr__(self, name, value)
        if self.book_selection not in BOOK_SELECTIONS:
            choices = " or ".join(BOOK_SELECTIONS)
            raise SettingError(f"book_selection must be {choices}, not {self.book_selection}")

    def changed(self, changes: Mapping[str, Any]) -> Self:
        if unknown := changes.keys() - vars(self).keys():
            from difflib import get_close_matches

            name = min(unknown)
            nearest = get_close_matches(name.lower(), list(vars(self)), n=1, cutoff=0.5)
            hint = f"; did you mean {nearest[0]}?" if nearest else ""
            raise SettingError(f"there is no setting called {name}{hint}")
        return replace(self, **changes)


RANGES: dict[str, tuple[int, int]] = {
    each.name: each.metadata["range"] for each in fields(Settings) if each.metadata
}


class Changes(TypedDict, total=False):
    """The settings as keyword arguments, for editors and type checkers."""

    hash_mb: int
    threads: int
    multipv: int
    move_overhead_ms: int
    ponder: bool
    eval_file: str | os.PathLike[str]
    own_book: bool
    book_file: str | os.PathLike[str]
    book_depth: int
    book_selection: BookSelection
    analyse_mode: bool
    tablebase_path: str | os.PathLike[str]
    syzygy_path: str | os.PathLike[str]
    syzygy_probe_limit: int
    syzygy_probe_depth: int
    syzygy_fifty_move_rule: bool
    skill_level: int
    limit_strength: bool
    elo: int
    human_timing: bool


def plain(value: Any) -> Any:
    """A path as text, and one of numpy's scalars as Python's own."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if getattr(value, "shape", None) == () else value


def implied_by(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Whoever names a rating wants to play at it, unless they say otherwise."""
    return {"limit_strength": True, **changes} if "elo" in changes else dict(changes)


def listing_settings(function: F) -> F:
    """Spells `**settings` out for `help` and for notebooks, which do not read `Changes`."""
    signature = inspect.signature(function)
    *named, _ = signature.parameters.values()
    keyword = inspect.Parameter.KEYWORD_ONLY
    named += [
        inspect.Parameter(each.name, keyword, default=each.default) for each in fields(Settings)
    ]
    function.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
    return function
