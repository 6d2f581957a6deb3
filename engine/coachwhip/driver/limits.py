"""What ends a search."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from coachwhip.errors import SettingError
from coachwhip.settings import plain

if TYPE_CHECKING:
    import chess
    from chess.engine import Limit


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The first limit that is reached ends the search. Times are in seconds.

    However small a limit is, depth 1 is finished. With none, the search runs until it is stopped.
    """

    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    """Stop on finding a mate, for either side, in this many moves or fewer, or that none exists."""
    movetime: float | None = None
    white_clock: float | None = None
    black_clock: float | None = None
    white_increment: float = 0
    black_increment: float = 0
    moves_to_go: int | None = None
    root_moves: Sequence[chess.Move] = ()
    """Search only those of these that are legal, or every move if none is."""
    infinite: bool = False
    """Analysis: ignore the book and the clocks, and return only when stopped."""
    ponder: bool = False
    """Return only after `Control.ponderhit` or `Control.stop`. Time runs from the former."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "root_moves", _checked_moves(self.root_moves))
        for field in fields(self):
            value = plain(getattr(self, field.name))
            is_number = isinstance(value, int) or (
                isinstance(value, float) and not math.isnan(value)
            )
            if field.name != "root_moves" and value is not field.default and not is_number:
                raise SettingError(f"the limit {field.name} must be a number, not {value!r}")
            object.__setattr__(self, field.name, value)

    @property
    def has_clock(self) -> bool:
        return self.white_clock is not None or self.black_clock is not None

    @property
    def is_unbounded(self) -> bool:
        """Whether only `stop` can end it, pondering aside."""
        others = (self.depth, self.nodes, self.mate, self.movetime)
        return self.infinite or (not self.has_clock and all(limit is None for limit in others))


def _checked_moves(moves: object) -> Sequence[chess.Move]:
    import chess  # Not at the top, since `uci` is answered before it has loaded.

    if isinstance(moves, Iterable):
        listed = moves if isinstance(moves, Sequence) else tuple(moves)
        if all(isinstance(move, chess.Move) for move in listed):
            return listed
    example = '[chess.Move.from_uci("e2e4")]'
    raise SettingError(f"root_moves must be a list of moves, such as {example}, not {moves!r}")


def limits_for(limits: Limits | Limit) -> Limits:
    if isinstance(limits, Limits):
        return limits
    from chess.engine import Limit  # Imports asyncio.

    if not isinstance(limits, Limit):
        raise SettingError(f"limits must be given as in Limits(depth=12), not as {limits!r}")
    return Limits(
        depth=limits.depth,
        nodes=limits.nodes,
        mate=limits.mate,
        movetime=limits.time,
        white_clock=limits.white_clock,
        black_clock=limits.black_clock,
        white_increment=limits.white_inc or 0,
        black_increment=limits.black_inc or 0,
        moves_to_go=limits.remaining_moves,
    )
