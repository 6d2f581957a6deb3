"""People's moves from the reference games, each with what the search thought of every legal one."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.pgn

from coachwhip import Engine, Limits, Progress
from coachwhip.driver.skill import opinions_from
from coachwhip.opponent.cues import DEPTHS, Opinion
from coachwhip.settings import RANGES

HELD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class Choice:
    board: chess.Board
    move: chess.Move
    opinions: list[Opinion]

    @property
    def index(self) -> int:
        return [opinion.move for opinion in self.opinions].index(self.move)


def games_in(path: Path, held_out: bool) -> Iterator[chess.pgn.Game]:
    with path.open(encoding="utf-8") as stream:
        for number, game in enumerate(iter(lambda: chess.pgn.read_game(stream), None)):
            is_usual = game.board() == chess.Board()
            if is_usual and (number % HELD_OUT_ONE_IN == 0) == held_out:
                yield game


def choices_in(games: Iterator[chess.pgn.Game], first_ply: int, step: int) -> Iterator[Choice]:
    """One ply in every `step`, where there was a choice."""
    with Engine(multipv=RANGES["multipv"][1], hash_mb=2) as engine:
        for game in games:
            engine.new_game()
            for node in itertools.islice(game.mainline(), first_ply, None, step):
                board = node.parent.board()
                if board.legal_moves.count() > 1:
                    yield Choice(board.copy(stack=2), node.move, _opinions(engine, board))


def _opinions(engine: Engine, board: chess.Board) -> list[Opinion]:
    reports: list[Progress] = []
    engine.search(board, Limits(depth=DEPTHS[-1]), reports.append)
    return opinions_from([report.lines for report in reports if report.lines])
