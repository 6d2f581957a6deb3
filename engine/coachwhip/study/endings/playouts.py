"""Playing an ending out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from coachwhip.board.moves import Move
from coachwhip.board.pieces import WHITE
from coachwhip.board.position import Position
from coachwhip.study.endings.placements import PLAYING, REPETITION, state_in_game
from coachwhip.study.program import STUDY
from coachwhip.study.steps import after


@dataclass
class Playout:
    position: Position
    earlier_keys: list[int] = field(default_factory=list)

    @property
    def state(self) -> int:
        """A draw is claimed as soon as it can be."""
        if self.earlier_keys.count(self.position.key) == 2:
            return REPETITION
        return STUDY[state_in_game](self.position)

    def play(self, white: "Player", black: "Player") -> Iterator[Move]:
        """To the end. Each move is yielded once it has been made."""
        while self.state == PLAYING:
            move = (white if self.position.side == WHITE else black)(self)
            self.earlier_keys.append(self.position.key)
            self.position = after(self.position, move)
            yield move


Player = Callable[[Playout], Move]
