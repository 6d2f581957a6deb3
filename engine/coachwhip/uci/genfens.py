"""`genfens`: seeded random openings, from which OpenBench starts the games that make data."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

import chess

from coachwhip.board.notation import read_position
from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.errors import FileError, PositionError
from coachwhip.files.texts import open_text
from coachwhip.uci.commands import GenerateOpenings

PLIES_FROM_START, PLIES_FROM_BOOK = 8, 2
MAX_SAMPLE = 100_000
CHECK = Limits(nodes=2000)
MAX_ADVANTAGE = 300  # Centipawns.
# A book may hold nothing but lopsided positions, so after this many any that has a move will do.
FUSSY_TRIES = 20
MAX_TRIES = 1000
MAX_BAD_LINES_IN_A_ROW = 20


class Starts:
    """A random sample of an EPD file. Of its millions of lines, only those drawn are checked."""

    def __init__(self, path: Path, size: int, chooser: random.Random, control: Control) -> None:
        self._path = path
        self._chooser = chooser
        self._lines: list[tuple[int, str]] = []
        with open_text(path) as stream:
            numbered = enumerate(map(str.strip, stream), start=1)
            entries = ((number, line) for number, line in numbered if line and line[0] != "#")
            for seen, entry in enumerate(entries):
                if control.is_stopped:
                    break
                if seen < size:
                    self._lines.append(entry)
                elif (slot := int(chooser.random() * (seen + 1))) < size:
                    self._lines[slot] = entry

    def draw(self, warn: Callable[[str], None]) -> chess.Board:
        for _ in range(min(MAX_BAD_LINES_IN_A_ROW, len(self._lines))):
            index = self._chooser.randrange(len(self._lines))
            number, line = self._lines[index]
            try:
                return read_position(line)
            except PositionError as error:
                warn(f"{self._path}: line {number} is skipped: {error}")
                del self._lines[index]
        raise FileError(f"{self._path} is not a list of positions, one FEN or EPD to a line")


def generate_openings(
    order: GenerateOpenings, control: Control, warn: Callable[[str], None]
) -> Iterator[chess.Board]:
    """The same for the same order, whatever options are set, since it has an engine of its own."""
    chooser = random.Random(order.seed)
    sample_size = min(FUSSY_TRIES * order.count, MAX_SAMPLE)
    starts = Starts(Path(order.book), sample_size, chooser, control) if order.book else None
    usual_plies = PLIES_FROM_BOOK if starts else PLIES_FROM_START
    with Engine(hash_mb=1) as engine:
        for _ in range(order.count):
            for attempt in range(MAX_TRIES):
                if control.is_stopped:
                    return
                board = starts.draw(warn) if starts else chess.Board()
                # The odd ply lets either side be first to move.
                plies = usual_plies + chooser.randrange(2) if order.plies is None else order.plies
                is_alive = _wander(board, plies, chooser)
                if is_alive and (attempt >= FUSSY_TRIES or _is_contest(board, engine)):
                    yield board
                    break
            else:
                raise FileError(f"the games in {order.book} are already over")


def _wander(board: chess.Board, plies: int, chooser: random.Random) -> bool:
    """Plays random moves. False if the game ends."""
    for _ in range(plies):
        if not (moves := sorted(board.legal_moves, key=chess.Move.uci)):
            return False
        board.push(chooser.choice(moves))
    return not board.is_game_over()


def _is_contest(board: chess.Board, engine: Engine) -> bool:
    centipawns = engine.search(board, CHECK).score.centipawns
    return centipawns is not None and abs(centipawns) <= MAX_ADVANTAGE
